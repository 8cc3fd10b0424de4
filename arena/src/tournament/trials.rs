//! Tries each plugin by itself, so that a hopeless one never makes a run start again. It runs threads, and reads
//! the clock.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::budget::process_budget;
use super::likeness::TrialState;
use super::referees::in_parallel;
use super::slowness::{LONGEST_TRIAL, Speed, seconds_left};
use super::trial::Findings;
use super::{
    Candidates, Culprit, Notice, Progress, RunError, RunPlan, Shares, SlowEntry, Stopped, Trial, Watcher,
};
use crate::engine::{AnyGame, Conditions, Window};
use crate::entries::{Entrants, Entry, LeftOutKind, NOT_MEASURED};
use crate::linux::ulimit;

/// Trials mostly wait for the plugins that hang, so many run at once.
const THREADS: usize = 32;
/// In a teacher's own game, each of them needs a worker for the rules too.
const THREADS_WITH_RULES: usize = 8;
/// A run of fixed length names an entry whose trial has taken this long.
const NAMED_AFTER_SECONDS: f64 = 2.5;
/// A look pays for as much of its longest trial as is beyond this.
const FREE_TRIAL_SECONDS: f64 = 0.5;

/// The trials of one run. Each entry has one, however often the entrants are picked again.
pub(crate) struct Trials<'a> {
    game: &'a dyn AnyGame,
    conditions: &'a Conditions,
    trial: Trial,
    /// The run that waits for them, if it minds how long they take.
    plan: Option<&'a RunPlan<'a>>,
    passed: Vec<(Entry, Findings)>,
    /// The most seconds that one entry has taken, unless it was disqualified.
    longest: f64,
    /// Who has been struck out.
    pub culprits: Vec<Culprit>,
    /// Who is too slow for a look. They are struck out too, through no fault of theirs.
    pub unmeasured: Vec<Entry>,
}

/// A trial that may be under way.
#[derive(Default)]
struct Underway {
    state: TrialState,
    is_over: AtomicBool,
    /// Whether it has been cut short or named, for the time that it takes.
    is_overdue: AtomicBool,
}

enum Verdict {
    Passed(Findings),
    Unmeasured,
    Stopped(Stopped),
}

impl<'a> Trials<'a> {
    pub fn new(game: &'a dyn AnyGame, conditions: &'a Conditions, trial: Trial) -> Self {
        let (passed, culprits, unmeasured) = Default::default();
        Self { game, conditions, trial, plan: None, passed, longest: 0.0, culprits, unmeasured }
    }

