//! What an entry does in a state, found by asking it.

use std::sync::atomic::AtomicBool;

use plugin_api::abi::Ticket;
use plugin_api::abi::truel::{TruelAnswer, TruelFields};
use rustc_hash::{FxHashMap, FxHashSet};

use super::SolveError;
use crate::engine::Conditions;
use crate::entries::Entry;
use crate::games::Game;
use crate::games::truel::{Aim, SHOOT, Truel};
use crate::worker::{LANES, LEAVE, Layout, Reply, Stop, Worker};

const CAPACITY: usize = 4096;
const QUESTION: usize = size_of::<Ticket>() + size_of::<TruelFields>();
/// The values that a plugin holds at once.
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
    /// Whether its answers are taken on trust.
    pub is_shipped: bool,
    /// Whether it has fired in the air.
    pub holds_fire: bool,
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
        let code = entry.shipped().map_or(entry.code(), crate::worker::Code::Builtin);
        let layout =
            Layout { capacity: CAPACITY, question_size: QUESTION, answer_size: size_of::<TruelAnswer>() };
        let is_crazy = shipped.is_some_and(|builtin| builtin.name == "crazy");
        let worker = (!is_crazy).then(|| {
            Worker::start(
                code,
                Truel::INFO,
                layout,
                &conditions.isolation,
                conditions.limits,
                &AtomicBool::new(false),
            )
        });
        Ok(Self {
            worker: worker.transpose().map_err(|stop| stopped(&entry.name, stop))?,
            noticed: shipped
                .map_or(u16::MAX, |builtin| if builtin.name == "retaliator" { 0x111 << seat } else { 0 }),
            is_shipped: shipped.is_some(),
            holds_fire: false,
            name: entry.name.clone(),
            seat,
            opening,
            known: FxHashMap::default(),
            asked: FxHashSet::default(),
        })
    }

    /// Moves to another marksmanship. Its states are mostly those of the last, so those are asked in one batch.
    pub fn move_to(&mut self, marksmanship: [f64; 3]) -> Result<(), SolveError> {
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
            return Ok(crate::games::SeatSet(status.alive).without(self.seat).map(Some).collect());
        }
        self.asked.insert(key(status));
        if !self.known.contains_key(&key(status)) {
            let answer = self.ask(&[vec![*status]])?[0];
            self.known.insert(key(status), answer);
        }
        let target = self.known[&key(status)];
        self.holds_fire |= target.is_none();
        Ok(vec![target])
    }

    /// Fails unless it answers along a history as it does afresh. Each status comes with the one that stood for it.
    pub fn confirm(&mut self, history: &[(TruelFields, TruelFields)]) -> Result<(), SolveError> {
        for ((_, status), answer) in
            history.iter().zip(self.ask(&[history.iter().map(|(real, _)| *real).collect()])?)
        {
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
        let (mut answers, mut reply) = (Vec::new(), Reply::default());
        while let Some(worker) = self.worker.as_mut().filter(|_| !histories.is_empty()) {
            let totals = histories.iter().take(SLOTS.min(worker.slots())).scan(0, |total, history| {
                *total += history.len() + 2;
                Some(*total)
            });
            let batch;
            (batch, histories) = histories.split_at(totals.take_while(|&total| total <= CAPACITY).count());
            let shots = || {
                batch
                    .iter()
                    .enumerate()
                    .flat_map(|(slot, history)| history.iter().map(move |status| (slot, status)))
            };
            let mut counts = [0; LANES];
            (counts[0], counts[usize::from(SHOOT)], counts[LEAVE]) =
                (batch.len(), shots().count(), if worker.leaves() { batch.len() } else { 0 });
            let each = |count: usize| (0..count).map(|slot| (slot, &self.opening));
            for ((slot, status), place) in each(batch.len())
                .chain(shots())
                .chain(each(counts[LEAVE]))
                .zip(worker.questions_mut().chunks_exact_mut(QUESTION))
            {
                let (ticket, view) = place.split_at_mut(size_of::<Ticket>());
                ticket.copy_from_slice(bytemuck::bytes_of(&Ticket {
                    slot: slot as u32,
                    seat: self.seat as u32,
                    rng: 0,
                }));
                view.copy_from_slice(bytemuck::bytes_of(status));
            }
            // A value whose `enter_game` failed mustn't be asked more, so that call has a batch of its own.
            let enter = std::array::from_fn(|lane| if lane == 0 { batch.len() } else { 0 });
            exchange(&self.name, worker, enter, &mut reply)?;
            worker
                .questions_mut()
                .copy_within(batch.len() * QUESTION..counts.iter().sum::<usize>() * QUESTION, 0);
            counts[0] = 0;
            exchange(&self.name, worker, counts, &mut reply)?;
            for ((_, status), answer) in shots().zip(reply.answers.chunks_exact(size_of::<TruelAnswer>())) {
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

fn exchange(
    name: &str,
    worker: &mut Worker,
    counts: [usize; LANES],
    reply: &mut Reply,
) -> Result<(), SolveError> {
    worker.exchange(counts, reply, &AtomicBool::new(false)).map_err(|stop| stopped(name, stop))?;
    reply.panics.first().map_or(Ok(()), |panic| Err(SolveError::Fault(name.to_owned(), panic.text.clone())))
}

fn stopped(name: &str, stop: Stop) -> SolveError {
    match stop {
        Stop::Fault(cause, _) => SolveError::Fault(name.to_owned(), cause.describe("when it was asked")),
        Stop::System(error) => crate::tournament::RunError::System(error).into(),
        Stop::Cancelled => crate::tournament::RunError::Interrupted.into(),
    }
}
