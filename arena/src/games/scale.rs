//! What a game's scores mean, how they are counted in whole numbers, and how they are shown. It is pure.
//!
//! Statistics are worked out on *shares*, which go from 0 for the least score to 1 for the greatest. A share becomes a
//! score only where it is stored or shown.

use std::collections::BTreeMap;

/// The key among a run's options under which its range is recorded. No option of the rules can have a hyphen.
pub(crate) const SCORE_RANGE: &str = "score-range";
/// The greatest score counts as at most this much, so an entry's total has room for 68,000 million games.
const MOST_COUNT: f64 = (1 << 28) as f64;
/// What a point can count as, from the finest down.
const PER_POINT: [f64; 13] = [1e11, 1e10, 1e9, 1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 1e2, 1e1, 1e0, 1e-1];
/// A product of two greatest scores counts as this much. At the precision of the scores, its sums would overflow.
const FULL_PRODUCT: i128 = 1 << 26;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Scale {
    /// A seat wins or it doesn't. A score is the share of games won, and a point is a hundredth of that.
    #[default]
    Wins,
    /// A seat gets a number of points from `least` to `most`. Each counts as `per_point`, a power of ten.
    Points { least: f64, most: f64, per_point: f64 },
}

impl Scale {
    /// `None` unless the range has room in it, and is of a size that can be printed.
    pub fn points(least: f64, most: f64) -> Option<Self> {
        let is_sound = most - least >= 1e-3 && least.abs().max(most.abs()) <= 1e9;
        let per_point = PER_POINT.into_iter().find(|per_point| (most - least) * per_point <= MOST_COUNT)?;
        is_sound.then_some(Self::Points { least, most, per_point })
    }

    /// The scale of a game, or of results, with these options.
    pub fn of(options: &BTreeMap<String, String>) -> Self {
        let recorded = || {
            let (least, most) = options.get(SCORE_RANGE)?.split_once(" to ")?;
            Self::points(least.parse().ok()?, most.parse().ok()?)
        };
        recorded().unwrap_or_default()
    }

    /// The least score and the greatest.
    pub fn range(self) -> [f64; 2] {
        match self {
            Self::Wins => [0.0, 1.0],
            Self::Points { least, most, .. } => [least, most],
        }
    }

    /// The range, as [`Scale::of`] reads it.
    pub fn range_text(self) -> String {
        let [least, most] = self.range();
        format!("{least} to {most}")
    }

    /// What a score within the range counts as.
    #[inline]
    pub fn count(self, score: f64) -> u32 {
        match self {
            Self::Wins => score as u32,
            Self::Points { least, per_point, .. } => ((score - least) * per_point + 0.5) as u32,
        }
    }

    /// What the greatest score counts as.
    pub fn full(self) -> f64 {
        self.count(self.range()[1]).into()
    }

    /// What the product of two counts, or of two differences of counts, counts as.
    #[inline]
    pub fn product(self, first: i64, second: i64) -> i64 {
        if self == Self::Wins {
            return first * second;
        }
        let whole = (self.full() as i128).pow(2);
        (i128::from(first) * i128::from(second) * FULL_PRODUCT + whole / 2).div_euclid(whole) as i64
    }

    /// What the product of two greatest scores counts as.
    pub fn full_product(self) -> f64 {
        if self == Self::Wins { 1.0 } else { FULL_PRODUCT as f64 }
    }

    /// The score that is this share of the way up the range.
    pub fn score(self, share: f64) -> f64 {
        match self {
            Self::Wins => share,
            Self::Points { least, .. } => self.rounded(least + self.difference(share)),
        }
    }

    /// The difference of two scores whose shares differ by this much.
    pub fn difference(self, share: f64) -> f64 {
        match self {
            Self::Wins => share,
            Self::Points { per_point, .. } => self.rounded(share * self.full() / per_point),
        }
    }

    /// Drops the last bits that the way through a share has added, so that 199 stays 199.
    fn rounded(self, points: f64) -> f64 {
        let Self::Points { per_point, .. } = self else { return points };
        (points * per_point * 1e3).round() / (per_point * 1e3) + 0.0
    }

    /// A score, or a difference of two, as the number that people see.
    pub fn in_points(self, score: f64) -> f64 {
        if self == Self::Wins { 100.0 * score } else { score }
    }

    /// How many percent of the range so many points are.
    pub fn percent_in(self, points: f64) -> f64 {
        if self == Self::Wins { points } else { 100.0 * points / self.difference(1.0) }
    }

    /// How many points so many percent of the range are.
    pub fn points_in(self, percent: f64) -> f64 {
        if self == Self::Wins { percent } else { self.difference(percent / 100.0) }
    }

    /// The decimal places that show as much as so many do of a percentage. A wide range never gets fewer.
    pub fn places(self, of_percentage: usize) -> usize {
        let width = self.in_points(self.difference(1.0));
        of_percentage + (0..5).take_while(|&more| width * 10f64.powi(more) < 100.0).count()
    }

    /// A score or a difference, as in `41.62`. See [`Scale::places`].
    pub fn number(self, score: f64, places: usize) -> String {
        format!("{:.*}", self.places(places), self.in_points(score))
    }

    /// A difference, as in `+1.20`.
    pub fn signed(self, difference: f64, places: usize) -> String {
        format!("{:+.*}", self.places(places), self.in_points(difference))
    }

    /// What follows a score.
    pub fn sign(self) -> &'static str {
        if self == Self::Wins { "%" } else { "" }
    }

    /// A score, as in `41.62%`.
    pub fn text(self, score: f64, places: usize) -> String {
        self.number(score, places) + self.sign()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_score_is_shown_to_a_ten_thousandth_of_its_range_or_closer() {
        let text = |least, most, score| Scale::points(least, most).unwrap().text(score, 2);
        assert_eq!(Scale::Wins.text(0.41623, 2), "41.62%");
        assert_eq!(text(0.0, 1.0, 0.41623), "0.4162");
        assert_eq!(text(-20.0, 20.0, -1.5), "-1.500");
        assert_eq!(text(0.0, 1000.0, 199.0), "199.00");
    }

    #[test]
    fn a_range_needs_room() {
        for (least, most) in [(1.0, 1.0), (1.0, 0.0), (0.0, f64::INFINITY), (f64::NAN, 1.0), (0.0, 2e9)] {
            assert_eq!(Scale::points(least, most), None, "{least} to {most}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_score_in_hundredths_comes_back_exactly(
            least in -100_000..100_000i32, width in 1..1_000_000i32, place in 0.0..=1.0f64
        ) {
            let [least, most] = [least, least + width].map(f64::from);
            let scale = Scale::points(least, most).unwrap();
            let score = (100.0 * (least + place * (most - least))).round() / 100.0;
            prop_assert_eq!(scale.score(f64::from(scale.count(score)) / scale.full()), score);
            prop_assert_eq!(Scale::of(&[(SCORE_RANGE.into(), scale.range_text())].into()), scale);
        }
    }
}
