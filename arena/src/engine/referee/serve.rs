//! The referee's data, and its main loop, which exchanges batches with workers.
//!
//! It serves the worker whose questions have waited longest in all. So a busy worker gets large batches, and the
//! last games of old lineups neither cost a batch each nor stay in flight for good.

use std::mem;
use std::sync::atomic::Ordering;

use super::Client;
use super::answers::{OlderAnswers, RecentAnswers};
use crate::engine::chance::Block;
use crate::engine::link::Link;
use crate::engine::{Contest, Fault, Halt, Job, Script, Until};
use crate::games::{Asker, Game, Outcome, SeatSet};
use crate::linux::memory;
use crate::worker::{LANES, Reply, TURNS, Usage};

/// For this many entries, a referee keeps [`Format::in_flight`](crate::games::Format::in_flight) more games in flight.
const ENTRIES_PER_STEP: usize = 8;

/// Plays jobs on one thread, and keeps its workers between them.
pub struct Referee<'a, G: Game> {
    pub(super) game: &'a G,
    pub(super) contest: &'a Contest<'a>,
    pub(super) max_workers: usize,
    /// Each entry's worker, if it has one.
    pub(super) links: Vec<Option<Link>>,
    /// The entries that have a link.
    pub(super) linked: Vec<usize>,
    /// The questions that wait, by entry and then by lane. One more queue at the end collects the games that are over.
    pub(super) queues: Vec<[Vec<Asker>; LANES]>,
    /// How many questions wait for each entry.
    pub(super) queued: Vec<u32>,
    /// For each entry, the sum of those questions' waits, counted in the questions that others were asked meanwhile.
    pub(super) waited: Vec<u64>,
    pub(super) most_in_flight: usize,
    pub(super) in_flight: Vec<GameInFlight<G>>,
    /// The places in `in_flight` whose games are over.
    pub(super) free_places: Vec<u16>,
    pub(super) older_answers: OlderAnswers,
    /// The games that wait for a new worker. The next to be taken up is at the end.
    pub(super) paused: Vec<Paused>,
    /// Those of the batch that is being played out.
    pub(super) fouls: Vec<Foul>,
    /// An entry, and some of the questions that it has had in each game.
    pub(super) sample: Option<(usize, Vec<Script>)>,
    pub(super) jobs: Vec<OpenJob>,
    pub(super) free_jobs: Vec<u16>,
    /// Games that have yet to start. The next to start are at the end.
    pub(super) unstarted: Vec<Unstarted>,
    pub(super) block: Block,
    /// The slots of the games that are starting, member by member.
    pub(super) slots: Vec<u16>,
    /// Those games' first questions, in the same order.
    pub(super) entering: Vec<Asker>,
    /// This and the next are buffers that are kept between batches, to avoid allocating.
    reply: Reply,
    spare_askers: [Vec<Asker>; LANES],
    batches: u64,
    /// Whether any worker so far has had values to destroy.
    pub(super) any_needs_drop: bool,
    /// Whether any game so far has had [`SlowPathReason::LostValue`].
    pub(super) any_lost_value: bool,
    /// Whether the client follows games step by step.
    pub(super) is_watched: bool,
    /// What each entry's retired workers have used.
    used: Vec<Usage>,
}

/// For the truel, this fills two cache lines.
#[repr(align(64))]
pub(super) struct GameInFlight<G: Game> {
    pub state: G::State,
    pub seats: G::PerSeat<Seat>,
    pub recent_answers: RecentAnswers,
    /// The game's number in its job.
    pub game: u16,
    pub step: u16,
    pub job: u16,
    /// This has a meaning only once the game is over.
    pub outcome: Outcome,
    /// How many answers the step still needs.
    pub waiting: u8,
    /// The seats whose slots hold a value.
    pub holding: SeatSet,
    /// The seats whose foul is on its second try. A client that watches has heard that answer already.
    pub asked_again: SeatSet,
    pub slow_path: SlowPathReason,
}

impl<G: Game> AsMut<G::State> for GameInFlight<G> {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut G::State {
        &mut self.state
    }
}

/// Why a game must be advanced by itself, and not with the others of its batch.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SlowPathReason {
    None,
    /// A seat's worker couldn't be brought up to date, so the seat forfeits when it is next asked.
    LostValue,
    /// It is over, and its strategies' values are being destroyed.
    Leaving,
}

