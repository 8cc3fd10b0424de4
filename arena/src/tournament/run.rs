//! A tournament from start to end: screen the entries, play in steps, and start again without
//! whoever is disqualified.

use std::io;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::crew::Crew;
use super::intervals::{Estimate, Scores};
use super::pace::{Goal, Pace};
use super::schedule::{Extent, Schedule};
use super::slices::{Slice, spans};
use super::tally::Tally;
use super::{Results, Screening, Trial};
use crate::engine::{Conditions, GameId, Halt, Stage, Verdict};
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

/// Plays a tournament among the pool's entries.
pub fn run<G: Game>(plan: &Plan<'_, G>, pool: &mut Pool, watcher: Watcher<'_>) -> Result<Run, RunError> {
    let began = Instant::now();
    let mut screening = Screening::new(plan.game, plan.conditions, Trial::Play);
    loop {
        let roster = screening.roster(pool, plan.admission, watcher)?;
        if roster.entries.is_empty() {
            return Err(RunError::NoEntries(roster.left_out));
        }
        match attempt(plan, &roster, watcher)? {
            Ok((results, usage, ending)) => {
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

type Attempt = Result<(Results, Vec<Usage>, Ending), Culprit>;

/// Plays one roster to the end, or until someone must leave it.
fn attempt<G: Game>(plan: &Plan<'_, G>, roster: &Roster, watcher: Watcher<'_>) -> Result<Attempt, RunError> {
    let (format, entries) = (plan.game.format(), roster.entries.len());
    let groups = if plan.separate_authors { roster.groups.clone() } else { (0..entries).collect() };
    let mut schedule = Schedule::new(plan.conditions.seed, format.seats, groups);
    if schedule.lineups_per_pass() == 0 {
        return Err(RunError::TooFewAuthors(format.seats));
    }
    let cancel = AtomicBool::new(false);
    let stage = Stage::new(plan.game, &roster.entries, plan.conditions, &cancel);
    let mut crew = Crew::new(&stage, plan.jobs, &cancel);
    let size = format.match_size() as u64;
    let mut pace = Pace::new(plan.goal, &mut schedule, size, entries as f64 / format.seats as f64);
    let empty = Tally::new(format, entries, G::INFO.endings.len());
    let (mut tally, mut reached, began) = (empty.clone(), Extent::Rounds(0), Instant::now());

    let ending = 'steps: loop {
        let Some(end) = pace.next_step(&mut schedule, reached, began.elapsed()) else {
            break Ending::OutOfTime;
        };
        let (mut step, step_began, planned) =
            (empty.clone(), Instant::now(), schedule.matches(pace.target) * size);
        for span in spans(&schedule, entries, reached, end) {
            let before = (tally.matches + step.matches) * size;
            let mut go_on = |games| watcher(Progress::Playing(before + games, planned));
            let slice = Slice::new(span, &mut schedule, format, &empty);
            match if go_on(0) { crew.play(&slice, &mut go_on) } else { Err(Halt::Cancelled) } {
                Ok(sums) => sums.iter().for_each(|sum| step.add(sum)),
                Err(Halt::Cancelled) => break 'steps Ending::Interrupted,
                Err(Halt::Verdict(verdict)) => {
                    return Ok(Err(Culprit::new(verdict, &roster.entries, format)));
                }
                Err(Halt::System(error)) => return Err(error.into()),
            }
        }
        pace.step_took(step.matches, step_began.elapsed());
        tally.add(&step);
        reached = end;
        if reached == pace.target {
            let scores = Scores::new(&tally, format, schedule.lineups_per_pass());
            if !pace.goes_on(&mut schedule, scores.estimates.iter().map(Estimate::margin).fold(0.0, f64::max))
            {
                break Ending::Complete;
            }
        }
    };
    if tally.matches == 0 {
        return Err(RunError::Interrupted);
    }
    Ok(Ok((Results::new(plan, roster, &schedule, reached, tally), crew.usage(), ending)))
}
