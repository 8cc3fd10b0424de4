//! How many seats a worker may fill at a time. It touches nothing.
//!
//! The *window* starts at one, and grows while the worker's time and memory allow. So a strategy that needs a megabyte
//! for each game doesn't run out of memory because of the arena's batching.

use crate::worker::{ENTER, LANES, LEAVE, Limits, Usage};

/// A batch should take no longer than this many seconds, so that progress stays prompt.
const BATCH_SECONDS: f64 = 0.05;

/// A window's size, and what was learnt on the way to it. It outlasts its worker.
#[derive(Clone, Copy, Default)]
pub(crate) struct Window {
    pub(super) size: usize,
    /// Seats taken since the size was last considered.
    pub(super) taken: usize,
    /// How many of its strategy's values the worker holds, and the most that it has held at once.
    pub(super) live: usize,
    pub(super) most_live: usize,
    /// `most_live` and the worker's memory before the window last grew, which give the cost of a seat.
    most_live_before: usize,
    memory_before: u64,
    /// The worker's memory while it played a single game.
    memory_alone: Option<u64>,
}

impl Window {
    /// Counts the values that a batch makes and destroys.
    #[inline]
    pub(super) fn count_values(&mut self, counts: [usize; LANES]) {
        self.live = (self.live + counts[ENTER]).min(self.size);
        self.most_live = self.most_live.max(self.live);
        self.live = self.live.saturating_sub(counts[LEAVE]);
    }

    /// Whether its size has been tried for long enough to judge a larger one.
    #[inline]
    pub(super) fn is_tried(&self) -> bool {
        self.taken >= 2 * self.size && self.most_live > self.most_live_before
    }

    /// The next size, for a worker that has used this much.
    pub(super) fn affordable(&mut self, usage: Usage, limits: Limits) -> usize {
        let by_time = BATCH_SECONDS * usage.calls as f64 / usage.seconds;
        let per_seat = usage.memory.saturating_sub(self.memory_before) as f64
            / (self.most_live - self.most_live_before) as f64;
        // Batching takes at most a third of the memory that one game leaves.
        let alone = *self.memory_alone.get_or_insert(usage.memory) as f64;
        let room = alone + (limits.memory_bytes() as f64 - alone) / 3.0 - usage.memory as f64;
        let more = if room > 0.0 { (room / per_seat).ceil() } else { 0.0 };
        let by_memory = self.most_live as f64 + more;
        // A division by zero gives infinity or NaN, and `min` passes over both.
        let wider = (4.0 * self.size as f64).min(by_time).min(by_memory) as usize;
        if wider > self.size {
            self.most_live_before = self.most_live;
            self.memory_before = usage.memory;
        }
        wider
    }
}
