//! Estimates an entry's score in a whole class from a short run against a few of its members. It is pure.
//!
//! Each of those members has a score in the class and one in the short run. The mean of the differences says how much
//! harder or easier the short run was, and their spread says how far one entry's difference can be from that mean.

use crate::games::Scale;
use crate::tournament::{Estimate, critical};

/// `known` has each member's score in the short run and in the class. `None` if they are too few to show a spread.
pub(crate) fn score_in_class(own: Estimate, known: &[[f64; 2]], scale: Scale) -> Option<Estimate> {
    let count = Some(known.len() as f64).filter(|&count| count >= 3.0)?;
    let differences = known.iter().map(|[short, class]| class - short);
    let mean = differences.clone().sum::<f64>() / count;
    let variance = differences.map(|difference| (difference - mean).powi(2)).sum::<f64>() / (count - 1.0);
    // This is the prediction interval for one more difference.
    let reach = critical(0.05, count - 1.0) * (variance * (1.0 + 1.0 / count)).sqrt();
    let (score, margin) = (own.score + mean, reach.hypot(own.margin()));
    let [least, most] = scale.range();
    let [low, score, high] = [score - margin, score, score + margin].map(|score| score.clamp(least, most));
    Some(Estimate { score, interval: [low, high] })
}

/// The place among `others` of the interval's upper end, of the score, and of the lower end.
pub(crate) fn places_among(own: Estimate, others: &[Estimate]) -> [usize; 3] {
    let ahead = |lead: f64| {
        let is_ahead =
            |other: &&Estimate| other.score - own.score > lead * own.margin().hypot(other.margin());
        1 + others.iter().filter(is_ahead).count()
    };
    [1.0, 0.0, -1.0].map(ahead)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exact(score: f64) -> Estimate {
        Estimate { score, interval: [score; 2] }
    }

    #[test]
    fn the_margin_is_the_prediction_interval_of_the_differences() {
        // The differences are 0.09, 0.10 and 0.11, so s = 0.01. Tables give t(0.975, 2) = 4.303.
        let estimate =
            score_in_class(exact(0.35), &[[0.2, 0.29], [0.3, 0.4], [0.4, 0.51]], Scale::Wins).unwrap();
        assert!((estimate.score - 0.45).abs() < 1e-12);
        assert!((estimate.margin() - 4.303 * 0.01 * (4.0f64 / 3.0).sqrt()).abs() < 1e-5);
        assert!(score_in_class(exact(0.35), &[[0.2, 0.29], [0.3, 0.4]], Scale::Wins).is_none());
    }

    #[test]
    fn the_places_span_all_who_are_too_close_to_call() {
        let own = Estimate { score: 0.5, interval: [0.45, 0.55] };
        assert_eq!(places_among(own, &[0.9, 0.53, 0.52, 0.47, 0.1].map(exact)), [2, 4, 5]);
    }
}
