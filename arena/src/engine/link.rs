//! An entry's worker as a referee uses it: how many seats it may fill at a time, and which of its slots are free.

use std::hash::{DefaultHasher, Hasher};
use std::sync::atomic::AtomicBool;

use super::wear::{Doubt, Wear};
use super::{Script, Window};
use crate::linux::ulimit;
use crate::worker::{Cause, LANES, Layout, Limits, Reply, Stop, Worker};

/// A worker that has started, and that no referee has.
pub struct Spare(pub(super) Link);

impl Spare {
    pub(crate) fn window(&self) -> Window {
        self.0.window
    }
}

pub(super) struct Link {
    pub worker: Worker,
    layout: Layout,
    limits: Limits,
    /// The referee's count of batches when this link last had one.
    pub last_used: u64,
    /// It outlasts the worker, as the window does.
    pub wear: Wear,
    /// The seats that this worker has filled in its life, and how many of them belong to its first game.
    age: u64,
    first_game_seats: u64,
    free: Vec<u16>,
    pub window: Window,
}

impl Link {
    pub fn new(worker: Worker, layout: Layout, limits: Limits, window: Window) -> Self {
        let mut link = Self {
            worker,
            layout,
            limits,
            last_used: 0,
            wear: Wear::default(),
            age: 0,
            first_game_seats: 1,
            free: Vec::new(),
            window,
        };
        link.free_all();
        link
    }

    /// Takes a new worker, all of whose slots are free.
    pub fn renew(&mut self, worker: Worker) {
        self.worker = worker;
        self.age = 0;
        self.free_all();
    }

    fn free_all(&mut self) {
        let window = std::mem::take(&mut self.window.size);
        self.window.live = 0;
        self.free.clear();
        self.widen_to(window.min(self.wear.widest));
    }

    /// Whether the worker has had no more than one game, so that a failure is that game's.
    pub fn is_alone(&self) -> bool {
        self.age <= self.first_game_seats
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
        let (age, held, pace) = (self.age, self.window.size - self.free.len(), self.worker.pace());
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

    /// See [`Worker::post`].
    #[inline]
    pub fn post(&mut self, counts: [usize; LANES], unread: usize) {
        self.window.count_values(counts);
        self.worker.post(counts, unread);
    }

    /// See [`Worker::poll`].
    #[inline]
    pub fn poll(&mut self, may_sleep: bool, reply: &mut Reply, cancel: &AtomicBool) -> Result<bool, Stop> {
        let is_answered = self.worker.poll(may_sleep, reply, cancel)?;
        if is_answered && self.worker.has_lacked_memory() {
            self.check_memory(reply)?;
        }
        Ok(is_answered)
    }

    pub fn await_reply(&mut self, reply: &mut Reply, cancel: &AtomicBool) -> Result<(), Stop> {
        while !self.poll(true, reply, cancel)? {}
        Ok(())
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
            self.post(passage.counts, 0);
            self.await_reply(&mut reply, cancel)?;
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

    /// How many values its workers are known to have room for.
    pub fn safe_width(&self) -> usize {
        self.window.most_live.min(self.wear.widest).max(1)
    }

    /// Whether it has no seat in any game.
    #[inline]
    pub fn is_idle(&self) -> bool {
        self.free.len() == self.window.size
    }

    /// How many more games it can join, if it takes `seats` seats in each.
    #[inline]
    pub fn room(&mut self, seats: usize) -> usize {
        if self.age == 0 {
            self.first_game_seats = seats as u64;
        }
        if self.window.size < seats {
            self.widen_to(seats);
        } else if self.free.len() < seats
            && self.window.is_tried()
            && self.window.size < self.worker.slots().min(self.wear.widest)
        {
            let wider =
                self.worker.usage().map_or(usize::MAX, |usage| self.window.affordable(usage, self.limits));
            self.widen_to(wider.min(self.wear.widest));
        }
        let life = if self.wear.starts_alone() { 1 } else { self.wear.life };
        (self.free.len() / seats).min(life.saturating_sub(self.age).try_into().unwrap_or(usize::MAX))
    }

    fn widen_to(&mut self, window: usize) {
        let window = window.min(self.worker.slots()).max(self.window.size);
        self.free.extend((self.window.size..window).rev().map(|slot| slot as u16));
        self.window.size = window;
        self.window.taken = 0;
    }

    /// Moves `count` free slots to the start of `taken`. `room` must have been asked first.
    #[inline(always)]
    pub fn take_slots<const N: usize>(&mut self, count: usize, taken: &mut [u16; N]) {
        let left = self.free.len() - count;
        self.window.taken += count;
        self.age += count as u64;
        match self.free[left..].first_chunk() {
            Some(all) => *taken = *all,
            None => taken[..count].copy_from_slice(&self.free[left..]),
        }
        self.free.truncate(left);
    }

    /// `room` must have been asked first. A worker never hears of a seat that has lost its value, so that is no game of its.
    pub fn take_slot(&mut self, has_value: bool) -> u16 {
        if has_value {
            self.age += 1;
        } else if self.age < self.first_game_seats {
            self.first_game_seats -= 1;
        }
        self.free.pop().expect("it has room")
    }

    /// Gives the room for its questions, and its free slots. It can't be used until it has those back.
    #[inline]
    pub fn lend(&mut self) -> (&mut [u8], Vec<u16>) {
        (self.worker.questions_mut(), std::mem::take(&mut self.free))
    }

    #[inline]
    pub fn take_back(&mut self, free_slots: Vec<u16>) {
        self.free = free_slots;
    }

    #[inline]
    pub fn release(&mut self, slot: u16) {
        self.free.push(slot);
    }
}
