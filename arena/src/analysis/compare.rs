//! Is one strategy better than another, against the same opponents on the same dice? It starts workers.
//!
//! It looks at the difference at ever longer intervals, and stops once the answer is clear.
//! Each look spends a part of the 5% error rate, and the parts add up to no more than that. So the
//! interval holds at whichever look it stops.

use std::collections::BTreeMap;

use serde::Serialize;

use super::sampling::{CandidateField, Difference, Gaps, Matches, Scored};
pub use crate::compat::analysis::compare::*;
use crate::engine::{Contest, Halt};
use crate::entries::{Entry, LeftOut};
use crate::tournament::{Candidates, Progress, Referees, RunPlan, Stopped, Trial, Trials, Watcher};

/// The first look is after this many matches, and each later one after `GROWTH` times as many as the last.
const FIRST_LOOK: u64 = 100;
const GROWTH: f64 = 1.5;
/// The most matches whose results are held at once.
const MOST_HELD: u64 = 1 << 17;

/// A's score, less B's.
#[derive(Default, Serialize)]
pub struct Comparison {
    /// Over all games.
    #[serde(flatten)]
    pub overall: Difference,
    /// The games that each played.
    pub games: u64,
    pub verdict: Verdict,
    /// The least difference that matters, as a share.
    pub threshold: f64,
    /// A's score, and B's.
    pub scores: [f64; 2],
    /// The games that each forfeited.
    pub faults: [u64; 2],
    /// For each value of the game's first facet.
    pub by_variant: BTreeMap<String, Difference>,
    /// How many entries they met.
    pub opponents: usize,
    /// As `--seed` takes it.
    pub seed: String,
    /// The field's files that didn't play.
    pub left_out: Vec<LeftOut>,
}

/// What a comparison comes to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// A is better.
    Better,
    /// B is better.
    Worse,
    /// Any difference is below the threshold.
    NoDifference,
    /// It was stopped too soon to say.
    #[default]
    Undecided,
}

