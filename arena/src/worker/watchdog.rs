//! Holds a worker process to its time limits, from outside. It reads clocks and `/proc`.
//!
//! The host looks at a worker only when a batch takes longer than a tick. CPU time comes from the
//! kernel. Blocked time is sampled: a tick counts if the worker is asleep at its end. So neither
//! grows while the worker waits for a core, and a loaded machine convicts nobody.

use std::time::{Duration, Instant};

use super::{Cause, Limits};
use crate::linux::process;

/// How long the host waits between looks. A timeout shorter than the kernel's own tick would make the kernel
/// reprogram a hardware timer for each batch.
pub(super) const TICK: Duration = Duration::from_millis(10);

/// The average is judged once a worker has been busy for this many seconds.
const MIN_SECONDS_FOR_AVERAGE: f64 = 1.0;

/// Seconds that a worker has used.
#[derive(Clone, Copy, Default)]
struct TimeUsed {
    cpu: f64,
    blocked: f64,
}

impl TimeUsed {
    fn since(self, earlier: Self) -> f64 {
        (self.cpu - earlier.cpu) + (self.blocked - earlier.blocked)
    }
}

/// What is known about a batch that has outlasted a tick.
struct OverdueBatch {
    /// The reading at the first look.
    began: TimeUsed,
    /// The question that the worker is on.
    position: usize,
    /// The reading when the worker was first seen at `position`.
    arrived: TimeUsed,
}

pub(super) struct Watchdog {
    pid: u32,
    limits: Limits,
    used: TimeUsed,
    /// The reading when loading was over.
    loaded: TimeUsed,
    calls: u64,
    batches: u64,
    last_look: Instant,
    overdue: Option<OverdueBatch>,
    longest_call: f64,
}

impl Watchdog {
    pub fn new(pid: u32, limits: Limits) -> Self {
        Self {
            pid,
            limits,
            used: TimeUsed::default(),
            loaded: TimeUsed::default(),
            calls: 0,
            batches: 0,
            last_look: Instant::now(),
            overdue: None,
            longest_call: 0.0,
        }
    }

    pub fn batch_begins(&mut self) {
        self.last_look = Instant::now();
    }

    pub fn is_due(&self) -> bool {
        self.last_look.elapsed() >= TICK
    }

    /// Looks at a worker that is on question `position` of `count`.
    pub fn look(&mut self, position: usize, count: usize) -> Result<(), Cause> {
        // A longer gap is the host's own delay, or Ctrl-Z.
        let tick = self.last_look.elapsed().min(2 * TICK).as_secs_f64();
        self.last_look = Instant::now();
        let cpu_before = self.used.cpu;
        self.read_cpu();
        if process::is_blocked(self.pid).unwrap_or(self.used.cpu == cpu_before) {
            self.used.blocked += tick;
        }

        let now = self.used;
        let limits = self.limits;
        let overdue = self.overdue.get_or_insert(OverdueBatch { began: now, position, arrived: now });
        if overdue.position != position {
            overdue.position = position;
            overdue.arrived = now;
        }
        let cpu = now.cpu - overdue.arrived.cpu;
        let blocked = now.blocked - overdue.arrived.blocked;
        let share = f64::max(cpu / limits.time_limit, blocked / limits.blocked_limit);
        self.longest_call = self.longest_call.max(share);
        // A plugin can fake its position, so the batch as a whole has a limit too.
        let one_call = limits.time_limit + limits.blocked_limit;
        let average = limits.average_limit.unwrap_or(one_call);
        if cpu >= limits.time_limit {
            Err(Cause::Endless(limits.time_limit))
        } else if blocked >= limits.blocked_limit {
            Err(Cause::Blocked(limits.blocked_limit))
        } else if now.since(overdue.began) > 2.0 * one_call + average * count as f64 {
            Err(Cause::TooSlow(average))
        } else {
            Ok(())
        }
    }

    /// Loading doesn't count towards the average.
    pub fn loading_ends(&mut self) {
        self.overdue = None;
        self.read_cpu();
        self.loaded = self.used;
    }

    /// Counts a batch of `calls` that were answered, and judges the average.
    pub fn batch_ends(&mut self, calls: usize) -> Result<(), Cause> {
        self.calls += calls as u64;
        self.batches += 1;
        if self.overdue.take().is_some() || self.batches % 64 == 0 {
            let (busy, calls) = self.busy();
            let is_exceeded = |&limit: &f64| busy > MIN_SECONDS_FOR_AVERAGE && busy > limit * calls as f64;
            if let Some(limit) = self.limits.average_limit.filter(is_exceeded) {
                return Err(Cause::TooSlow(limit));
            }
        }
        Ok(())
    }

    /// The seconds spent on calls, running or blocked, and the number of calls.
    pub fn busy(&mut self) -> (f64, u64) {
        self.read_cpu();
        (self.used.since(self.loaded), self.calls)
    }

    /// The largest share of its limit that any one call has used.
    pub fn longest_call(&self) -> f64 {
        self.longest_call
    }

    fn read_cpu(&mut self) {
        self.used.cpu = process::cpu_time(self.pid).map_or(self.used.cpu, |time| time.as_secs_f64());
    }
}
