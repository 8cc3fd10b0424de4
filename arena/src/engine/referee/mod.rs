//! One thread's games. The referee fills its free tables, gives one worker its batch, plays out the answers,
//! and goes round again.
//!
//! It serves the worker whose questions have waited longest in all. So a busy worker gets large batches, and the
//! last games of old lineups neither cost a batch each nor hold their tables for good.

mod admit;
mod finish;
mod questions;
mod recover;
mod step;

use std::mem;
use std::sync::atomic::Ordering;

pub use admit::Spare;

use super::chance::Block;
use super::link::Link;
use super::{Client, Fault, Halt, Job, Stage};
use crate::games::{Asker, Game, Outcome, SeatSet};
use crate::linux::memory;
use crate::worker::{LANES, Reply, Stop, TURNS, Usage};

/// So many entries share one [`Format::in_flight`](crate::games::Format::in_flight) of tables.
const TABLES_STEP: usize = 8;

/// How far to play the last of some games.
#[derive(Clone, Copy, PartialEq)]
pub enum Until {
    /// Until all have started. The last few take long, and are cheaper to play along with later games.
    Started,
    /// Until all are over.
    Over,
}

/// Plays jobs on one thread, and keeps its workers between them.
pub struct Referee<'a, G: Game> {
    stage: &'a Stage<'a, G>,
    max_workers: usize,
    /// By entry.
    links: Vec<Option<Link>>,
    /// The entries that have a link.
    linked: Vec<usize>,
    /// By entry, and then by lane: the questions that wait. A spare last one sorts out the games that are over.
    queues: Vec<[Vec<Asker>; LANES]>,
    /// By entry: how many those are.
    queued: Vec<u32>,
    /// By entry: the sum of their waits, each counted in the questions that others were asked meanwhile.
    waited: Vec<u64>,
    most_tables: usize,
    tables: Vec<Table<G>>,
    free_tables: Vec<u16>,
    jobs: Vec<OpenJob>,
    free_jobs: Vec<u16>,
    /// Games that have yet to start, with the next last.
    unstarted: Vec<Unstarted>,
    block: Block,
    reply: Reply,

    /// The slots of the games that are starting, member by member.
    slots: Vec<u16>,
    /// Their first questions, in the same order.
    entering: Vec<Asker>,
    spare_askers: [Vec<Asker>; LANES],
    batches: u64,
    /// Whether any worker so far has had values to destroy.
    any_leaves: bool,
    /// Whether any game so far has had to start again.
    has_crashed: bool,

    /// Whether the client follows games step by step.
    is_watched: bool,
    /// By entry: what retired workers have used.
    used: Vec<Usage>,
}

/// A game in flight. A truel's fills two cache lines.
#[repr(align(64))]
struct Table<G: Game> {
    state: G::State,
    seats: G::PerSeat<Seat>,
    /// The game's number in its job.
    game: u16,
    step: u16,
    job: u16,
    /// It means nothing until the game is over.
    outcome: Outcome,
    /// Answers that the step still needs.
    waiting: u8,
    /// Seats whose slots hold a value.
    holding: SeatSet,
    care: Care,
}

impl<G: Game> AsMut<G::State> for Table<G> {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut G::State {
        &mut self.state
    }
}

/// Why a game can't take the short way through a batch.
#[derive(Clone, Copy, PartialEq)]
enum Care {
    None,
    /// It had a fault on an earlier run.
    Suspect,
    /// Only its values' leaving is left to do.
    Leaving,
}

#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
struct Seat {
    rng: u64,
    entry: u16,
    slot: u16,
}

struct OpenJob {
    job: Job,
    outcomes: Vec<Outcome>,
    unfinished: usize,
    faults: Vec<Fault>,
}

struct Unstarted {
    job: u16,
    games: std::ops::Range<usize>,
}

