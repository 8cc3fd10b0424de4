//! A tournament from start to end: screen the entries, play in steps, and start again without
//! whoever is disqualified.

use std::io;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::attempt::Attempt;
use super::checkpoint::{Checkpoint, Keeper, Struck};
use super::pace::{Goal, Pace};
use super::schedule::Extent;
use super::{Results, Screening, Shard, Trial, likeness};
use crate::engine::{Conditions, GameId, Halt, Verdict};
use crate::entries::{Admission, Entry, LeftOut, LeftOutKind, Pool, Roster};
use crate::games::{Format, Game};
use crate::text::plain;
use crate::worker::Usage;

/// What to play.
pub struct Plan<'a, G> {
    /// The game.
    pub game: &'a G,
    /// How its games are played.
    pub conditions: &'a Conditions,
    /// Who may enter.
    pub admission: &'a Admission,
    /// Whether an author's entries are kept apart.
    pub separate_authors: bool,
    /// How long to go on.
    pub goal: Goal,
    /// Referee threads.
    pub jobs: usize,
    /// The part to play, of a run whose goal is a number of games.
    pub shard: Option<Shard>,
}

/// How far a run has got.
#[derive(Clone, Copy, Debug)]
pub enum Progress {
    /// This many of so many entries have had their trial.
    Screening(usize, usize),
    /// This many of about so many games are played.
    Playing(u64, u64),
}

/// Is told how far a run has got, and returns whether it should go on.
pub type Watcher<'a> = &'a mut dyn FnMut(Progress) -> bool;

/// Why a run stopped where it did.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// It met its goal.
    #[default]
    Complete,
    /// It was a quick look, and its time was up.
    OutOfTime,
    /// Its watcher stopped it.
    Interrupted,
}

/// An entry that failed to load or was disqualified.
#[derive(Clone, Debug)]
pub struct Culprit {
    /// Who.
    pub entry: Entry,
    /// Which of the two.
    pub kind: LeftOutKind,
    /// Why.
    pub reason: String,
    /// A game that shows it, and its players in seat order.
    pub game: Option<(GameId, Vec<Entry>)>,
}

impl Culprit {
    pub(crate) fn new(verdict: Verdict, entries: &[Entry], format: &Format) -> Self {
        let game = verdict.game.map(|game| game.id(format)).map(|id| {
            let players = id.entries.iter().map(|&entry| entries[entry].clone()).collect();
            (id, players)
        });
        Self { entry: entries[verdict.entry].clone(), kind: verdict.kind, reason: verdict.reason, game }
    }
}

/// A finished run: its results, and what may differ the next time.
pub struct Run {
    /// What follows from the seed, the settings and the entries.
    pub results: Results,
    /// In the order of their names.
    pub entries: Vec<Entry>,
    /// By entry.
    pub usage: Vec<Usage>,
    /// The names of the entries that answer differently in the same game.
    pub impure: Vec<String>,
    /// Who was struck out on the way.
    pub culprits: Vec<Culprit>,
    /// Why it stopped.
    pub ending: Ending,
    /// How long it took.
    pub time: Duration,
}

/// Why a run has no results.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    /// Nobody is left to play, and these files are why.
    #[error("no entry can play")]
    NoEntries(Vec<LeftOut>),
    /// No lineup is allowed.
    #[error("--separate-authors needs entries by at least {0} authors; leave it out, or add --sparring")]
    TooFewAuthors(usize),
    /// The watcher stopped it too soon.
    #[error("interrupted before the first round was over, so there are no standings")]
    Interrupted,
    /// It isn't the run that the checkpoint is of, and this is what differs.
    #[error(
        "can't resume, since {0}; give only --out and --resume to finish with the kept files and settings, or leave out --resume to start again"
    )]
    Changed(String),
    /// Its progress can't be saved.
    #[error("{0}")]
    Unsaved(String),
    /// The machine refused a worker or a thread.
    #[error("couldn't start a worker ({}); try --jobs 1, or raise ulimit -u and ulimit -n", plain(.0))]
    System(#[from] io::Error),
}

/// For a halt that names no entry. One that does has a [`Culprit`].
impl From<Halt> for RunError {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::System(error) => Self::System(error),
            Halt::Cancelled | Halt::Verdict(_) => Self::Interrupted,
        }
    }
}

