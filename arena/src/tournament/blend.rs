//! Works out a shared look's scores from its two tallies. It is pure.
//!
//! An entry's score is its mean over all its lineups. If a share `w` of those have a slow entry, that is
//! `(1 − w) × quick + w × slow`, and the variance is `(1 − w)² × quick + w² × slow`.

use super::Tally;
use super::intervals::{Estimate, Scores, Spread};
use super::schedule::Schedule;
use crate::games::Format;

/// A quick entry has few slow matches, so the variance among all of them counts as up to this many of its own.
const BORROWED_MATCHES: f64 = 20.0;
/// In that variance, the predictions from the quick games count as this many matches.
const PREDICTED_MATCHES: f64 = 2.0;
/// The variance of a score that nothing is known of: that of an even chance from 0 to 1.
const UNKNOWN: f64 = 1.0 / 12.0;

/// The counts of a shared look.
#[derive(Clone, Debug)]
pub(super) struct SplitTally {
    /// The lineups of quick entries alone, and the others. Each has room for all the entries.
    pub quick: Tally,
    pub slow: Tally,
    pub slow_entries: Vec<usize>,
    pub quick_lineups_per_pass: u64,
    /// For each entry, the share of its lineups that have a slow entry.
    pub weights: Vec<f64>,
}

impl SplitTally {
    pub fn new(empty: &Tally, slow_entries: Vec<usize>, whole: &Schedule, quick: Option<&Schedule>) -> Self {
        let weight = |entry| {
            1.0 - quick.map_or(0, |quick| quick.lineups_with(entry)) as f64 / whole.lineups_with(entry) as f64
        };
        Self {
            quick: empty.clone(),
            slow: empty.clone(),
            slow_entries,
            quick_lineups_per_pass: quick.map_or(0, Schedule::lineups_per_pass),
            weights: (0..empty.entries.len()).map(weight).collect(),
        }
    }
}

pub(super) struct Blend<'a> {
    split: &'a SplitTally,
    format: &'a Format,
    quick: Scores<'a>,
    slow: Scores<'a>,
    /// The variance of a quick entry's wins in one slow match, and how many matches show it.
    pooled: Spread,
}

impl<'a> Blend<'a> {
    pub fn new(split: &'a SplitTally, format: &'a Format) -> Self {
        let quick = Scores::new(&split.quick, format, split.quick_lineups_per_pass.max(1));
        // Lineups may be drawn again, so the sample never uses them up.
        let slow = Scores::new(&split.slow, format, u64::MAX);
        let pooled = pooled_variance(split, &quick, format);
        Self { split, format, quick, slow, pooled }
    }

    /// Until a slow match is over, the quick entries are measured among themselves.
    pub fn weight(&self, entry: usize) -> f64 {
        let weight = self.split.weights[entry];
        if self.split.slow.matches == 0 && weight < 1.0 { 0.0 } else { weight }
    }

    pub fn is_measured(&self, entry: usize) -> bool {
        let part = if self.weight(entry) < 1.0 { &self.quick } else { &self.slow };
        part.games(entry) > 0
    }

    /// The weight that an entry's slow games get in its score. Without any, its quick games stand in for them.
    pub fn weight_of_games(&self, entry: usize) -> f64 {
        if self.slow.games(entry) > 0 { self.weight(entry) } else { 0.0 }
    }

    pub fn estimate(&self, entry: usize) -> Estimate {
        let [quick, slow] = [&self.quick, &self.slow].map(|part| part.estimates[entry]);
        match self.weight(entry) {
            0.0 => quick,
            1.0 => slow,
            _ => {
                let score = quick.score + self.weight_of_games(entry) * (slow.score - quick.score);
                let [quick, slow] = self.spreads(entry);
                // A score of 0 or 1 has no Wilson interval for a variance, so it is taken as nearly that.
                let inner = score.clamp(1e-3, 1.0 - 1e-3);
                let [low, high] = quick.plus(slow).estimate(inner).interval;
                Estimate { score, interval: [low.min(score), high.max(score)] }
            }
        }
    }

    /// What the quick games and the slow games each add to the variance of an entry's score.
    pub fn spreads(&self, entry: usize) -> [Spread; 2] {
        let weight = self.weight(entry);
        let slow = if weight < 1.0 { self.borrowing_spread(entry) } else { self.slow.spreads[entry] };
        [self.quick.spreads[entry].times((1.0 - weight).powi(2)), slow.times(weight * weight)]
    }

    fn borrowing_spread(&self, entry: usize) -> Spread {
        let counts = &self.split.slow.entries[entry];
        if counts.matches == 0 {
            return Spread { variance: UNKNOWN, freedom: f64::INFINITY };
        }
        let matches = counts.matches as f64;
        let [total, squares] = counts.sums(self.format.scale());
        let own = (squares - total.powi(2) / matches).max(0.0);
        let borrowed = self.pooled.freedom.min(BORROWED_MATCHES);
        let variance = (own + borrowed * self.pooled.variance) / (matches - 1.0 + borrowed);
        let size = self.format.match_size() as f64;
        Spread {
            variance: variance / (matches * size * size),
            freedom: self.pooled.freedom.max(matches - 1.0),
        }
    }

    /// The spread of the difference of two entries' scores.
    pub fn spread_between(&self, first: usize, second: usize) -> Spread {
        let [[quick_first, slow_first], [quick_second, slow_second]] =
            [first, second].map(|entry| self.spreads(entry));
        let apart = self.quick.spreads[first].variance + self.quick.spreads[second].variance;
        let quick =
            quick_first.plus(quick_second).times(self.quick.spread_between(first, second).variance / apart);
        // The few slow matches can't show a covariance, so this takes what one entry wins there from its rivals.
        let matches = |entry: usize| self.split.slow.entries[entry].matches.max(1) as f64;
        let shared =
            self.split.slow.pair(first, second).matches as f64 / (matches(first) * matches(second)).sqrt();
        let slow = slow_first.plus(slow_second).times(1.0 + shared / (self.format.seats - 1) as f64);
        quick.plus(slow)
    }
}

/// The variance among each quick entry's own slow matches, over all of them. Where hardly any has two, it is how far
/// their wins are from what their quick scores predict. That says too much, since it counts true differences as luck.
fn pooled_variance(split: &SplitTally, quick: &Scores<'_>, format: &Format) -> Spread {
    let (size, scale) = (format.match_size() as f64, format.scale());
    let [mut matches, mut sum, mut squares, mut within, mut freedom] = [0.0; 5];
    let entries = split.slow.entries.iter().enumerate();
    for (entry, counts) in entries.filter(|&(entry, counts)| split.weights[entry] < 1.0 && counts.matches > 0)
    {
        let (count, [total, own_squares]) = (counts.matches as f64, counts.sums(scale));
        let predicted = quick.estimates[entry].score * size;
        matches += count;
        sum += total - count * predicted;
        squares += own_squares - 2.0 * predicted * total + count * predicted * predicted;
        within += own_squares - total * total / count;
        freedom += count - 1.0;
    }
    let matches = f64::max(matches, 1.0);
    // One made-up match keeps a few equal ones from claiming certainty.
    let from_predictions = ((squares - sum * sum / matches).max(0.0) + UNKNOWN * size * size) / matches;
    let variance = (within + PREDICTED_MATCHES * from_predictions) / (freedom + PREDICTED_MATCHES);
    Spread { variance, freedom: matches }
}
