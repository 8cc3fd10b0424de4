//! Works out scores and their confidence intervals from a tally. It is pure.
//!
//! A score is uncertain for two reasons. The luck of the games is measured between repeats of a lineup.
//! Where only a share `f` of the lineups was played, the choice of lineups adds to it, and is measured
//! across matches. A match then has the variance `(1 − f) × across + f × luck`.

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use super::tally::Tally;
use crate::games::{Format, Scale};

/// A share of games won, or a mean score in a game's own points, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// A share is from 0 to 1.
    pub score: f64,
    /// The least and the most that it is likely to be.
    pub interval: [f64; 2],
}

impl Estimate {
    /// Wilson's interval for a share of `trials` independent games. It never has zero width.
    pub fn wilson(score: f64, trials: f64) -> Self {
        if trials <= 0.0 {
            return Self { score, interval: [0.0, 1.0] };
        }
        let pull = critical(0.05, f64::INFINITY).powi(2) / trials;
        let centre = (score + pull / 2.0) / (1.0 + pull);
        let reach = (pull * score * (1.0 - score) + pull * pull / 4.0).sqrt() / (1.0 + pull);
        // Rounded outwards, so that the last bits of a quantile never show in the results.
        let [low, high] = [((centre - reach) * 1e8).floor() / 1e8, ((centre + reach) * 1e8).ceil() / 1e8];
        Self { score, interval: [low.clamp(0.0, score), high.clamp(score, 1.0)] }
    }

    /// The mean of independent games, from the sum of their counts and that of the squares.
    pub(crate) fn of_games(games: u64, total: u64, squares: u64, scale: Scale) -> Self {
        let games = games as f64;
        let share = total as f64 / scale.full() / games;
        if scale == Scale::Wins || share <= 0.0 || share >= 1.0 {
            return Self::wilson(share, games).on(scale);
        }
        // One made-up game, which is at an end of the range, keeps equal ones from claiming certainty.
        let seen = (squares as f64 / scale.full_product() - games * share * share).max(0.0);
        let variance = (seen + share * (1.0 - share)) / (games * games);
        Spread { variance, freedom: games }.estimate(share).on(scale)
    }

    /// The score that this share stands for.
    pub(crate) fn on(self, scale: Scale) -> Self {
        Self { score: scale.score(self.score), interval: self.interval.map(|end| scale.score(end)) }
    }

    /// The distance to the interval's further end.
    pub fn margin(&self) -> f64 {
        (self.score - self.interval[0]).max(self.interval[1] - self.score)
    }
}

/// The two-sided critical value of Student's t.
pub(crate) fn critical(error_rate: f64, freedom: f64) -> f64 {
    let level = 1.0 - error_rate / 2.0;
    match StudentsT::new(0.0, 1.0, freedom.max(1.0)) {
        Ok(student) if freedom < 2000.0 => student.inverse_cdf(level),
        _ => Normal::standard().inverse_cdf(level),
    }
}

/// The variance of a score, and the degrees of freedom behind it.
#[derive(Clone, Copy)]
pub(super) struct Spread {
    pub variance: f64,
    pub freedom: f64,
}

impl Spread {
    /// Satterthwaite's rule for a sum of estimated variances.
    pub fn plus(self, other: Self) -> Self {
        let variance = self.variance + other.variance;
        let doubt = |part: Self| part.variance.powi(2) / part.freedom.max(1.0);
        Self {
            variance,
            freedom: if variance > 0.0 { variance.powi(2) / (doubt(self) + doubt(other)) } else { 1.0 },
        }
    }

    pub fn times(self, factor: f64) -> Self {
        Self { variance: self.variance * factor, ..self }
    }

    /// Wilson's interval, for as many independent games as would give this variance. The score is neither 0 nor 1.
    pub fn estimate(self, score: f64) -> Estimate {
        let caution = critical(0.05, f64::INFINITY) / critical(0.05, self.freedom);
        Estimate::wilson(score, score * (1.0 - score) / self.variance * caution * caution)
    }
}

/// Each entry's score and its variance, as shares of the range.
pub(super) struct Scores<'a> {
    tally: &'a Tally,
    format: &'a Format,
    scale: Scale,
    /// The share of all lineups that were played.
    share: f64,
    pub estimates: Vec<Estimate>,
    pub spreads: Vec<Spread>,
}

