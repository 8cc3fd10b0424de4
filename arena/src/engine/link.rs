//! A referee's line to one worker: the questions that wait, and the slots that are free.

use plugin_api::abi::Ticket;

use crate::worker::{LANES, Limits, Usage, Worker};

/// A batch should take no longer than this many seconds, so that progress stays prompt.
const BATCH_SECONDS: f64 = 0.05;

/// Who waits for a question's answer.
#[derive(Clone, Copy)]
pub(super) struct Asker {
    pub table: u16,
    pub seat: u16,
}

/// The number of seats that a worker fills at once, its *window*, starts at one and grows while
/// its time and memory allow. So a strategy that needs a megabyte for each game is not run out of
/// memory by our own batching.
pub(super) struct Link {
    pub worker: Worker,
    pub askers: [Vec<Asker>; LANES],
    /// The referee's count of batches when this link last had one.
    pub last_used: u64,
    free: Vec<u16>,
    window: usize,
    /// Seats given back since the window was last considered.
    released: usize,
    /// The window and the memory before the last widening.
    before: (usize, u64),
}

impl Link {
    pub fn new(worker: Worker) -> Self {
        Self {
            worker,
            askers: Default::default(),
            last_used: 0,
            free: Vec::new(),
            window: 0,
            released: 0,
            before: (0, 0),
        }
    }

    pub fn queued(&self) -> usize {
        self.askers.iter().map(Vec::len).sum()
    }

    /// Whether it has no seat in any game.
    pub fn is_idle(&self) -> bool {
        self.free.len() == self.window
    }

    /// How many more games it can join, if it takes `seats` seats in each.
    pub fn room(&mut self, seats: usize, limits: &Limits) -> usize {
        if self.window < seats {
            self.widen_to(seats);
        } else if self.free.len() < seats && self.released >= self.window && self.window < self.worker.slots()
        {
            let wider = self.worker.usage().map_or(usize::MAX, |usage| self.affordable_window(usage, limits));
            self.widen_to(wider);
        }
        self.free.len() / seats
    }

    fn affordable_window(&mut self, usage: Usage, limits: &Limits) -> usize {
        let (narrower, memory_then) = self.before;
        let by_time = BATCH_SECONDS * usage.calls as f64 / usage.seconds;
        let per_seat = usage.memory.saturating_sub(memory_then) as f64 / (self.window - narrower) as f64;
        // Take half of what is left, and nothing once half of the limit is in use.
        let (memory, limit) = (usage.memory as f64, limits.memory_bytes() as f64);
        let more = if memory < limit / 2.0 { ((limit - memory) / 2.0 / per_seat).ceil() } else { 0.0 };
        let by_memory = self.window as f64 + more;
        // A division by zero gives infinity or NaN, and `min` passes over both.
        let wider = (4.0 * self.window as f64).min(by_time).min(by_memory) as usize;
        if wider > self.window {
            self.before = (self.window, usage.memory);
        }
        wider
    }

    fn widen_to(&mut self, window: usize) {
        let window = window.clamp(self.window, self.worker.slots());
        self.free.extend((self.window..window).rev().map(|slot| slot as u16));
        (self.window, self.released) = (window, 0);
    }

    #[inline]
    pub fn take_slot(&mut self) -> u16 {
        self.free.pop().expect("`room` was asked first")
    }

    #[inline]
    pub fn release(&mut self, slot: u16) {
        self.free.push(slot);
        self.released += 1;
    }

    /// Queues a question, and returns the place for its view.
    #[inline]
    pub fn ask(&mut self, lane: usize, asker: Asker, ticket: Ticket) -> &mut [u8] {
        let question = self.worker.question_mut(lane, self.askers[lane].len());
        self.askers[lane].push(asker);
        let (head, view) = question.split_at_mut(size_of::<Ticket>());
        head.copy_from_slice(bytemuck::bytes_of(&ticket));
        view
    }
}
