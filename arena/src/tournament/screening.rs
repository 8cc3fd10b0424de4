//! A short trial of each plugin by itself, so that the hopeless ones never make a run start again.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::crew::{in_parallel, worker_budget};
use super::likeness::behaviour;
use super::{Culprit, Progress, RunError, Watcher};
use crate::engine::{Client, Conditions, Fault, GameRef, Halt, Job, Lineup, Referee, Stage};
use crate::entries::{Admission, Entry, Pool, Roster};
use crate::games::{Game, Outcome};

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

/// The trials of one run. Each entry has one, however often the roster is drawn up.
pub struct Screening<'a, G> {
    game: &'a G,
    conditions: &'a Conditions,
    trial: Trial,
    passed: Vec<(Entry, Passed)>,
    /// Who has been struck out.
    pub culprits: Vec<Culprit>,
}

impl<'a, G: Game> Screening<'a, G> {
    /// Nobody has had a trial yet.
    pub fn new(game: &'a G, conditions: &'a Conditions, trial: Trial) -> Self {
        Self { game, conditions, trial, passed: Vec::new(), culprits: Vec::new() }
    }

    /// A roster whose entries have all passed. Those that fail are struck from the pool.
    pub fn roster(
        &mut self,
        pool: &mut Pool,
        admission: &Admission,
        watcher: Watcher<'_>,
    ) -> Result<Roster, RunError> {
        loop {
            let roster = pool.roster(G::INFO, self.game.format().seats, admission);
            let is_new = |entry: &&Entry| !self.passed.iter().any(|(other, _)| other.is(entry));
            let newcomers: Vec<Entry> = roster.entries.iter().filter(is_new).cloned().collect();
            if newcomers.is_empty() {
                return Ok(roster);
            }
            let go_on = &mut |done| watcher(Progress::Screening(done, newcomers.len()));
            let trials = screen(self.game, &newcomers, self.conditions, self.trial, go_on)?;
            for (entry, trial) in newcomers.iter().zip(trials.ok_or(RunError::Interrupted)?) {
                match trial {
                    Screened::Unfit(culprit) => self.strike(pool, *culprit),
                    Screened::Fit(passed) => self.passed.push((entry.clone(), passed)),
                }
            }
        }
    }

    /// Takes a culprit out of the pool.
    pub fn strike(&mut self, pool: &mut Pool, culprit: Culprit) {
        pool.strike(&culprit.entry, culprit.kind, culprit.reason.clone());
        self.culprits.push(culprit);
    }

    /// Whether it answered differently in the same game.
    pub fn is_impure(&self, entry: &Entry) -> bool {
        self.passed.iter().any(|(other, passed)| passed.is_impure && other.is(entry))
    }

    /// A digest of how it played a fixed set of games.
    pub(super) fn behaviour(&self, entry: &Entry) -> Option<String> {
        self.passed.iter().find(|(other, _)| other.is(entry))?.1.behaviour.clone()
    }
}

#[derive(Default)]
struct Passed {
    is_impure: bool,
    behaviour: Option<String>,
}

enum Screened {
    Fit(Passed),
    Unfit(Box<Culprit>),
}

/// Gives each entry its trial. `None` if `go_on` said no.
fn screen<G: Game>(
    game: &G,
    entries: &[Entry],
    conditions: &Conditions,
    trial: Trial,
    go_on: &mut dyn FnMut(usize) -> bool,
) -> io::Result<Option<Vec<Screened>>> {
    let (next, done, cancel) = (AtomicUsize::new(0), AtomicUsize::new(0), AtomicBool::new(false));
    let take_trials = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let trials = indices
            .map_while(|index| Some((index, try_out(game, entries.get(index)?, conditions, trial, &cancel))));
        trials.inspect(|_| _ = done.fetch_add(1, Ordering::Relaxed)).collect::<Vec<_>>()
    };
    let plugins = entries.iter().filter_map(Entry::file).count();
    let threads = THREADS.min(plugins).min(worker_budget(entries.len()) / 8).max(1);
    let trials = in_parallel(std::iter::repeat_n(take_trials, threads), &mut || {
        cancel.fetch_or(!go_on(done.load(Ordering::Relaxed)), Ordering::Relaxed);
    })?;
    trials.into_iter().flatten().collect::<BTreeMap<_, _>>().into_values().collect()
}

fn try_out<G: Game>(
    game: &G,
    entry: &Entry,
    conditions: &Conditions,
    trial: Trial,
    cancel: &AtomicBool,
) -> io::Result<Option<Screened>> {
    if entry.file().is_none() {
        return Ok(Some(Screened::Fit(Passed::default())));
    }
    if cancel.load(Ordering::Relaxed) {
        return Ok(None);
    }
    let format = game.format();
    let mut cast = Entry::sparring_partners(G::INFO, &entry.name, format.seats - 1);
    cast.truncate(format.seats - 1);
    cast.push(entry.clone());
    cast.sort_by(|a, b| a.name.cmp(&b.name));
    let stage = Stage::new(game, &cast, conditions, cancel);
    let mut referee = Referee::new(&stage, format.seats);
    let lineup: Lineup = std::array::from_fn(|seat| if seat < format.seats { seat as u16 } else { 0 });

    let play = |referee: &mut Referee<'_, G>| {
        let mut transcript =
            Transcript { job: Some(Job::matches(format, lineup, 0..1)), ..Default::default() };
        referee.play(&mut transcript).map(|()| transcript)
    };
    let is_pure = (0..cast.len()).try_for_each(|entry| referee.load(entry)).and_then(|()| {
        let Some(first) =
            (trial != Trial::Load).then(|| play(&mut referee)).transpose()?.filter(|first| !first.has_faults)
        else {
            return Ok(true);
        };
        Ok(play(&mut referee)?.digests() == first.digests())
    });
    match is_pure {
        Ok(is_pure) => {
            // An entry that remembers its trial would play the fixed games differently in each run.
            let place = cast.iter().position(|member| member.is(entry)).filter(|_| is_pure);
            let worker = place.and_then(move |place| referee.release(place));
            let is_probed = trial == Trial::Probe && entry.shipped().is_none();
            let behaviour = is_probed.then(|| behaviour(game, entry, worker, conditions, cancel)).flatten();
            Ok(Some(Screened::Fit(Passed { is_impure: !is_pure, behaviour })))
        }
        Err(Halt::Verdict(verdict)) => {
            Ok(Some(Screened::Unfit(Box::new(Culprit::new(verdict, &cast, format)))))
        }
        Err(Halt::Cancelled) => Ok(None),
        Err(Halt::System(error)) => Err(error),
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

impl<G: Game> Client<G> for Transcript {
    fn watches(&self) -> bool {
        true
    }

    fn next_job(&mut self) -> Option<Job> {
        self.job.take()
    }

    fn job_done(&mut self, _job: &Job, _outcomes: &[Outcome], faults: &[Fault]) {
        self.has_faults = !faults.is_empty();
    }

    fn answered(&mut self, game: GameRef, _state: &G::State, call: usize, seat: usize, answer: &[u8]) {
        if G::INFO.is_answered(call) {
            answer.hash(self.answers.entry((game, seat)).or_default());
        }
    }
}