/// Who would play, and under which settings. It loads the entries, and plays no game.
pub fn snapshot<G: Game>(plan: &Plan<'_, G>, pool: &mut Pool, watcher: Watcher<'_>) -> Result<Run, RunError> {
    let mut screening = Screening::new(plan.game, plan.conditions, Trial::Load);
    let roster = nonempty(screening.roster(pool, plan.admission, watcher)?)?;
    let results = Results::unplayed(plan, &roster, vec![None; roster.entries.len()]);
    let usage = vec![Usage::default(); roster.entries.len()];
    Ok(Run {
        results,
        entries: roster.entries,
        usage,
        impure: Vec::new(),
        culprits: screening.culprits,
        ending: Ending::Complete,
        time: Duration::ZERO,
    })
}

fn nonempty(roster: Roster) -> Result<Roster, RunError> {
    if roster.entries.is_empty() { Err(RunError::NoEntries(roster.left_out)) } else { Ok(roster) }
}

/// Plays a tournament among the pool's entries.
pub fn run<G: Game>(
    plan: &Plan<'_, G>,
    pool: &mut Pool,
    watcher: Watcher<'_>,
    keeper: &mut dyn Keeper,
) -> Result<Run, RunError> {
    let (began, format, mut resumed) = (Instant::now(), plan.game.format(), keeper.resumed());

    let struck_earlier = resumed.as_ref().map_or(Vec::new(), |checkpoint| checkpoint.struck.clone());
    struck_earlier.iter().for_each(|struck| _ = struck.strike(pool));
    let mut screening = Screening::new(plan.game, plan.conditions, Trial::Probe);
    loop {
        let roster = nonempty(screening.roster(pool, plan.admission, watcher)?)?;
        let results = set_up(plan, &roster, &screening);
        let mut schedule = results.schedule(format.seats).expect("a roster fills the table");
        if schedule.lineups_per_pass() == 0 {
            return Err(RunError::TooFewAuthors(format.seats));
        }
        let pace = Pace::new(
            plan.goal,
            &mut schedule,
            format.match_size() as u64,
            roster.entries.len() as f64 / format.seats as f64,
        );
        let struck = screening.culprits.iter().map(|Culprit { entry, kind, reason, .. }| Struck {
            out: LeftOut { file: entry.label().to_owned(), reason: reason.clone(), kind: *kind },
            sha256: entry.file().map(|file| file.hash.clone()),
        });
        let struck = struck_earlier.iter().cloned().chain(struck).collect();
        let mut at = Checkpoint {
            results,
            goal: plan.goal,
            struck,
            reached: Extent::Rounds(0),
            target: pace.target,
            step: None,
            is_complete: false,
        };
        if let Some(earlier) = resumed.take() {
            earlier
                .obstacle(&at, format, schedule.rounds_per_pass())
                .map_or(Ok(()), |change| Err(RunError::Changed(change)))?;
            at = earlier;
        }
        let mut attempt = Attempt { plan, entries: &roster.entries, schedule, pace, at, keeper };
        match attempt.play(watcher)? {
            Ok((usage, ending)) => {
                let results = attempt.at.results.scored(G::INFO, format);
                let impure = roster.entries.iter().filter(|entry| screening.is_impure(entry));
                let (impure, time) = (impure.map(|entry| entry.name.clone()).collect(), began.elapsed());
                return Ok(Run {
                    results,
                    entries: roster.entries,
                    usage,
                    impure,
                    culprits: screening.culprits,
                    ending,
                    time,
                });
            }
            Err(culprit) => screening.strike(pool, culprit),
        }
    }
}

fn set_up<G: Game>(plan: &Plan<'_, G>, roster: &Roster, screening: &Screening<'_, G>) -> Results {
    let mut results = Results::unplayed(
        plan,
        roster,
        roster.entries.iter().map(|entry| screening.behaviour(entry)).collect(),
    );
    if results.entries.iter().any(|entry| entry.behaviour.is_some()) {
        let behaviour = |builtin| {
            likeness::behaviour(
                plan.game,
                &Entry::builtin(builtin),
                None,
                plan.conditions,
                &AtomicBool::new(false),
            )
        };
        let shipped: Vec<_> =
            G::INFO.every_builtin().map(|builtin| (builtin.name, behaviour(builtin))).collect();
        results.alike = likeness::alike(&results.entries, &shipped);
    }
    results
}
