//! Finds what an entry does in each state of a truel by asking it, through a worker. For a plugin, that starts a
//! process.

use std::sync::atomic::AtomicBool;

use plugin_api::abi::Ticket;
use plugin_api::abi::truel::{TruelAnswer, TruelFields};
use rustc_hash::{FxHashMap, FxHashSet};

use super::solution::SolveError;
use crate::engine::Conditions;
use crate::entries::Entry;
use crate::games::truel::{Aim, SHOOT, Truel};
use crate::games::{Game, SeatSet, write_value};
use crate::tournament::RunError;
use crate::worker::{Code, LANES, LEAVE, Layout, Reply, Stop, Worker};

const CAPACITY: usize = 4096;
const QUESTION_SIZE: usize = size_of::<Ticket>() + size_of::<TruelFields>();
/// The most values that a plugin is made to hold at once.
const SLOTS: usize = 64;

/// A status without its marksmanship.
type Key = ([u32; 3], u8, u16);

pub(super) struct Oracle {
    name: String,
    seat: usize,
    /// `None` for `crazy`, whose odds are known.
    worker: Option<Worker>,
    /// The bits of `shot_at` that it may care about.
    pub noticed: u16,
    /// Whether it is one of the arena's own built-ins, which are known to decide from the status alone.
    pub is_shipped: bool,
    pub has_fired_in_air: bool,
    opening: TruelFields,
    known: FxHashMap<Key, Option<usize>>,
    /// What was asked about under this marksmanship.
    asked: FxHashSet<Key>,
}

impl Oracle {
    pub fn new(
        entry: &Entry,
        seat: usize,
        opening: TruelFields,
        conditions: &Conditions,
    ) -> Result<Self, SolveError> {
        let shipped =
            entry.shipped().filter(|own| Truel::INFO.builtins.iter().any(|builtin| builtin.name == own.name));
        let code = entry.shipped().map_or(entry.code(), Code::Builtin);
        let layout = Layout {
            capacity: CAPACITY,
            question_size: QUESTION_SIZE,
            answer_size: size_of::<TruelAnswer>(),
        };
        let is_crazy = shipped.is_some_and(|builtin| builtin.name == "crazy");
        let Conditions { isolation, limits, .. } = conditions;
        let start = || Worker::start(code, Truel::INFO, layout, isolation, *limits, &AtomicBool::new(false));
        let noticed = match shipped.map(|builtin| builtin.name) {
            Some("retaliator") => 0x111 << seat,
            Some(_) => 0,
            None => u16::MAX,
        };
        Ok(Self {
            worker: (!is_crazy).then(start).transpose().map_err(|stop| stopped(&entry.name, stop))?,
            noticed,
            is_shipped: shipped.is_some(),
            has_fired_in_air: false,
            name: entry.name.clone(),
            seat,
            opening,
            known: FxHashMap::default(),
            asked: FxHashSet::default(),
        })
    }

    /// The new marksmanship mostly leads to the same states as the last, so those are asked ahead, in one batch.
    pub fn set_marksmanship(&mut self, marksmanship: [f64; 3]) -> Result<(), SolveError> {
        self.opening.marksmanship = marksmanship;
        let history =
            |(bullets, alive, shot_at)| vec![TruelFields { bullets, alive, shot_at, ..self.opening }];
        let likely: Vec<_> = self.asked.drain().map(history).collect();
        let answers = self.ask(&likely)?;
        self.known = likely.iter().map(|history| key(&history[0])).zip(answers).collect();
        Ok(())
    }

    /// Its equally likely targets. `None` is harmless.
    pub fn targets(&mut self, status: &TruelFields) -> Result<Vec<Option<usize>>, SolveError> {
        if self.worker.is_none() {
            return Ok(SeatSet(status.alive).without(self.seat).map(Some).collect());
        }
        self.asked.insert(key(status));
        if !self.known.contains_key(&key(status)) {
            let answer = self.ask(&[vec![*status]])?[0];
            self.known.insert(key(status), answer);
        }
        let target = self.known[&key(status)];
        self.has_fired_in_air |= target.is_none();
        Ok(vec![target])
    }

