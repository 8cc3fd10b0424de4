//! Is one strategy better than another, against the same opponents on the same dice?
//!
//! It looks at the difference after ever longer stretches, and stops once the answer is clear.
//! Each look spends a part of the 5% error rate, and the parts add up to no more than that. So the
//! interval holds at whichever look it stops.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

use serde::Serialize;

use super::sampling::{Cast, Difference, Gaps, Matches, Scored};
use crate::engine::{Halt, Stage};
use crate::entries::{Entry, LeftOut, Pool};
use crate::games::Game;
use crate::tournament::{Crew, Culprit, Plan, Progress, RunError, Screening, Trial, Watcher};

const FIRST_LOOK: u64 = 100;
const GROWTH: f64 = 1.5;
/// The most matches whose results are held at once.
const STRETCH: u64 = 1 << 17;

/// A's score, less B's.
#[derive(Default, Serialize)]
pub struct Comparison {
    /// Over all games.
    #[serde(flatten)]
    pub overall: Difference,
    /// The games that each played.
    pub games: u64,
    /// What it comes to.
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

/// Runs `attempt` on the pool's entries, and again without each one that it finds at fault.
/// One of the `candidates` at fault ends it.
pub(super) fn against_field<G: Game, T>(
    plan: &Plan<'_, G>,
    candidates: &[Entry],
    pool: &mut Pool,
    watcher: Watcher<'_>,
    mut attempt: impl FnMut(&[Entry], Watcher<'_>) -> Result<Result<T, Culprit>, RunError>,
) -> Result<Result<(T, Vec<LeftOut>), Culprit>, RunError> {
    pool.remove(|entry| candidates.iter().any(|candidate| candidate.is_same_file(entry)));
    let mut screening = Screening::new(plan.game, plan.conditions, Trial::Play);
    loop {
        let roster = screening.roster(pool, plan.admission, watcher)?;
        if roster.entries.is_empty() {
            return Err(RunError::NoEntries(roster.left_out));
        }
        match attempt(&roster.entries, watcher)? {
            Ok(result) => return Ok(Ok((result, roster.left_out))),
            Err(culprit) if roster.entries.iter().any(|entry| entry.is(&culprit.entry)) => {
                screening.strike(pool, culprit)
            }
            Err(culprit) => return Ok(Err(culprit)),
        }
    }
}

/// The plan's `games` is the most to play, and its `precision` the least difference that matters.
pub fn compare<G: Game>(
    plan: &Plan<'_, G>,
    pair: &[Entry; 2],
    pool: &mut Pool,
    watcher: Watcher<'_>,
) -> Result<Result<Comparison, Culprit>, RunError> {
    let compared =
        against_field(plan, pair, pool, watcher, |field, watcher| attempt(plan, pair, field, watcher))?;
    Ok(compared.map(|(comparison, left_out)| Comparison { left_out, ..comparison }))
}

fn attempt<G: Game>(
    plan: &Plan<'_, G>,
    pair: &[Entry; 2],
    field: &[Entry],
    watcher: Watcher<'_>,
) -> Result<Result<Comparison, Culprit>, RunError> {
    let (format, cancel) = (plan.game.format(), AtomicBool::new(false));
    let casts = pair.each_ref().map(|entry| Cast::new(field, entry));
    let stages = casts.each_ref().map(|cast| Stage::new(plan.game, &cast.entries, plan.conditions, &cancel));
    // Each has workers of its own, the field's too, so that nobody sees the same dice twice.
    let mut crews = stages.each_ref().map(|stage| Crew::one_of(2, stage, plan.jobs, &cancel));
    let size = format.match_size() as u64;
    let most = plan.goal.games.map_or(u64::MAX, |games| games.div_ceil(size));
    let mut sums = Sums::new::<G>(plan);

    let (mut look, mut target, mut latest) = (0, FIRST_LOOK.min(most), None);
    loop {
        let numbers = sums.matches..target.min(sums.matches + STRETCH);
        let matches = Matches::new(format, &casts[0], plan.conditions.seed, numbers.clone());
        let mut scored = Vec::new();
        for (side, crew) in crews.iter_mut().enumerate() {
            let before = (2 * numbers.start + side as u64 * (numbers.end - numbers.start)) * size;
            match crew
                .play(&matches, &mut |games| watcher(Progress::Playing((before + games) / 2, target * size)))
            {
                Ok(parts) => scored.push(Scored::joined(parts)),
                Err(Halt::Verdict(verdict)) => {
                    return Ok(Err(Culprit::new(verdict, &casts[side].entries, format)));
                }
                Err(Halt::Cancelled) => return latest.map(Ok).ok_or(RunError::Interrupted),
                Err(halt) => return Err(halt.into()),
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
                return Ok(Ok(comparison));
            }
            (look, target, latest) = (look + 1, most.min((target as f64 * GROWTH) as u64), Some(comparison));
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
    fn new<G: Game>(plan: &Plan<'_, G>) -> Self {
        let format = plan.game.format();
        let values: Vec<String> =
            format.variants.iter().filter_map(|variant| variant.0.first().cloned()).collect();
        let by_value =
            values.chunk_by(|a, b| a == b).map(|same| (same[0].clone(), Gaps::default())).collect();
        let threshold = plan.goal.precision.unwrap_or(G::INFO.precision) / 100.0;
        Self {
            match_size: format.match_size(),
            threshold,
            values,
            matches: 0,
            wins: [0; 2],
            faults: [0; 2],
            overall: Gaps::default(),
            by_value,
        }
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
        // Over all looks this telescopes to 0.05.
        let error_rate = 0.05 * 12.0 / f64::from((look + 12) * (look + 13));
        let (overall, games, parts) = (
            self.overall.estimate(self.match_size, error_rate),
            self.matches * self.match_size as u64,
            self.by_value.len(),
        );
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
