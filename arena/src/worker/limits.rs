//! The limits on a plugin's time, memory and crashes, as plain data.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::games::Info;

/// What a plugin may use. Times count CPU and sleep, never the wait for a core.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// Seconds of CPU time for one call.
    pub time_limit: f64,
    /// Seconds for which one call may be blocked.
    pub blocked_limit: f64,
    /// Seconds that a call may take on average, running or blocked.
    pub average_limit: Option<f64>,
    /// MiB of memory.
    pub memory_limit: u64,
    /// The crashes and hangs that an entry may have before it is disqualified.
    pub max_crashes: u64,
}

impl Limits {
    /// A game's defaults.
    pub fn of(game: &Info) -> Self {
        Self {
            time_limit: game.call_limit.as_secs_f64(),
            blocked_limit: 2.0 * game.call_limit.as_secs_f64(),
            average_limit: game.average_limit.as_ref().map(Duration::as_secs_f64),
            memory_limit: 512,
            max_crashes: 5,
        }
    }

    /// For a worker in which a person may stop for as long as they like.
    pub(super) fn without_time_limits(self) -> Self {
        Self { time_limit: f64::INFINITY, blocked_limit: f64::INFINITY, average_limit: None, ..self }
    }

    pub fn flags(&self) -> [(&'static str, String); 5] {
        [
            ("time-limit", self.time_limit.to_string()),
            ("blocked-limit", self.blocked_limit.to_string()),
            ("average-limit", self.average_limit.map_or("none".into(), |limit| limit.to_string())),
            ("memory-limit", self.memory_limit.to_string()),
            ("max-crashes", self.max_crashes.to_string()),
        ]
    }

    pub fn memory_bytes(&self) -> u64 {
        self.memory_limit << 20
    }
}