impl<'a> Scores<'a> {
    pub fn new(tally: &'a Tally, format: &'a Format, lineups_per_pass: u64) -> Self {
        let share = (tally.matches as f64 / lineups_per_pass as f64).min(1.0);
        let mut scores =
            Self { tally, format, scale: format.scale(), share, estimates: Vec::new(), spreads: Vec::new() };
        scores.spreads = (0..tally.entries.len()).map(|entry| scores.spread(entry)).collect();
        scores.estimates = (0..tally.entries.len()).map(|entry| scores.estimate(entry)).collect();
        scores
    }

    pub fn games(&self, entry: usize) -> u64 {
        self.tally.entries[entry].matches * self.format.match_size() as u64
    }

    fn score(&self, entry: usize) -> f64 {
        self.tally.entries[entry].sums(self.scale)[0] / self.games(entry).max(1) as f64
    }

    /// The share of the variance that is taken from repeats.
    fn luck_weight(&self, entry: usize) -> f64 {
        if self.tally.entries[entry].twins > 0 { self.share } else { 0.0 }
    }

    fn spread(&self, entry: usize) -> Spread {
        let counts = &self.tally.entries[entry];
        let matches = counts.matches as f64;
        let [total, squares] = counts.sums(self.scale);
        let repeats = counts.twins as f64;
        let size = self.format.match_size() as f64;
        // One made-up observation of independent games keeps a few equal ones from claiming certainty.
        let softened = (total + 1.0) / (matches * size + 2.0);
        let made_up = size * softened * (1.0 - softened);

        let seen =
            self.format.variants.len() as f64 * counts.twin_squares as f64 / 2.0 / self.scale.full_product();
        let luck = Spread { variance: (seen + made_up) / (repeats + 1.0), freedom: repeats + 1.0 };
        let across = if counts.matches < 2 {
            Spread { variance: size * size / 4.0, freedom: 1.0 }
        } else {
            let seen = (squares - total.powi(2) / matches).max(0.0);
            Spread { variance: (seen + made_up) / (matches - 1.0), freedom: matches - 1.0 }
        };
        let weight = self.luck_weight(entry);
        luck.times(weight).plus(across.times(1.0 - weight)).times(1.0 / (matches.max(1.0) * size * size))
    }

    fn estimate(&self, entry: usize) -> Estimate {
        let score = self.score(entry);
        if score > 0.0 && score < 1.0 {
            return self.spreads[entry].estimate(score);
        }
        // All games went one way, which shows no variance. Count only what is surely independent.
        let per_match = if self.share < 1.0 { 1 } else { self.format.variants.len() };
        Estimate::wilson(score, self.tally.entries[entry].matches as f64 * per_match as f64)
    }

    /// The spread of the difference of two entries' scores. Their shared games move both.
    pub fn spread_between(&self, first: usize, second: usize) -> Spread {
        let pair = self.tally.pair(first, second);
        let size = self.format.match_size() as f64;
        let (mean_first, mean_second) = (self.score(first) * size, self.score(second) * size);
        let shared = pair.matches as f64;
        let weight = self.luck_weight(first).min(self.luck_weight(second));
        let wins = pair.wins.map(|wins| wins as f64 / self.scale.full());
        let [products, twin_products] =
            [pair.products as f64, pair.twin_products as f64].map(|sum| sum / self.scale.full_product());
        let luck = self.format.variants.len() as f64 * twin_products / 2.0 / (pair.twins as f64 + 1.0);
        let across =
            products - mean_second * wins[0] - mean_first * wins[1] + shared * mean_first * mean_second;
        let covariance = (weight * shared * luck + (1.0 - weight) * across)
            / (self.games(first).max(1) as f64 * self.games(second).max(1) as f64);
        let apart = self.spreads[first].plus(self.spreads[second]);
        // Few games can give a covariance that no real one could have.
        let variance = (apart.variance - 2.0 * covariance).clamp(apart.variance / 4.0, apart.variance * 2.0);
        // Both variances may come from the same few games, so their degrees of freedom don't add up.
        Spread { variance, freedom: self.spreads[first].freedom.min(self.spreads[second].freedom) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn critical_values_match_the_tables() {
        for (freedom, value) in [(1.0, 12.706), (10.0, 2.228), (120.0, 1.980), (1e9, 1.960)] {
            assert!((critical(0.05, freedom) - value).abs() < 0.001, "{freedom}");
        }
    }

    #[test]
    fn wilson_matches_its_formula() {
        // For no successes the upper end is z² / (n + z²).
        let [low, high] = Estimate::wilson(0.0, 10.0).interval;
        assert!(low == 0.0 && (high - 3.841_459 / 13.841_459).abs() < 1e-6);
        let [low, high] = Estimate::wilson(0.5, 100.0).interval;
        assert!((low - 0.4038).abs() < 1e-4 && (high - 0.5962).abs() < 1e-4);
    }
}