    /// A look cuts a long trial short, and any other run names it.
    pub fn for_run(plan: &'a RunPlan<'a>, trial: Trial) -> Self {
        Self { plan: Some(plan), ..Self::new(plan.game, plan.conditions, trial) }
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
                return Err(ulimit::trouble(out.as_trouble()).into());
            }
            let untried: Vec<&Entry> =
                entrants.entries.iter().filter(|entry| self.findings(entry).is_none()).collect();
            if untried.is_empty() {
                return Ok(entrants);
            }
            for (&entry, (verdict, seconds)) in untried.iter().zip(self.try_all(&untried, watcher)?) {
                match verdict {
                    Verdict::Passed(findings) => self.passed.push((entry.clone(), findings)),
                    Verdict::Unmeasured => self.leave_unmeasured(candidates, entry),
                    Verdict::Stopped(Stopped::By(culprit)) => {
                        self.strike(candidates, *culprit);
                        continue;
                    }
                    Verdict::Stopped(Stopped::Error(error)) => return Err(error),
                }
                self.longest = self.longest.max(seconds);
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

    pub(super) fn leave_unmeasured(&mut self, candidates: &mut dyn Candidates, entry: &Entry) {
        candidates.strike(entry, LeftOutKind::Excluded, NOT_MEASURED.to_owned());
        self.unmeasured.push(entry.clone());
    }

    /// Whether it answered differently in the same game.
    pub fn is_impure(&self, entry: &Entry) -> bool {
        self.findings(entry).is_some_and(|findings| findings.is_impure)
    }

    /// An entry that had no trial has a speed of zero.
    pub fn speeds(&self, entries: &[Entry]) -> Vec<Speed> {
        entries
            .iter()
            .map(|entry| self.findings(entry).map(|found| found.speed).unwrap_or_default())
            .collect()
    }

    pub(super) fn windows(&self, entries: &[Entry]) -> Vec<Window> {
        entries
            .iter()
            .map(|entry| self.findings(entry).map(|found| found.window).unwrap_or_default())
            .collect()
    }

    /// What a long trial leaves of a look's time, which is at least half.
    pub fn time_left(&self, patience: Duration) -> Duration {
        let spent = Duration::from_secs_f64((self.longest - FREE_TRIAL_SECONDS).max(0.0));
        patience.saturating_sub(spent).max(patience / 2)
    }

    pub(super) fn findings(&self, entry: &Entry) -> Option<&Findings> {
        self.passed.iter().find(|(passed, _)| passed.is(entry)).map(|(_, findings)| findings)
    }

    /// Gives each entry its trial, on many threads. Each verdict comes with the seconds that the entry took.
    fn try_all(&self, entries: &[&Entry], watcher: Watcher<'_>) -> Result<Vec<(Verdict, f64)>, RunError> {
        let began = Instant::now();
        let all: Vec<Underway> = entries.iter().map(|_| Underway::default()).collect();
        let next = AtomicUsize::new(0);
        let take_trials = || {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let trials =
                indices.map_while(|index| Some((index, self.try_one(entries.get(index)?, &all[index]))));
            trials.collect::<Vec<_>>()
        };
        let plugins = entries.iter().filter_map(|entry| entry.file()).count();
        let threads = self
            .game
            .custom()
            .map_or(THREADS, |_| THREADS_WITH_RULES)
            .min(plugins)
            .min(process_budget(entries.len()) / 8)
            .max(1);
        let verdicts = in_parallel(std::iter::repeat_n(take_trials, threads), &mut || {
            let open =
                || entries.iter().zip(&all).filter(|(_, trial)| !trial.is_over.load(Ordering::Relaxed));
            if !watcher(Progress::Screening(entries.len() - open().count(), entries.len())) {
                all.iter().for_each(|trial| trial.state.cancel.store(true, Ordering::Relaxed));
            }
            open().for_each(|(entry, trial)| self.mind_the_time(entry, trial, began, entries.len()));
        })?;
        let verdicts = verdicts.into_iter().flatten().collect::<BTreeMap<_, _>>().into_values();
        Ok(verdicts.zip(all.iter().map(|trial| trial.state.conduct.meter.read().seconds)).collect())
    }

    fn try_one(&self, entry: &Entry, trial: &Underway) -> Verdict {
        let is_cancelled = || trial.state.cancel.load(Ordering::Relaxed);
        let outcome = match entry.file() {
            None => Ok(Findings::default()),
            Some(_) if is_cancelled() => Err(RunError::Interrupted.into()),
            Some(_) => self.trial.give(self.game, self.conditions, entry, &trial.state),
        };
        trial.is_over.store(true, Ordering::Relaxed);
        match outcome {
            Err(culprit @ Stopped::By(_)) => Verdict::Stopped(culprit),
            _ if is_cancelled() && trial.is_overdue.load(Ordering::SeqCst) && self.is_for_a_look() => {
                Verdict::Unmeasured
            }
            outcome => outcome.map_or_else(Verdict::Stopped, Verdict::Passed),
        }
    }

    fn is_for_a_look(&self) -> bool {
        self.plan.is_some_and(|plan| matches!(plan.shares, Shares::ByTime { .. }))
    }

    /// Cuts a trial short or names it, if it takes long. One that crashes will soon end by itself.
    fn mind_the_time(&self, entry: &Entry, trial: &Underway, began: Instant, entries: usize) {
        let conduct = &trial.state.conduct;
        let Some(plan) = self.plan.filter(|_| !conduct.has_crashed()) else { return };
        let cost = conduct.meter.read();
        let average_limit = plan.conditions.limits.average_limit;
        if let Shares::ByTime { favourite } = plan.shares {
            let needs_all = average_limit.is_some() || favourite.is_some_and(|own| own.is(entry));
            let patience = plan.goal.patience.filter(|_| !needs_all);
            let allowance =
                patience.map_or(LONGEST_TRIAL, |patience| LONGEST_TRIAL.min(patience.as_secs_f64() / 1.5));
            // Many slow trials share the cores, and would together take far longer than one.
            let is_one_of_many = cost.seconds > allowance / 8.0
                && average_limit.is_none()
                && began.elapsed().as_secs_f64() > 2.0 * allowance;
            if cost.seconds > allowance || is_one_of_many {
                trial.is_overdue.store(true, Ordering::SeqCst);
                trial.state.cancel.store(true, Ordering::SeqCst);
            }
        } else if cost.seconds > NAMED_AFTER_SECONDS
            && average_limit.is_none_or(|limit| cost.per_call() <= limit)
            && !trial.is_overdue.swap(true, Ordering::SeqCst)
        {
            let games = plan.goal.least_games(entries, plan.game.format());
            let slow = [SlowEntry { name: entry.name.clone(), cost }];
            (plan.notify)(Notice::HoldingUp(&slow, seconds_left(&slow, plan, games, entries)));
        }
    }
}
