//! A referee's line to one worker: how many seats it may fill, and the slots that are free.

use crate::worker::{LANES, LEAVE, Limits, Usage, Worker};

/// A batch should take no longer than this many seconds, so that progress stays prompt.
const BATCH_SECONDS: f64 = 0.05;

/// The number of seats that a worker fills at once, its *window*, starts at one and grows while
/// its time and memory allow. So a strategy that needs a megabyte for each game is not run out of
/// memory by our own batching.
pub(super) struct Link {
    pub worker: Worker,
    /// The referee's count of batches when this link last had one.
    pub last_used: u64,
    free: Vec<u16>,
    window: usize,
    /// Seats taken since the window was last considered.
    taken: usize,
    /// The values that the worker holds, and the most that it has held at once.
    live: usize,
    most_live: usize,
    /// The most values, and the memory, before the last widening.
    before: (usize, u64),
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
            before: (0, 0),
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
            && self.most_live > self.before.0
            && self.window < self.worker.slots()
        {
            let wider = self.worker.usage().map_or(usize::MAX, |usage| self.affordable_window(usage, limits));
            self.widen_to(wider);
        }
        self.free.len() / seats
    }

    fn affordable_window(&mut self, usage: Usage, limits: &Limits) -> usize {
        let (fewer, memory_then) = self.before;
        let by_time = BATCH_SECONDS * usage.calls as f64 / usage.seconds;
        let per_seat = usage.memory.saturating_sub(memory_then) as f64 / (self.most_live - fewer) as f64;
        // Batching takes at most a third of the memory that one game leaves.
        let alone = *self.memory_alone.get_or_insert(usage.memory) as f64;
        let room = alone + (limits.memory_bytes() as f64 - alone) / 3.0 - usage.memory as f64;
        let more = if room > 0.0 { (room / per_seat).ceil() } else { 0.0 };
        let by_memory = self.most_live as f64 + more;
        // A division by zero gives infinity or NaN, and `min` passes over both.
        let wider = (4.0 * self.window as f64).min(by_time).min(by_memory) as usize;
        if wider > self.window {
            self.before = (self.most_live, usage.memory);
        }
        wider
    }

    fn widen_to(&mut self, window: usize) {
        let window = window.clamp(self.window, self.worker.slots());
        self.free.extend((self.window..window).rev().map(|slot| slot as u16));
        (self.window, self.taken) = (window, 0);
    }

    /// Moves so many free slots to `taken`. `room` must have been asked first.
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
