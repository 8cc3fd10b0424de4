//! Says where one entry stands in a tournament's results. It is pure.

use serde::Serialize;

use crate::games::Info;
use crate::tournament::{Results, Standing};

/// One entry's place.
#[derive(Serialize)]
pub struct Placing<'a> {
    #[serde(flatten)]
    pub standing: &'a Standing,
    /// From 1, by score alone.
    pub place: usize,
    /// How many were ranked.
    pub of: usize,
    /// The first and the last place that are too close to call against its own.
    pub places: [usize; 2],
    /// Where it does worst against the others, if it is clearly behind the best anywhere.
    pub weakest: Option<Weakness<'a>>,
}

/// An entry's place in the games with one value of a facet, such as one firing rule.
#[derive(Serialize)]
pub struct Weakness<'a> {
    /// Such as `rule`.
    pub facet: &'static str,
    /// Such as `fixed`.
    pub value: &'a str,
    pub place: usize,
    pub score: f64,
    pub best_score: f64,
}

impl<'a> Placing<'a> {
    /// `None` if no entry has this name.
    pub fn new(game: &Info, results: &'a Results, name: &str) -> Option<Self> {
        let all = &results.standings;
        let index = all.iter().position(|standing| standing.name == name)?;
        let standing = &all[index];
        let is_close = |other: &Standing| {
            let (own, theirs) = (standing.estimate, other.estimate);
            other.rank == standing.rank
                || (own.score - theirs.score).abs() < own.margin().hypot(theirs.margin())
        };
        let places = [all.iter().position(is_close)? + 1, all.iter().rposition(is_close)? + 1];

        // Some rules are deadlier for everyone, so the weakest is where it is furthest below the field's mean.
        let columns = results.facet_columns(game);
        let weaknesses = columns.iter().filter(|_| columns.len() > 1).map(|&(facet, value)| {
            let score = standing.score_in(facet, value);
            let scores = all.iter().map(|other| other.score_in(facet, value));
            let place = 1 + scores.clone().filter(|&other| other > score).count();
            let best_score = scores.clone().fold(0.0, f64::max);
            let mean = scores.sum::<f64>() / all.len() as f64;
            (score - mean, Weakness { facet, value, place, score, best_score })
        });
        // A rule has only a part of the games, so its scores are that much less sure.
        let margin = 2.0_f64.sqrt() * standing.estimate.margin() * (columns.len() as f64).sqrt();
        let weaknesses = weaknesses.filter(|(_, weakness)| weakness.best_score - weakness.score > margin);
        let weakest = weaknesses.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, weakness)| weakness);
        Some(Self { standing, place: index + 1, of: all.len(), places, weakest })
    }
}
