//! What a comparison has found, from the sums of its matches. It is pure.

use std::collections::BTreeMap;

use serde::Serialize;

use super::sampling::{Difference, Gaps, Scored};
use crate::entries::LeftOut;
use crate::games::Scale;
use crate::tournament::RunPlan;

/// A's score, less B's.
#[derive(Default, Serialize)]
pub struct Comparison {
    /// Over all games.
    #[serde(flatten)]
    pub overall: Difference,
    /// The games that each played.
    pub games: u64,
    pub verdict: Verdict,
    /// The least difference that matters, in the unit of the scores.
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

impl Verdict {
    fn of(overall: Difference, threshold: f64) -> Self {
        match overall.interval {
            [low, high] if -threshold < low && high < threshold => Self::NoDifference,
            [low, _] if low > 0.0 => Self::Better,
            [_, high] if high < 0.0 => Self::Worse,
            _ => Self::Undecided,
        }
    }
}

impl Comparison {
    /// A difference is settled once its size is known too.
    pub(super) fn is_settled(&self) -> bool {
        match self.verdict {
            Verdict::Better | Verdict::Worse => {
                self.overall.margin() <= (self.overall.difference.abs() / 3.0).max(self.threshold / 2.0)
            }
            Verdict::NoDifference => true,
            Verdict::Undecided => false,
        }
    }

    /// Adds the games against slow opponents, which are this share of all lineups.
    pub(super) fn blend(self, slow: Self, weight: f64) -> Self {
        let overall = self.overall.blend(slow.overall, weight);
        let variants = self.by_variant.into_iter().zip(slow.by_variant.into_values());
        Self {
            overall,
            games: self.games + slow.games,
            verdict: Verdict::of(overall, self.threshold),
            scores: [0, 1].map(|side| self.scores[side] + weight * (slow.scores[side] - self.scores[side])),
            faults: [0, 1].map(|side| self.faults[side] + slow.faults[side]),
            by_variant: variants.map(|((value, quick), slow)| (value, quick.blend(slow, weight))).collect(),
            ..self
        }
    }
}

#[derive(Default)]
pub(super) struct Sums {
    match_size: usize,
    scale: Scale,
    threshold: f64,
    /// Each variant's value of the first facet.
    values: Vec<String>,
    pub matches: u64,
    wins: [i64; 2],
    faults: [u64; 2],
    overall: Gaps,
    by_value: Vec<(String, Gaps)>,
}

impl Sums {
    pub fn new(plan: &RunPlan<'_>) -> Self {
        let format = plan.game.format();
        let values: Vec<String> =
            format.variants.iter().filter_map(|variant| variant.0.first().cloned()).collect();
        let by_value =
            values.chunk_by(|a, b| a == b).map(|same| (same[0].clone(), Gaps::default())).collect();
        let scale = format.scale();
        let points = plan.goal.precision.unwrap_or(scale.points_in(plan.game.info().precision));
        let threshold = points / scale.in_points(1.0);
        Self { match_size: format.match_size(), scale, threshold, values, by_value, ..Default::default() }
    }

    pub fn add(&mut self, first: &Scored, second: &Scored) {
        for ((_, ours), (_, theirs)) in first.wins.iter().zip(&second.wins) {
            let gaps = || ours.iter().zip(theirs).map(|(ours, theirs)| ours - theirs);
            self.overall.add(gaps().sum());
            for (value, sums) in &mut self.by_value {
                sums.add(gaps().zip(&self.values).filter(|&(_, own)| own == value).map(|(gap, _)| gap).sum());
            }
        }
        self.matches += first.wins.len() as u64;
        for (side, scored) in [first, second].into_iter().enumerate() {
            self.wins[side] += scored.wins.iter().flat_map(|(_, wins)| wins).sum::<i64>();
            self.faults[side] += scored.faults;
        }
    }

    pub fn look(&self, look: u32) -> Comparison {
        // Over all looks, these add up to 0.05.
        let error_rate = 0.05 * 12.0 / f64::from((look + 12) * (look + 13));
        let overall = self.overall.estimate(self.match_size, self.scale, error_rate);
        let games = self.matches * self.match_size as u64;
        let parts = self.by_value.len();
        let verdict = Verdict::of(overall, self.threshold);
        let by_variant = self.by_value.iter().map(|(value, gaps)| {
            (value.clone(), gaps.estimate(self.match_size / parts, self.scale, error_rate / parts as f64))
        });
        let scores = self.wins.map(|wins| self.scale.score(wins as f64 / self.scale.full() / games as f64));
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
