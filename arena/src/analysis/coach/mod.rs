//! Where a truel strategy throws away survival against a field, and what it should do there. It starts workers.
//!
//! The entry is a black box. Each change is tried by overruling its answers, on the dice of a run without
//! the change. The best are then played on fresh dice, and only those that gain there too are advice.

mod code;
mod search;
mod situation;
mod trial;

use std::ops::Range;

use search::{Effects, promising};
use serde::Serialize;
use situation::{Action, Change};
use trial::{Played, Trial};

use super::compare::against_field;
use super::sampling::{CandidateField, Difference, Gaps, Matches};
pub use crate::compat::analysis::coach::*;
use crate::engine::{Contest, GameId, Halt};
use crate::entries::Entry;
use crate::games::truel::{Aim, Marksmanship, Truel};
use crate::games::{Game, Purpose, Scale};
use crate::tournament::{Candidates, Progress, Referees, RunPlan, Stopped, Watcher};

/// The games of each trial, unless the plan gives a number. A confirmation has twice as many.
const GAMES: u64 = 216_000;
/// A trial's results are all in memory.
const MAX_GAMES: u64 = 5_000_000;
const MOST_FINDINGS: usize = 6;
/// The chance that any advice at all is noise.
const ERROR_RATE: f64 = 0.002;

/// What the coach found.
#[derive(Serialize)]
pub struct Coaching {
    /// The entry's score against this field.
    pub score: f64,
    /// The largest first.
    pub findings: Vec<Finding>,
    /// Its score if it follows all the advice.
    pub best_score: f64,
    /// The 95% interval of what that adds.
    pub best_gain: [f64; 2],
    /// The games of each confirmation.
    pub games: u64,
    /// How many entries it met.
    pub opponents: usize,
    /// As `--seed` takes it.
    pub seed: String,
}

/// One mistake.
#[derive(Serialize)]
pub struct Finding {
    /// Where it happens, and what the entry does there.
    pub situation: String,
    /// What to do there.
    pub advice: String,
    /// The score that this alone would add.
    pub gain: f64,
    /// Its 95% interval.
    pub interval: [f64; 2],
    /// The situation as conditions in code, which must all hold.
    pub test: Vec<String>,
    /// A game that the entry lost, and would have won.
    #[serde(skip)]
    pub example: Option<(GameId, Vec<Entry>)>,
    /// The command that shows that game.
    pub replay: Option<String>,
}

/// The plan's game must be the truel, and its `games` is for each trial.
pub(crate) fn coach_entry(
    plan: &RunPlan<'_>,
    entry: &Entry,
    language: &str,
    class: &mut dyn Candidates,
    watcher: Watcher<'_>,
) -> Result<Coaching, Stopped> {
    let format = plan.game.format();
    let truel =
        &Truel::configure(&format.options, Purpose::Tournament).expect("the plan's game is the truel");
    let games = plan.goal.games.unwrap_or(GAMES).min(MAX_GAMES);
    let matches = games.div_ceil(format.match_size() as u64).max(2);
    let coached = against_field(plan, std::slice::from_ref(entry), class, watcher, |field, _, watcher| {
        let field = &CandidateField::new(field, entry);
        let contest = Contest::new(plan.game, &field.entries, plan.conditions);
        // The changed games have workers of their own, so that no confirmation's dice are seen twice.
        let teams = [(); 2].map(|()| Referees::one_of(2, &contest, plan.jobs));
        let mut coach = Coach { plan, truel, field, teams, watcher, matches, played: 0, language };
        coach.run().map_err(|halt| Stopped::new(halt, &contest))
    });
    coached.map(|(coaching, _)| coaching)
}

