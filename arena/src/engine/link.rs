//! One worker as a referee uses it: how many seats it may fill at a time, and which of its slots are free.

use crate::worker::{LANES, LEAVE, Limits, Usage, Worker};

/// A batch should take no longer than this many seconds, so that progress stays prompt.
const BATCH_SECONDS: f64 = 0.05;

/// A worker that has started, and that no referee has.
pub struct Spare(pub(super) Link);

/// A worker's *window* is the number of seats that it fills at once. It starts at one, and grows while the worker's
/// time and memory allow. So a strategy that needs a megabyte for each game doesn't run out of memory because of the
/// arena's batching.
pub(super) struct Link {
    pub worker: Worker,
    /// The referee's count of batches when this link last had one.
    pub last_used: u64,
    free: Vec<u16>,
    window: usize,
    /// Seats taken since the window was last considered.
    taken: usize,
    /// How many of its strategy's values the worker holds, and the most that it has held at once.
    live: usize,
    most_live: usize,
    /// `most_live` and the worker's memory before the window last grew, which give the cost of a seat.
    most_live_before: usize,
    memory_before: u64,
    /// The worker's memory while it played a single game.
    memory_alone: Option<u64>,
}

impl Link {
    pub fn new(worker: Worker) -> Self {
        Self {
            worker,
            last_used: 0,
            free: Vec::new(),
            window: 0,
            taken: 0,
            live: 0,
            most_live: 0,
            most_live_before: 0,
            memory_before: 0,
            memory_alone: None,
        }
    }

    /// Counts the values that a batch makes and destroys.
    pub fn count_values(&mut self, counts: [usize; LANES]) {
        self.live = (self.live + counts[0]).min(self.window);
        self.most_live = self.most_live.max(self.live);
        self.live = self.live.saturating_sub(counts[LEAVE]);
    }

    /// Whether it has no seat in any game.
    pub fn is_idle(&self) -> bool {
        self.free.len() == self.window
    }

    /// How many more games it can join, if it takes `seats` seats in each.
    pub fn room(&mut self, seats: usize, limits: &Limits) -> usize {
        if self.window < seats {
            self.widen_to(seats);
        } else if self.free.len() < seats
            && self.taken >= 2 * self.window
            && self.most_live > self.most_live_before
            && self.window < self.worker.slots()
        {
            let wider = self.worker.usage().map_or(usize::MAX, |usage| self.affordable_window(usage, limits));
            self.widen_to(wider);
        }
        self.free.len() / seats
    }

    fn affordable_window(&mut self, usage: Usage, limits: &Limits) -> usize {
        let by_time = BATCH_SECONDS * usage.calls as f64 / usage.seconds;
        let per_seat = usage.memory.saturating_sub(self.memory_before) as f64
            / (self.most_live - self.most_live_before) as f64;
        // Batching takes at most a third of the memory that one game leaves.
        let alone = *self.memory_alone.get_or_insert(usage.memory) as f64;
        let room = alone + (limits.memory_bytes() as f64 - alone) / 3.0 - usage.memory as f64;
        let more = if room > 0.0 { (room / per_seat).ceil() } else { 0.0 };
        let by_memory = self.most_live as f64 + more;
        // A division by zero gives infinity or NaN, and `min` passes over both.
        let wider = (4.0 * self.window as f64).min(by_time).min(by_memory) as usize;
        if wider > self.window {
            self.most_live_before = self.most_live;
            self.memory_before = usage.memory;
        }
        wider
    }

    fn widen_to(&mut self, window: usize) {
        let window = window.clamp(self.window, self.worker.slots());
        self.free.extend((self.window..window).rev().map(|slot| slot as u16));
        self.window = window;
        self.taken = 0;
    }

    /// Moves `count` free slots to `taken`. `room` must have been asked first.
    pub fn take_slots(&mut self, count: usize, taken: &mut Vec<u16>) {
        let left = self.free.len() - count;
        self.taken += count;
        taken.extend_from_slice(&self.free[left..]);
        self.free.truncate(left);
    }

    #[inline]
    pub fn release(&mut self, slot: u16) {
        self.free.push(slot);
    }
}
