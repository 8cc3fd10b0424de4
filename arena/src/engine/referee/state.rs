//! The referee's data, and its accounts of what the workers have used.

use super::answers::OlderAnswers;
use super::batch::Exchange;
use super::in_flight::GameInFlight;
use super::load::Load;
use super::opening::Member;
use super::queues::Queues;
use super::young::YoungGames;
use crate::engine::chance::Block;
use crate::engine::link::Link;
use crate::engine::{Contest, Fault, Job, Script};
use crate::games::{Counts, Game, Outcome, Scratch, SeatRef, SeatSet};
use crate::worker::{TURNS, Usage};

/// Plays jobs on one thread, and keeps its workers between them.
pub struct Referee<'a, G: Game> {
    pub(super) game: &'a G,
    pub(super) contest: &'a Contest<'a>,
    pub(super) max_workers: usize,
    /// Each entry's worker, if it has one.
    pub(super) links: Vec<Option<Link>>,
    /// The entries that have a link.
    pub(super) linked: Vec<usize>,
    pub(super) queues: Queues,
    /// The games that have started and aren't over, young ones included.
    pub(super) playing: usize,
    pub(super) load: Load,
    /// The ordinary games.
    pub(super) in_flight: Vec<GameInFlight<G>>,
    /// The places in `in_flight` whose games are over.
    pub(super) free_places: Vec<u32>,
    pub(super) young: YoungGames<G>,
    /// Whether games may start as young ones, and workers be woken together.
    pub(super) may_sweep: bool,
    /// By entry: whether a worker of its has failed or slept in company, so that it gets neither.
    pub(super) is_apart: Vec<bool>,
    /// Room for one answer.
    pub(super) one_answer: Vec<u8>,
    /// What an opening starts from, since `Default` is a function call for an array.
    pub(super) no_members: G::PerSeat<Member>,
    pub(super) older_answers: OlderAnswers,
    /// The games that wait for a new worker. The next to be taken up is at the end.
    pub(super) paused: Vec<Paused>,
    /// Those of the batch that is being played out.
    pub(super) fouls: Vec<Foul>,
    /// The seats whose foul is on its second try, if the client watches. It has heard that answer already.
    pub(super) asked_again: Vec<SeatRef>,
    /// An entry, and some of the questions that it has had in each game.
    pub(super) sample: Option<(usize, Vec<Script>)>,
    pub(super) jobs: Vec<OpenJob>,
    pub(super) free_jobs: Vec<u32>,
    /// The games of the latest job that have yet to start.
    pub(super) unstarted: Option<Unstarted>,
    pub(super) block: Block,
    pub(super) scratch: Box<Scratch>,
    /// This and the next are buffers that are kept between batches, to avoid allocating.
    pub(super) exchanges: Vec<Exchange>,
    pub(super) chosen: Vec<usize>,
    /// How many batches it has sent.
    pub(super) batches: u64,
    /// Whether any worker so far has had values to destroy.
    pub(super) any_needs_drop: bool,
    /// Whether any game so far has had a seat that lost its value.
    pub(super) any_lost_value: bool,
    /// Whether the client follows games step by step.
    pub(super) is_watched: bool,
    /// What each entry's retired workers have used.
    used: Vec<Usage>,
}

/// A game none of whose questions are queued.
#[derive(Clone, Copy, Default)]
pub(super) struct Paused {
    /// Its place among the games in flight.
    pub index: usize,
    /// The lane of its step, and the seats that have yet to answer.
    pub lane: usize,
    pub unanswered: SeatSet,
    /// The seats that have no slot.
    pub unseated: SeatSet,
}

/// An answer that the rules forbid. Its game waits until it is judged.
pub(super) struct Foul {
    pub call: usize,
    pub asker: SeatRef,
    pub text: String,
}

pub(super) struct OpenJob {
    pub job: Job,
    pub outcomes: Vec<Outcome>,
    /// It stays empty unless the game has scores.
    pub counts: Vec<Counts>,
    pub unfinished: usize,
    pub faults: Vec<Fault>,
    /// An entry and its [`Game::effort`], for each seat of each game that is over.
    pub efforts: Vec<(usize, [u64; 2])>,
}

