//! Lays the standings out along one axis, for the chart in the report and the leaderboard. It touches nothing.

use serde::Serialize;

use crate::report::slow::Flags;
use crate::report::standings::rank;
use crate::report::table::score;
use crate::tournament::{Results, Standing};

/// What `chart.html` draws. Positions are in percent of the axis.
#[derive(Default, Serialize)]
pub struct Chart {
    /// Each holds the entries of one rank.
    ranks: Vec<Vec<Row>>,
    /// Each one's position and score, in percent.
    ticks: Vec<(f64, String)>,
    /// The word and the meaning of each flag that a row has.
    legend: Vec<(&'static str, &'static str)>,
}

#[derive(Serialize)]
struct Row {
    /// From 0, in the standings.
    place: usize,
    rank: String,
    name: String,
    author: String,
    score: String,
    margin: String,
    flags: Vec<(&'static str, &'static str)>,
    /// The interval's lower end, the score, and the upper end.
    at: [f64; 3],
}

impl Chart {
    /// For those of the standings that `is_shown` picks.
    pub fn new(results: &Results, is_shown: impl Fn(&Standing) -> bool) -> Self {
        Self::flagged(results, &Flags::default(), is_shown)
    }

    pub(crate) fn flagged(results: &Results, flags: &Flags, is_shown: impl Fn(&Standing) -> bool) -> Self {
        let shown: Vec<_> =
            results.standings.iter().filter(|standing| is_shown(standing)).enumerate().collect();
        let ends = || {
            shown
                .iter()
                .flat_map(|(_, standing)| standing.estimate.interval)
                .map(|end| 100.0 * end.clamp(0.0, 1.0))
        };
        let (least, most) = (ends().fold(100.0, f64::min), ends().fold(0.0, f64::max));
        let step = [0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0]
            .into_iter()
            .find(|step| (most - least) / step <= 6.0)
            .unwrap_or(20.0);
        let first = (least / step).floor();
        let last = (most / step).ceil().max(first + 1.0);
        let position = |percent: f64| (1e4 * (percent / step - first) / (last - first)).round() / 100.0;
        let row = |&(place, standing): &(usize, &Standing)| {
            let text = score(&standing.estimate);
            let [low, high] = standing.estimate.interval;
            let (score, margin) = text.trim().split_once(' ').unwrap_or_default();
            Row {
                place,
                rank: rank(results, standing).trim().to_owned(),
                name: standing.name.clone(),
                author: standing.author.clone(),
                score: score.to_owned(),
                margin: margin.to_owned(),
                flags: flags.of(&standing.name).collect(),
                at: [low, standing.estimate.score, high].map(|share| position(100.0 * share)),
            }
        };
        let ticks = (first as u32..=last as u32).map(|tick| f64::from(tick) * step);
        Self {
            legend: flags.legend(shown.iter().map(|(_, standing)| &*standing.name)),
            ranks: shown
                .chunk_by(|a, b| a.1.rank == b.1.rank)
                .map(|tied| tied.iter().map(row).collect())
                .collect(),
            ticks: ticks
                .map(|percent| (position(percent), format!("{percent:.*}", usize::from(step < 1.0))))
                .collect(),
        }
    }
}