#[derive(Clone, Copy, Default)]
#[repr(C, packed(4))]
pub(super) struct Seat {
    pub rng: u64,
    pub entry: u16,
    pub slot: u16,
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
    pub asker: Asker,
    pub text: String,
}

pub(super) struct OpenJob {
    pub job: Job,
    pub outcomes: Vec<Outcome>,
    pub unfinished: usize,
    pub faults: Vec<Fault>,
}

pub(super) struct Unstarted {
    pub job: u16,
    pub games: std::ops::Range<usize>,
}

impl<'a, G: Game> Referee<'a, G> {
    /// A referee that has at most `max_workers` workers at a time.
    pub(crate) fn in_contest(game: &'a G, contest: &'a Contest<'a>, max_workers: usize) -> Self {
        const { assert!(G::INFO.calls.len() <= TURNS, "a game with more calls needs more LANES") };
        let format = game.format();
        // In a large field each lineup plays few games at a time, so batches need more games in flight.
        let most_in_flight = format.in_flight * contest.entries.len().div_ceil(ENTRIES_PER_STEP).clamp(1, 15);
        Self {
            most_in_flight,
            slots: Vec::new(),
            entering: Vec::new(),
            queues: vec![Default::default(); contest.entries.len() + 1],
            queued: vec![0; contest.entries.len() + 1],
            waited: vec![0; contest.entries.len()],
            game,
            contest,
            max_workers: max_workers.max(format.seats),
            links: contest.entries.iter().map(|_| None).collect(),
            linked: Vec::new(),
            in_flight: memory::on_large_pages(most_in_flight),
            free_places: Vec::new(),
            older_answers: OlderAnswers::default(),
            paused: Vec::new(),
            fouls: Vec::new(),
            sample: None,
            jobs: Vec::new(),
            free_jobs: Vec::new(),
            unstarted: Vec::new(),
            block: Block::new(format),
            reply: Reply::default(),
            spare_askers: Default::default(),
            batches: 0,
            any_needs_drop: false,
            any_lost_value: false,
            is_watched: false,
            used: vec![Usage::default(); contest.entries.len()],
        }
    }

    /// Plays until the client has no more jobs. With [`Until::Started`] it may leave games in flight for the next
    /// call, whose client then gets their results. After a [`Halt`] the referee can't play on.
    pub fn play_until(&mut self, until: Until, client: &mut dyn Client<G>) -> Result<(), Halt> {
        self.is_watched = client.watches();
        loop {
            if self.contest.cancel_flag().load(Ordering::Relaxed) {
                return Err(Halt::Cancelled);
            }
            if !self.paused.is_empty() {
                self.resume_games(client)?;
            }
            if self.paused.is_empty() && self.start_waiting_games(client)? && until == Until::Started {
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
        let link = link_of(&mut self.links, entry);
        link.last_used = self.batches;
        let mut reply = mem::take(&mut self.reply);
        let counts = askers.each_ref().map(Vec::len);
        let failure = match link.exchange(counts, &mut reply, self.contest.cancel_flag()) {
            Ok(()) if reply.panics.is_empty() => None,
            Ok(()) => self.doubted_panic(entry, &reply),
            Err(stop) => Some(Halt::unless_fault(stop)?),
        };
        if let Some(failure) = failure {
            self.drop_batch(entry, &askers, failure)?;
        } else {
            if client.overruled() == Some(entry) {
                self.overrule(&askers, &mut reply, client);
            }
            self.take_answers(&askers, &mut reply, client);
            if !self.fouls.is_empty() {
                self.judge_fouls(entry, client)?;
            }
        }
        askers.iter_mut().for_each(Vec::clear);
        self.spare_askers = askers;
        self.reply = reply;
        Ok(())
    }

    pub(super) fn retire(&mut self, entry: usize) {
        self.linked.retain(|&other| other != entry);
        self.count_usage(entry);
        self.links[entry] = None;
        self.queues[entry] = Default::default();
    }
}

#[inline]
pub(super) fn link_of(links: &mut [Option<Link>], entry: usize) -> &mut Link {
    links[entry].as_mut().expect("an entry with a seat has a worker")
}
