//! Decides which entries share a rank. It is pure.
//!
//! "Too close to call" is not transitive, so two rules draw the lines. Neighbours that clearly
//! differ never share a rank. And a run of close neighbours whose ends clearly differ is cut at
//! the first entry that is clearly below its leader. So a crowded field doesn't become one great tie, and
//! luck alone never makes a sole winner.

use super::intervals::{Estimate, Spread, critical};

/// An entry's place in the standings.
pub(super) struct Place {
    pub entry: usize,
    pub rank: usize,
    /// Whether it is too close to call against the entry above.
    pub close_to_above: bool,
}

/// The entries of `order`, from the best score down. `spread_between` is for the difference of two scores.
pub(super) fn places(
    mut order: Vec<usize>,
    estimates: &[Estimate],
    spread_between: impl Fn(usize, usize) -> Spread,
) -> Vec<Place> {
    let score = |entry: usize| estimates[entry].score;
    order.sort_by(|&a, &b| score(b).total_cmp(&score(a)));
    // The gap between two places' scores, as a multiple of its margin. Above 1, they clearly differ.
    let clarity = |upper: usize, lower: usize, error_rate: f64| {
        let (upper, lower) = (order[upper], order[lower]);
        let spread = spread_between(upper, lower);
        (score(upper) - score(lower)) / spread.variance.sqrt() / critical(error_rate, spread.freedom)
    };

    let gaps: Vec<f64> = (0..order.len())
        .map(|place| if place == 0 { f64::INFINITY } else { clarity(place - 1, place, 0.05) })
        .collect();
    let mut starts: Vec<usize> =
        (0..order.len()).filter(|&place| gaps[place] > 1.0).chain([order.len()]).collect();
    let mut run = 0;
    while let Some(&[start, end]) = starts.get(run..run + 2) {
        // The ends were picked from all of the run's pairs, so they share the error rate.
        let pairs = (end - start) * (end - start - 1) / 2;
        let error_rate = 0.05 / pairs.max(1) as f64;
        let is_wide = end - start > 2 && clarity(start, end - 1, error_rate) > 1.0;
        let cut = (start + 1..end).find(|&place| is_wide && clarity(start, place, error_rate) > 1.0);
        cut.into_iter().for_each(|cut| starts.insert(run + 1, cut));
        run += 1;
    }
    let rank = |place: usize| starts[starts.partition_point(|&start| start <= place) - 1] + 1;
    let place = |(place, &entry): (usize, &usize)| Place {
        entry,
        rank: rank(place),
        close_to_above: gaps[place] <= 1.0,
    };
    order.iter().enumerate().map(place).collect()
}