    /// Fails unless the entry answers along a history as it does afresh. Each real status comes with the simplified
    /// one that the chain used for it.
    pub fn confirm(&mut self, history: &[(TruelFields, TruelFields)]) -> Result<(), SolveError> {
        let answers = self.ask(&[history.iter().map(|(real, _)| *real).collect()])?;
        for ((_, status), answer) in history.iter().zip(answers) {
            if self.targets(status)? != [answer] {
                return Err(SolveError::NotExact(
                    self.name.clone(),
                    "answers differently to the same status",
                ));
            }
        }
        Ok(())
    }

    /// Each history is one game's questions to one value. The answers come in the same order.
    fn ask(&mut self, mut histories: &[Vec<TruelFields>]) -> Result<Vec<Option<usize>>, SolveError> {
        let mut answers = Vec::new();
        while let Some(worker) = self.worker.as_mut().filter(|_| !histories.is_empty()) {
            let totals = histories.iter().take(SLOTS.min(worker.slots())).scan(0, |total, history| {
                *total += history.len() + 2;
                Some(*total)
            });
            let batch;
            (batch, histories) = histories.split_at(totals.take_while(|&total| total <= CAPACITY).count());
            let openings = (0..batch.len()).map(|slot| (slot, &self.opening));
            let shots =
                (0..batch.len()).flat_map(|slot| batch[slot].iter().map(move |status| (slot, status)));
            let leaving = if worker.needs_drop() { batch.len() } else { 0 };
            let mut exchange = |counts: [usize; LANES], questions: Vec<(usize, &TruelFields)>| {
                let places = worker.questions_mut().chunks_exact_mut(QUESTION_SIZE);
                for ((slot, status), place) in questions.into_iter().zip(places) {
                    let ticket = Ticket { slot: slot as u32, seat: self.seat as u32, rng: 0 };
                    write_value(place, &ticket).copy_from_slice(bytemuck::bytes_of(status));
                }
                let mut reply = Reply::default();
                let outcome = worker.exchange(counts, &mut reply, &AtomicBool::new(false));
                outcome.map_err(|stop| stopped(&self.name, stop))?;
                match reply.panics.first() {
                    Some(panic) => Err(SolveError::Fault(self.name.clone(), panic.text.clone())),
                    None => Ok(reply.answers),
                }
            };
            // A value whose `enter_game` failed mustn't be asked more, so that call has a batch of its own.
            let mut counts = [0; LANES];
            counts[0] = batch.len();
            exchange(counts, openings.clone().collect())?;
            let mut counts = [0; LANES];
            counts[usize::from(SHOOT)] = shots.clone().count();
            counts[LEAVE] = leaving;
            let replies = exchange(counts, shots.clone().chain(openings.take(leaving)).collect())?;
            for ((_, status), answer) in shots.zip(replies.chunks_exact(size_of::<TruelAnswer>())) {
                let TruelAnswer { target, drew } = bytemuck::pod_read_unaligned(answer);
                if drew != 0 {
                    return Err(SolveError::NotExact(self.name.clone(), "draws from its Rng"));
                }
                answers.push((Aim::of(status, self.seat, target) != Aim::Air).then_some(target as usize));
            }
        }
        Ok(answers)
    }
}

fn key(status: &TruelFields) -> Key {
    (status.bullets, status.alive, status.shot_at)
}

fn stopped(name: &str, stop: Stop) -> SolveError {
    match stop {
        Stop::Fault(cause, _) => SolveError::Fault(name.to_owned(), cause.describe("when it was asked")),
        Stop::System(error) => RunError::System(error).into(),
        Stop::Cancelled => RunError::Interrupted.into(),
    }
}
