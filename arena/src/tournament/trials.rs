//! Tries each plugin by itself, in workers of its own, so that a hopeless one never makes a run start again.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::likeness::behaviour;
use super::referees::{in_parallel, worker_budget};
use super::{Candidates, Culprit, Progress, RunError, Stopped, Watcher};
use crate::engine::{
    AnyClient, AnyGame, AnyReferee, AnyState, Conditions, Contest, Fault, GameRef, Halt, Job, Until,
    lineup_of,
};
use crate::entries::{Entrants, Entry, insert_by_name};
use crate::games::Outcome;
use crate::linux::ulimit;

/// Trials mostly wait for the plugins that hang, so many run at once.
const THREADS: usize = 32;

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

/// The trials of one run. Each entry has one, however often the entrants are picked again.
pub(crate) struct Trials<'a> {
    game: &'a dyn AnyGame,
    conditions: &'a Conditions,
    trial: Trial,
    passed: Vec<Passed>,
    /// Who has been struck out.
    pub culprits: Vec<Culprit>,
}

struct Passed {
    entry: Entry,
    is_impure: bool,
    behaviour: Option<String>,
}

impl<'a> Trials<'a> {
    pub fn new(game: &'a dyn AnyGame, conditions: &'a Conditions, trial: Trial) -> Self {
        Self { game, conditions, trial, passed: Vec::new(), culprits: Vec::new() }
    }

    /// Picks entrants who have all passed. Those that fail are struck from the candidates.
    pub fn entrants(
        &mut self,
        candidates: &mut dyn Candidates,
        watcher: Watcher<'_>,
    ) -> Result<Entrants, RunError> {
        loop {
            let entrants = candidates.entrants(self.game.info(), self.game.format().seats);
            if let Some(out) = entrants.left_out.iter().find(|out| out.is_the_machines_doing()) {
                return Err(ulimit::trouble(format!("can't read {}, since {}", out.file, out.reason)).into());
            }
            let untried: Vec<&Entry> =
                entrants.entries.iter().filter(|entry| self.find(entry).is_none()).collect();
            if untried.is_empty() {
                return Ok(entrants);
            }
            for outcome in self.try_all(&untried, watcher)? {
                match outcome {
                    Ok(passed) => self.passed.push(passed),
                    Err(Stopped::By(culprit)) => self.strike(candidates, *culprit),
                    Err(Stopped::Error(error)) => return Err(error),
                }
            }
        }
    }

    /// The same, where it is an error if nobody can play.
    pub fn nonempty_entrants(
        &mut self,
        candidates: &mut dyn Candidates,
        watcher: Watcher<'_>,
    ) -> Result<Entrants, RunError> {
        let entrants = self.entrants(candidates, watcher)?;
        if entrants.entries.is_empty() { Err(RunError::NoEntries(entrants.left_out)) } else { Ok(entrants) }
    }

    pub fn strike(&mut self, candidates: &mut dyn Candidates, culprit: Culprit) {
        candidates.strike(&culprit.entry, culprit.kind, culprit.reason.clone());
        self.culprits.push(culprit);
    }

    /// Whether it answered differently in the same game.
    pub fn is_impure(&self, entry: &Entry) -> bool {
        self.find(entry).is_some_and(|passed| passed.is_impure)
    }

    /// A digest of how it played a fixed set of games.
    pub(super) fn behaviour(&self, entry: &Entry) -> Option<String> {
        self.find(entry)?.behaviour.clone()
    }

    fn find(&self, entry: &Entry) -> Option<&Passed> {
        self.passed.iter().find(|passed| passed.entry.is(entry))
    }

    /// Gives each entry its trial, on many threads. The outcomes are in the entries' order.
    fn try_all(
        &self,
        entries: &[&Entry],
        watcher: Watcher<'_>,
    ) -> Result<Vec<Result<Passed, Stopped>>, RunError> {
        let next = AtomicUsize::new(0);
        let done = AtomicUsize::new(0);
        let cancel = AtomicBool::new(false);
        let take_trials = || {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let trials = indices.map_while(|index| Some((index, self.try_one(entries.get(index)?, &cancel))));
            trials.inspect(|_| _ = done.fetch_add(1, Ordering::Relaxed)).collect::<Vec<_>>()
        };
        let plugins = entries.iter().filter_map(|entry| entry.file()).count();
        let threads = THREADS.min(plugins).min(worker_budget(entries.len()) / 8).max(1);
        let outcomes = in_parallel(std::iter::repeat_n(take_trials, threads), &mut || {
            let progress = Progress::Screening(done.load(Ordering::Relaxed), entries.len());
            cancel.fetch_or(!watcher(progress), Ordering::Relaxed);
        })?;
        Ok(outcomes.into_iter().flatten().collect::<BTreeMap<_, _>>().into_values().collect())
    }

    fn try_one(&self, entry: &Entry, cancel: &AtomicBool) -> Result<Passed, Stopped> {
        let mut passed = Passed { entry: entry.clone(), is_impure: false, behaviour: None };
        if entry.file().is_none() {
            return Ok(passed);
        }
        if cancel.load(Ordering::Relaxed) {
            return Err(RunError::Interrupted.into());
        }
        let seats = self.game.format().seats;
        let mut players = Entry::sparring_partners(self.game.info(), &entry.name, seats - 1);
        players.truncate(seats - 1);
        let place = insert_by_name(&mut players, entry.clone());
        let contest = Contest::new(self.game, &players, self.conditions).cancelled_by(cancel);
        let mut referee = contest.referee(seats);
        passed.is_impure =
            self.plays_differently(&mut *referee).map_err(|halt| Stopped::new(halt, &contest))?;
        // An entry that remembers its trial would play the fixed games differently in each run, so it gets a new worker.
        let worker = referee.release(place).filter(|_| !passed.is_impure);
        if self.trial == Trial::Probe && entry.shipped().is_none() {
            passed.behaviour = behaviour(self.game, entry, worker, self.conditions, cancel);
        }
        Ok(passed)
    }

    /// Loads the players, and says whether their answers differ when they play one match twice.
    fn plays_differently(&self, referee: &mut dyn AnyReferee) -> Result<bool, Halt> {
        let format = self.game.format();
        (0..format.seats).try_for_each(|entry| referee.load(entry))?;
        if self.trial == Trial::Load {
            return Ok(false);
        }
        let mut play = || {
            let job = Job::matches(format, lineup_of(0..format.seats), 0..1);
            let mut transcript = Transcript { job: Some(job), ..Default::default() };
            referee.play(Until::Over, &mut transcript).map(|()| transcript)
        };
        let first = play()?;
        Ok(!first.has_faults && play()?.digests() != first.digests())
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

    fn job_done(&mut self, _job: &Job, _outcomes: &[Outcome], faults: &[Fault]) {
        self.has_faults = !faults.is_empty();
    }

    fn answered(&mut self, game: GameRef, _state: &dyn AnyState, _call: usize, seat: usize, answer: &[u8]) {
        answer.hash(self.answers.entry((game, seat)).or_default());
    }
}
