//! One plugin's trial: a few games against built-ins, in a worker of its own. It starts workers.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::Stopped;
use super::budget::note_worker_bytes;
use super::likeness::{TrialState, behaviour};
use super::slowness::Speed;
use crate::engine::{
    AnyClient, AnyGame, AnyReferee, AnyState, Conditions, Contest, Fault, GameRef, Halt, Job, Script, Until,
    Window, lineup_of,
};
use crate::entries::{Entry, insert_by_name};
use crate::games::Outcomes;
use crate::runtimes;
use crate::worker::{Cost, JUDGED_AFTER_SECONDS, WARM_UP_SECONDS};

/// An entry that may have luck of its own answers its sample in this many new workers. One that picks between two
/// styles then passes for steady once in 4,096 runs.
const NEW_WORKERS: u32 = 12;
/// No more of those are started once the trial would take longer than this.
const NEW_WORKERS_SECONDS: f64 = 1.0;

/// How far a trial goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Trial {
    /// The plugin is only loaded.
    Load,
    /// It also plays a match against built-ins, twice.
    Play,
    /// It also plays the fixed games that show which entries are alike.
    Probe,
}

/// What a trial found out about an entry that may play.
#[derive(Default)]
pub(crate) struct Findings {
    /// Whether it answered differently in the same game.
    pub is_impure: bool,
    /// A digest of how it played a fixed set of games.
    pub behaviour: Option<String>,
    pub speed: Speed,
    /// How many games its worker could take at a time.
    pub window: Window,
    /// Some questions, and a digest of its answers. A worker that answers otherwise shows that the entry changes.
    pub sample: Option<(Script, u64)>,
}

/// A trial that nothing waits for.
pub(crate) fn try_alone(
    game: &dyn AnyGame,
    conditions: &Conditions,
    entry: &Entry,
) -> Result<Findings, Stopped> {
    Trial::Play.give(game, conditions, entry, &TrialState::default())
}

impl Trial {
    pub(super) fn give(
        self,
        game: &dyn AnyGame,
        conditions: &Conditions,
        entry: &Entry,
        state: &TrialState,
    ) -> Result<Findings, Stopped> {
        let seats = game.format().seats;
        let mut players = Entry::sparring_partners(game.info(), &entry.name, seats - 1);
        players.truncate(seats - 1);
        let place = insert_by_name(&mut players, entry.clone());
        let contest = Contest::new(game, &players, conditions)
            .cancelled_by(&state.cancel)
            .with_conduct(place, state.conduct.clone());
        let stopped = |halt| Stopped::new(halt, &contest);
        let mut games = TrialGames { contest: &contest, referee: contest.referee(seats), place };
        (0..seats).try_for_each(|player| games.referee.load(player)).map_err(stopped)?;
        let mut findings =
            if self == Self::Load { Findings::default() } else { games.play().map_err(stopped)? };
        note_worker_bytes(entry, games.referee.worker_bytes(place));
        findings.is_impure |= games.differs_in_new_workers(&findings);
        if self == Self::Probe && entry.shipped().is_none() {
            // An entry that remembers its trial would play the fixed games differently in each run, so it gets a new worker.
            let worker = games.referee.release(place).filter(|_| !findings.is_impure);
            if let Some((digest, worker)) = behaviour(game, entry, worker, conditions, state) {
                (findings.behaviour, findings.window) = (Some(digest), worker.window());
            }
        }
        Ok(findings)
    }
}

struct TrialGames<'a> {
    contest: &'a Contest<'a>,
    referee: Box<dyn AnyReferee + 'a>,
    /// The entry's index among the players.
    place: usize,
}

impl TrialGames<'_> {
    fn play(&mut self) -> Result<Findings, Halt> {
        self.referee.begin_sample(self.place);
        let (first, cold) = self.play_match(0)?;
        let script = self.referee.take_sample();
        if first.has_faults {
            self.play_until_judged()?;
            return Ok(Findings { speed: Speed::new(cold, cold), ..Default::default() });
        }
        let (second, warm) = self.play_match(0)?;
        let answers = self.referee.answers_to(self.place, &script);
        self.play_until_judged()?;
        Ok(Findings {
            is_impure: second.digests() != first.digests(),
            behaviour: None,
            window: Window::default(),
            speed: Speed::new(cold, warm),
            sample: answers.map(|answers| (script, answers)),
        })
    }

    /// An entry that is over the average limit so far may only be warming up. It plays on until that is known, or a
    /// short run would rank what a long one disqualifies.
    fn play_until_judged(&mut self) -> Result<(), Halt> {
        let Some(limit) = self.contest.conditions.limits.average_limit else { return Ok(()) };
        let is_in_doubt = |cost: Cost| {
            cost.per_call() > limit && cost.seconds < 2.0 * (WARM_UP_SECONDS + JUDGED_AFTER_SECONDS)
        };
        let mut repetition = 0;
        while is_in_doubt(self.cost()) {
            repetition += 1;
            self.play_match(repetition)?;
        }
        Ok(())
    }

    fn play_match(&mut self, repetition: u64) -> Result<(Transcript, Cost), Halt> {
        let format = self.contest.game.format();
        let before = self.cost();
        let job = Job::matches(format, lineup_of(0..format.seats), repetition..repetition + 1);
        let mut transcript = Transcript { job: Some(job), ..Default::default() };
        self.referee.play(Until::Over, &mut transcript)?;
        self.referee.read_meters();
        Ok((transcript, self.cost().since(before)))
    }

    fn cost(&self) -> Cost {
        self.contest.conduct[self.place].meter.read()
    }

    /// Whether its answers depend on the time of day, or on luck that each process draws once.
    fn differs_in_new_workers(&self, findings: &Findings) -> bool {
        let Some((script, answers)) = findings.sample.as_ref().filter(|_| !findings.is_impure) else {
            return false;
        };
        let bytes = self.contest.entries[self.place].file().and_then(|file| file.bytes().ok());
        if !bytes.is_some_and(|bytes| runtimes::may_have_own_luck(&bytes)) {
            return false;
        }
        // Each shift is another second, minute, hour and day, and in turn odd and even.
        let shifts = (1..=NEW_WORKERS).map(|number| number * 90_061);
        shifts
            .take_while(|_| self.cost().seconds + findings.speed.warm_up < NEW_WORKERS_SECONDS)
            .filter_map(|shift| self.contest.new_answers_to(self.place, script, shift))
            .any(|others| others != *answers)
    }
}

/// Plays one job, and keeps a digest of each seat's answers in each game.
#[derive(Default)]
struct Transcript {
    job: Option<Job>,
    answers: BTreeMap<(GameRef, usize), DefaultHasher>,
    has_faults: bool,
}

impl Transcript {
    fn digests(&self) -> Vec<u64> {
        self.answers.values().map(Hasher::finish).collect()
    }
}

impl AnyClient for Transcript {
    fn watches(&self) -> bool {
        true
    }

    fn next_job(&mut self) -> Option<Job> {
        self.job.take()
    }

    fn job_done(&mut self, _job: &Job, _outcomes: Outcomes<'_>, faults: &[Fault]) {
        self.has_faults = !faults.is_empty();
    }

    fn answered(&mut self, game: GameRef, _state: &dyn AnyState, _call: usize, seat: usize, answer: &[u8]) {
        answer.hash(self.answers.entry((game, seat)).or_default());
    }
}