struct Coach<'a, 'w> {
    plan: &'a RunPlan<'a>,
    truel: &'a Truel,
    field: &'a CandidateField,
    teams: [Referees<'a>; 2],
    watcher: Watcher<'w>,
    /// How many matches a trial has.
    matches: u64,
    played: u64,
    /// The name of the language that the conditions are to be in.
    language: &'a str,
}

impl Coach<'_, '_> {
    fn run(&mut self) -> Result<Coaching, Halt> {
        let own = self.play(0..self.matches, &[])?;
        let size = self.plan.game.format().match_size();
        let trials = Change::trials()
            .map(|change| Ok(Effects::new(change, &own, &self.play(0..self.matches, &[change])?)));
        let changes = promising(&trials.collect::<Result<Vec<_>, Halt>>()?, MOST_FINDINGS);

        let matches = self.matches;
        let fresh = |look: usize| (1 + 2 * look as u64) * matches..(3 + 2 * look as u64) * matches;
        let mut findings = Vec::new();
        let mut advice = Vec::new();
        for (look, &change) in changes.iter().enumerate() {
            let own = self.play(fresh(look), &[])?;
            let changed = self.play(fresh(look), &[change])?;
            let gaps = gaps(&own, &changed);
            // Only a gain is advice, so the interval's upper end can't err.
            if gaps.estimate(size, Scale::Wins, 2.0 * ERROR_RATE / changes.len() as f64).interval[0] > 0.0 {
                findings.push(self.finding(change, gaps.estimate(size, Scale::Wins, 0.05), &own, &changed));
                advice.push(change);
            }
        }
        findings.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        let own = self.play(fresh(changes.len()), &[])?;
        let games = 2 * matches * size as u64;
        let together = match &findings[..] {
            [] => Difference::default(),
            [only] => Difference { difference: only.gain, interval: only.interval },
            _ => gaps(&own, &self.play(fresh(changes.len()), &advice)?).estimate(size, Scale::Wins, 0.05),
        };
        let score = own.totals().sum::<i64>() as f64 / games as f64;
        Ok(Coaching {
            score,
            findings,
            best_score: score + together.difference,
            best_gain: together.interval,
            games,
            opponents: self.field.entries.len() - 1,
            seed: self.plan.conditions.seed.to_string(),
        })
    }

    fn play(&mut self, numbers: Range<u64>, changes: &[Change]) -> Result<Played, Halt> {
        let format = self.plan.game.format();
        let size = format.match_size() as u64;
        let planned = self.matches * (Change::trials().count() + 1 + 4 * (MOST_FINDINGS + 1)) as u64;
        let before = self.played * size;
        self.played += numbers.end - numbers.start;
        let matches = Matches::new(format, self.field, self.plan.conditions.seed, numbers);
        let mut go_on = |games| (self.watcher)(Progress::Playing(before + games, planned * size));
        if !go_on(0) {
            return Err(Halt::Cancelled);
        }
        let trial = Trial { matches: &matches, candidate: self.field.candidate, changes };
        self.teams[usize::from(!changes.is_empty())].play(&trial, &mut go_on).map(Played::joined)
    }

    fn finding(&self, mut change: Change, gain: Difference, own: &Played, changed: &Played) -> Finding {
        let mut variants = self.truel.variants().iter().map(|(_, bullets)| std::mem::discriminant(bullets));
        let first = variants.next();
        if variants.all(|kind| Some(kind) == first) {
            change.traits[1] = None;
        }
        let has_ties =
            matches!(self.truel.marksmanship(), Marksmanship::Given([a, b, c]) if a == b || b == c || a == c);
        let (words, test): (Vec<_>, _) = change.conditions(has_ties, self.language).into_iter().unzip();
        let share = |aim: &Aim| {
            changed.changed.iter().filter(|game| game.own == *aim).count() as f64
                / changed.changed.len() as f64
        };
        let habits: Vec<&str> = [Aim::Better, Aim::Worse, Aim::Air, Aim::Itself]
            .into_iter()
            .filter(|aim| share(aim) > 0.15)
            .map(|aim| change.words(Action::Aim(aim), has_ties))
            .collect();
        let example =
            changed.changed.iter().find(|game| changed.has_won(game.place) && !own.has_won(game.place));
        Finding {
            situation: capitalised(&format!("{}: you {}", words.join(", "), habits.join(", or "))),
            advice: capitalised(change.words(change.action, has_ties)),
            gain: gain.difference,
            interval: gain.interval,
            test,
            example: example.map(|example| self.teams[0].contest.identify(example.game)),
            replay: None,
        }
    }
}

fn gaps(own: &Played, changed: &Played) -> Gaps {
    let mut gaps = Gaps::default();
    changed.totals().zip(own.totals()).for_each(|(changed, own)| gaps.add(changed - own));
    gaps
}

fn capitalised(text: &str) -> String {
    text[..1].to_uppercase() + &text[1..]
}