pub(super) struct Unstarted {
    pub job: u32,
    pub games: std::ops::Range<usize>,
}

impl<'a, G: Game> Referee<'a, G> {
    /// A referee that has at most `max_workers` workers at a time.
    pub(crate) fn in_contest(game: &'a G, contest: &'a Contest<'a>, max_workers: usize) -> Self {
        const { assert!(G::INFO.calls.len() <= TURNS, "a game with more calls needs more LANES") };
        let format = game.format();
        let load = Load::new(format, contest.entries.len(), 1);
        Self {
            load,
            playing: 0,
            queues: Queues::new(contest.entries.len()),
            young: YoungGames::new(contest.entries.len(), contest.game.layout().capacity),
            may_sweep: false,
            is_apart: vec![false; contest.entries.len()],
            one_answer: vec![0; game.answer_size()],
            no_members: Default::default(),
            game,
            contest,
            max_workers: max_workers.max(format.seats),
            links: contest.entries.iter().map(|_| None).collect(),
            linked: Vec::new(),
            in_flight: Vec::new(),
            free_places: Vec::new(),
            older_answers: OlderAnswers::default(),
            paused: Vec::new(),
            fouls: Vec::new(),
            asked_again: Vec::new(),
            scratch: Box::new([0; size_of::<Scratch>() / 8]),
            sample: None,
            jobs: Vec::new(),
            free_jobs: Vec::new(),
            unstarted: None,
            block: Block::new(format),
            exchanges: Vec::new(),
            chosen: Vec::new(),
            batches: 0,
            any_needs_drop: false,
            any_lost_value: false,
            is_watched: false,
            used: vec![Usage::default(); contest.entries.len()],
        }
    }

    /// Whether it has no game in flight.
    pub fn is_idle(&self) -> bool {
        self.free_jobs.len() == self.jobs.len()
    }

    /// What each entry's workers have used so far.
    pub fn usage(&mut self) -> Vec<Usage> {
        let live: Vec<_> = (0..self.links.len()).map(|entry| self.report_on(entry)).collect();
        live.into_iter().zip(&self.used).map(|(live, retired)| retired.plus(live)).collect()
    }

    /// Tells the contest what an entry's worker has done, and gives what it has used.
    fn report_on(&mut self, entry: usize) -> Usage {
        let Some(link) = &mut self.links[entry] else { return Usage::default() };
        let conduct = &self.contest.conduct[entry];
        link.worker.denials().for_each(|denied| conduct.note_denied(denied));
        link.acquit().into_iter().for_each(|cause| _ = conduct.acquitted_of.set(cause));
        link.worker.usage().unwrap_or_default()
    }

    /// Keeps the usage of a worker that is about to end.
    pub(super) fn count_usage(&mut self, entry: usize) {
        let last = self.report_on(entry);
        self.used[entry] = self.used[entry].plus(last);
    }

    pub(super) fn answers_to(&mut self, entry: usize, script: &Script) -> Option<u64> {
        let link = self.links[entry].as_mut().filter(|link| link.is_idle() && link.worker.is_process())?;
        let answers = link.answers_to(script, self.contest.cancel_flag());
        answers.inspect_err(|_| self.retire(entry)).ok()
    }

    pub(super) fn retire(&mut self, entry: usize) {
        self.linked.retain(|&other| other != entry);
        self.count_usage(entry);
        self.links[entry] = None;
        self.queues.waiting[entry] = Default::default();
    }
}

#[inline]
pub(super) fn link_of(links: &mut [Option<Link>], entry: usize) -> &mut Link {
    links[entry].as_mut().expect("an entry with a seat has a worker")
}

/// Puts `value` in the vacant place if there is one, or else at the end.
#[inline(always)]
pub(super) fn store<T>(values: &mut Vec<T>, vacant: Option<u32>, value: T) -> usize {
    let Some(index) = vacant else {
        values.push(value);
        return values.len() - 1;
    };
    values[index as usize] = value;
    index as usize
}