impl<'a, G: Game> Referee<'a, G> {
    /// A referee that has at most `max_workers` workers at a time.
    pub fn new(stage: &'a Stage<'a, G>, max_workers: usize) -> Self {
        const { assert!(G::INFO.calls.len() <= TURNS, "a game with more calls needs more LANES") };
        let format = stage.game.format();
        // In a large field each lineup plays few games at a time, so batches need more games in flight.
        let most_tables = format.in_flight * stage.entries.len().div_ceil(TABLES_STEP).clamp(1, 15);
        Self {
            most_tables,

            slots: Vec::new(),
            entering: Vec::new(),
            queues: vec![Default::default(); stage.entries.len() + 1],
            queued: vec![0; stage.entries.len() + 1],
            waited: vec![0; stage.entries.len()],
            stage,
            max_workers: max_workers.max(format.seats),
            links: stage.entries.iter().map(|_| None).collect(),
            linked: Vec::new(),
            tables: memory::on_large_pages(most_tables),
            free_tables: Vec::new(),
            jobs: Vec::new(),
            free_jobs: Vec::new(),
            unstarted: Vec::new(),
            block: Block::new(format),
            reply: Reply::default(),
            spare_askers: Default::default(),
            batches: 0,
            any_leaves: false,
            has_crashed: false,

            is_watched: false,
            used: vec![Usage::default(); stage.entries.len()],
        }
    }

    /// Plays until the client has no more jobs, and all their games are over. After a [`Halt`] the referee can't
    /// play on.
    pub fn play(&mut self, client: &mut dyn Client<G>) -> Result<(), Halt> {
        self.play_until(Until::Over, client)
    }

    /// The same, but it may leave games in flight for the next call, whose client then gets their results.
    pub fn play_until(&mut self, until: Until, client: &mut dyn Client<G>) -> Result<(), Halt> {
        self.is_watched = client.watches();
        loop {
            if self.stage.cancel.load(Ordering::Relaxed) {
                return Err(Halt::Cancelled);
            }
            if self.admit(client)? && until == Until::Started {
                return Ok(());
            }
            match self.most_overdue() {
                Some(entry) => self.serve(entry, client)?,
                None => return Ok(()),
            }
        }
    }

    /// Whether it has no game in flight.
    pub fn is_idle(&self) -> bool {
        self.free_jobs.len() == self.jobs.len()
    }

    fn most_overdue(&self) -> Option<usize> {
        let overdue =
            || self.waited.iter().zip(&self.queued).map(|(waited, &queued)| waited + u64::from(queued));
        let most = overdue().max().filter(|&most| most > 0)?;
        overdue().position(|overdue| overdue == most)
    }

    /// What each entry's workers have used so far.
    pub fn usage(&mut self) -> Vec<Usage> {
        let live = self.links.iter_mut().map(|link| link.as_mut().and_then(|link| link.worker.usage()));
        live.zip(&self.used).map(|(live, retired)| retired.plus(live.unwrap_or_default())).collect()
    }

    fn serve(&mut self, entry: usize, client: &mut dyn Client<G>) -> Result<(), Halt> {
        self.batches += 1;
        let mut askers = mem::replace(&mut self.queues[entry], mem::take(&mut self.spare_askers));
        let size = u64::from(mem::take(&mut self.queued[entry]));
        self.waited[entry] = 0;
        self.waited
            .iter_mut()
            .zip(&self.queued)
            .for_each(|(waited, &queued)| *waited += size * u64::from(queued));
        self.write_questions(entry, &askers);
        let link = linked(&mut self.links, entry);
        link.last_used = self.batches;
        let mut reply = mem::take(&mut self.reply);
        let counts = askers.each_ref().map(Vec::len);
        link.count_values(counts);
        match link.worker.exchange(counts, &mut reply, self.stage.cancel) {
            Ok(()) => {
                if client.overruled() == Some(entry) {
                    self.overrule(&askers, &mut reply, client);
                }
                self.take_answers(&askers, &mut reply, client);
            }
            Err(Stop::Fault(cause, question)) => self.recover(entry, &askers, question, cause)?,
            Err(Stop::Cancelled) => return Err(Halt::Cancelled),
            Err(Stop::System(error)) => return Err(Halt::System(error)),
        }
        askers.iter_mut().for_each(Vec::clear);
        (self.spare_askers, self.reply) = (askers, reply);
        Ok(())
    }

    fn retire(&mut self, entry: usize) {
        self.linked.retain(|&other| other != entry);
        (self.queues[entry], self.queued[entry], self.waited[entry]) = Default::default();
        if let Some(usage) = self.links[entry].take().and_then(|mut link| link.worker.usage()) {
            self.used[entry] = self.used[entry].plus(usage);
        }
    }
}

#[inline]
fn linked(links: &mut [Option<Link>], entry: usize) -> &mut Link {
    links[entry].as_mut().expect("an entry with a seat has a worker")
}
