//! An entry's worker as a referee uses it: how many seats it may fill at a time, and which of its slots are free.

use std::hash::{DefaultHasher, Hasher};
use std::sync::atomic::AtomicBool;

use super::Script;
use super::wear::{Doubt, Wear};
use crate::linux::ulimit;
use crate::worker::{Cause, LANES, LEAVE, Layout, Limits, Reply, Stop, Usage, Worker};

/// A batch should take no longer than this many seconds, so that progress stays prompt.
const BATCH_SECONDS: f64 = 0.05;

/// A worker that has started, and that no referee has.
pub struct Spare(pub(super) Link);

/// A worker's *window* is the number of seats that it fills at once. It starts at one, and grows while the worker's
/// time and memory allow. So a strategy that needs a megabyte for each game doesn't run out of memory because of the
/// arena's batching.
pub(super) struct Link {
    pub worker: Worker,
    layout: Layout,
    limits: Limits,
    /// The referee's count of batches when this link last had one.
    pub last_used: u64,
    /// It outlasts the worker, as the window does.
    pub wear: Wear,
    /// The seats that this worker has filled in its life, and how many it takes in one game.
    age: u64,
    seats_per_game: usize,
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
    pub fn new(worker: Worker, layout: Layout, limits: Limits) -> Self {
        Self {
            worker,
            layout,
            limits,
            last_used: 0,
            wear: Wear::default(),
            age: 0,
            seats_per_game: 1,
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

    /// Takes a new worker, all of whose slots are free.
    pub fn renew(&mut self, worker: Worker) {
        self.worker = worker;
        (self.age, self.live) = (0, 0);
        self.free_all();
    }

    fn free_all(&mut self) {
        let window = std::mem::take(&mut self.window);
        self.free.clear();
        self.widen_to(window.min(self.wear.widest));
    }

    /// Whether the worker has had no more than one game, so that a failure is that game's.
    pub fn is_alone(&self) -> bool {
        self.age <= self.seats_per_game as u64
    }

    /// Whether a panic or a foul needs a second try.
    pub fn doubts(&mut self, text: &str) -> bool {
        if self.is_alone() {
            self.wear.doubt = None;
            return false;
        }
        self.worker.is_process() && self.wear.doubts(text)
    }

    /// Makes the next worker play its first game alone.
    pub fn doubt(&mut self, cause: Cause) {
        let (age, held, pace) = (self.age, self.window - self.free.len(), self.worker.pace());
        self.wear.doubt.get_or_insert(Doubt { cause, age, held, pace });
    }

    /// If a second try has just gone well, it gives the failure that it was for.
    #[inline]
    pub fn acquit(&mut self) -> Option<Cause> {
        if !self.wear.starts_alone() || self.age == 0 || !self.is_idle() {
            return None;
        }
        let cause = self.wear.acquit();
        self.free_all();
        cause
    }

    /// Whether the worker must be replaced before it gets another game.
    #[inline]
    pub fn is_worn_out(&self) -> bool {
        self.age >= self.wear.life && self.is_idle()
    }

    /// Notes that the worker is about to be replaced for its age.
    pub fn wear_out(&mut self) {
        self.wear.retire(self.age, self.worker.pace());
    }

    /// Has the batch answered that is written in the worker's questions.
    #[inline]
    pub fn exchange(
        &mut self,
        counts: [usize; LANES],
        reply: &mut Reply,
        cancel: &AtomicBool,
    ) -> Result<(), Stop> {
        self.count_values(counts);
        self.worker.exchange(counts, reply, cancel)?;
        if self.worker.has_lacked_memory() { self.check_memory(reply) } else { Ok(()) }
    }

    /// A failed allocation needn't end in a crash. C++ throws, and careful C plays on without the memory, although it
    /// would have got it in a game of its own, or without a `ulimit`. A request that is too large by itself
    /// leaves the memory empty.
    #[cold]
    fn check_memory(&mut self, reply: &Reply) -> Result<(), Stop> {
        let limits = self.limits;
        let is_crowded_out = !self.is_alone()
            && self.worker.usage().is_some_and(|usage| usage.memory > limits.memory_bytes() / 2);
        let is_short = is_crowded_out || ulimit::below_memory(limits.memory_bytes()).is_some();
        match reply.panics.first().map(|panic| panic.question).or(is_short.then_some(0)) {
            Some(question) => Err(Stop::Fault(Cause::OutOfMemory(limits.memory_limit), question)),
            None => Ok(()),
        }
    }

    /// Asks a script's questions, with `slot` for its first slot, and gives a digest of the answers. A panic is a failure.
    pub fn ask(&mut self, script: &Script, slot: u16, cancel: &AtomicBool) -> Result<u64, Stop> {
        let layout = self.layout;
        let mut reply = Reply::default();
        let mut digest = DefaultHasher::new();
        for passage in script.passages(layout.capacity) {
            passage.write(slot, self.worker.questions_mut());
            self.exchange(passage.counts, &mut reply, cancel)?;
            if let Some(panic) = reply.panics.drain(..).next() {
                return Err(Stop::Fault(Cause::Panic(panic.text), 0));
            }
            passage.answers(&reply.answers, layout.answer_size).for_each(|answer| digest.write(answer));
        }
        Ok(digest.finish())
    }

    /// The same for a script of whole games, in a worker that is idle.
    pub fn answers_to(&mut self, script: &Script, cancel: &AtomicBool) -> Result<u64, Stop> {
        self.age += script.passages(usize::MAX).map(|passage| passage.counts[0] as u64).sum::<u64>();
        self.ask(script, 0, cancel)
    }

    /// Counts the values that a batch makes and destroys.
    fn count_values(&mut self, counts: [usize; LANES]) {
        self.live = (self.live + counts[0]).min(self.window);
        self.most_live = self.most_live.max(self.live);
        self.live = self.live.saturating_sub(counts[LEAVE]);
    }

    /// How many values its workers are known to have room for.
    pub fn safe_width(&self) -> usize {
        self.most_live.min(self.wear.widest).max(1)
    }

    /// Whether it has no seat in any game.
    pub fn is_idle(&self) -> bool {
        self.free.len() == self.window
    }

    /// How many more games it can join, if it takes `seats` seats in each.
    pub fn room(&mut self, seats: usize) -> usize {
        self.seats_per_game = seats;
        if self.window < seats {
            self.widen_to(seats);
        } else if self.free.len() < seats
            && self.taken >= 2 * self.window
            && self.most_live > self.most_live_before
            && self.window < self.worker.slots().min(self.wear.widest)
        {
            let wider = self.worker.usage().map_or(usize::MAX, |usage| self.affordable_window(usage));
            self.widen_to(wider.min(self.wear.widest));
        }
        let life = if self.wear.starts_alone() { 1 } else { self.wear.life };
        (self.free.len() / seats).min(life.saturating_sub(self.age).try_into().unwrap_or(usize::MAX))
    }

    fn affordable_window(&mut self, usage: Usage) -> usize {
        let by_time = BATCH_SECONDS * usage.calls as f64 / usage.seconds;
        let per_seat = usage.memory.saturating_sub(self.memory_before) as f64
            / (self.most_live - self.most_live_before) as f64;
        // Batching takes at most a third of the memory that one game leaves.
        let alone = *self.memory_alone.get_or_insert(usage.memory) as f64;
        let room = alone + (self.limits.memory_bytes() as f64 - alone) / 3.0 - usage.memory as f64;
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
        let window = window.min(self.worker.slots()).max(self.window);
        self.free.extend((self.window..window).rev().map(|slot| slot as u16));
        self.window = window;
        self.taken = 0;
    }

    /// Moves `count` free slots to `taken`. `room` must have been asked first.
    pub fn take_slots(&mut self, count: usize, taken: &mut Vec<u16>) {
        let left = self.free.len() - count;
        self.taken += count;
        self.age += count as u64;
        taken.extend_from_slice(&self.free[left..]);
        self.free.truncate(left);
    }

    /// `room` must have been asked first. A worker never hears of a seat that has lost its value, so that is no game of its.
    pub fn take_slot(&mut self, has_value: bool) -> u16 {
        self.age += u64::from(has_value);
        self.free.pop().expect("it has room")
    }

    #[inline]
    pub fn release(&mut self, slot: u16) {
        self.free.push(slot);
    }
}