/// Runs `attempt` on the class's entries, and again without each one that it finds at fault. It stops if one of
/// `own` is at fault. It also returns the files that were left out.
pub(super) fn against_field<T>(
    plan: &RunPlan<'_>,
    own: &[Entry],
    class: &mut dyn Candidates,
    watcher: Watcher<'_>,
    mut attempt: impl FnMut(&[Entry], Watcher<'_>) -> Result<T, Stopped>,
) -> Result<(T, Vec<LeftOut>), Stopped> {
    class.remove(&|entry| own.iter().any(|own| own.is_same_file(entry)));
    let mut trials = Trials::new(plan.game, plan.conditions, Trial::Play);
    loop {
        let entrants = trials.nonempty_entrants(class, watcher)?;
        match attempt(&entrants.entries, watcher) {
            Err(Stopped::By(culprit)) if entrants.entries.iter().any(|entry| entry.is(&culprit.entry)) => {
                trials.strike(class, *culprit)
            }
            outcome => return Ok((outcome?, entrants.left_out)),
        }
    }
}

/// The plan's `games` is the most to play, and its `precision` the least difference that matters.
pub(crate) fn compare_entries(
    plan: &RunPlan<'_>,
    pair: &[Entry; 2],
    class: &mut dyn Candidates,
    watcher: Watcher<'_>,
) -> Result<Comparison, Stopped> {
    let (comparison, left_out) =
        against_field(plan, pair, class, watcher, |field, watcher| attempt(plan, pair, field, watcher))?;
    Ok(Comparison { left_out, ..comparison })
}

fn attempt(
    plan: &RunPlan<'_>,
    pair: &[Entry; 2],
    field: &[Entry],
    watcher: Watcher<'_>,
) -> Result<Comparison, Stopped> {
    let format = plan.game.format();
    let fields = pair.each_ref().map(|entry| CandidateField::new(field, entry));
    let contests = fields.each_ref().map(|field| Contest::new(plan.game, &field.entries, plan.conditions));
    // Each side has workers of its own, for the opponents too, so that nobody sees the same dice twice.
    let mut teams = contests.each_ref().map(|contest| Referees::one_of(2, contest, plan.jobs));
    let size = format.match_size() as u64;
    let most = plan.goal.games.map_or(u64::MAX, |games| games.div_ceil(size));
    let mut sums = Sums::new(plan);

    let mut look = 0;
    let mut target = FIRST_LOOK.min(most);
    let mut latest = None;
    loop {
        let numbers = sums.matches..target.min(sums.matches + MOST_HELD);
        let matches = Matches::new(format, &fields[0], plan.conditions.seed, numbers.clone());
        let mut scored = Vec::new();
        for (side, referees) in teams.iter_mut().enumerate() {
            let before = (2 * numbers.start + side as u64 * (numbers.end - numbers.start)) * size;
            let mut go_on = |games| watcher(Progress::Playing((before + games) / 2, target * size));
            match referees.play(&matches, &mut go_on) {
                Ok(parts) => scored.push(Scored::joined(parts)),
                Err(halt @ Halt::Cancelled) => return latest.ok_or(Stopped::Error(halt.into())),
                Err(halt) => return Err(Stopped::new(halt, referees.contest)),
            }
        }
        sums.add(&scored[0], &scored[1]);
        if sums.matches == target {
            let comparison = Comparison {
                opponents: field.len(),
                seed: plan.conditions.seed.to_string(),
                ..sums.look(look)
            };
            if is_settled(&comparison)
                || target == most
                || !watcher(Progress::Playing(target * size, target * size))
            {
                return Ok(comparison);
            }
            look += 1;
            target = most.min((target as f64 * GROWTH) as u64);
            latest = Some(comparison);
        }
    }
}

/// A difference is settled once its size is known too.
fn is_settled(comparison: &Comparison) -> bool {
    let overall = comparison.overall;
    match comparison.verdict {
        Verdict::Better | Verdict::Worse => {
            overall.margin() <= (overall.difference.abs() / 3.0).max(comparison.threshold / 2.0)
        }
        Verdict::NoDifference => true,
        Verdict::Undecided => false,
    }
}

#[derive(Default)]
struct Sums {
    match_size: usize,
    threshold: f64,
    /// Each variant's value of the first facet.
    values: Vec<String>,
    matches: u64,
    wins: [u64; 2],
    faults: [u64; 2],
    overall: Gaps,
    by_value: Vec<(String, Gaps)>,
}

impl Sums {
    fn new(plan: &RunPlan<'_>) -> Self {
        let format = plan.game.format();
        let values: Vec<String> =
            format.variants.iter().filter_map(|variant| variant.0.first().cloned()).collect();
        let by_value =
            values.chunk_by(|a, b| a == b).map(|same| (same[0].clone(), Gaps::default())).collect();
        let threshold = plan.goal.precision.unwrap_or(plan.game.info().precision) / 100.0;
        Self { match_size: format.match_size(), threshold, values, by_value, ..Default::default() }
    }

    fn add(&mut self, first: &Scored, second: &Scored) {
        for ((_, ours), (_, theirs)) in first.wins.iter().zip(&second.wins) {
            let gaps = || ours.iter().zip(theirs).map(|(&ours, &theirs)| i64::from(ours) - i64::from(theirs));
            self.overall.add(gaps().sum());
            for (value, sums) in &mut self.by_value {
                sums.add(gaps().zip(&self.values).filter(|&(_, own)| own == value).map(|(gap, _)| gap).sum());
            }
        }
        self.matches += first.wins.len() as u64;
        for (side, scored) in [first, second].into_iter().enumerate() {
            self.wins[side] +=
                scored.wins.iter().flat_map(|(_, wins)| wins).map(|&wins| u64::from(wins)).sum::<u64>();
            self.faults[side] += scored.faults;
        }
    }

    fn look(&self, look: u32) -> Comparison {
        // Over all looks, these add up to 0.05.
        let error_rate = 0.05 * 12.0 / f64::from((look + 12) * (look + 13));
        let overall = self.overall.estimate(self.match_size, error_rate);
        let games = self.matches * self.match_size as u64;
        let parts = self.by_value.len();
        let verdict = match overall.interval {
            [low, high] if -self.threshold < low && high < self.threshold => Verdict::NoDifference,
            [low, _] if low > 0.0 => Verdict::Better,
            [_, high] if high < 0.0 => Verdict::Worse,
            _ => Verdict::Undecided,
        };
        let by_variant = self.by_value.iter().map(|(value, gaps)| {
            (value.clone(), gaps.estimate(self.match_size / parts, error_rate / parts as f64))
        });
        let scores = self.wins.map(|wins| wins as f64 / games as f64);
        Comparison {
            overall,
            games,
            verdict,
            threshold: self.threshold,
            scores,
            faults: self.faults,
            by_variant: by_variant.collect(),
            ..Default::default()
        }
    }
}
