//! Lays the standings out along one axis, for the chart in the report and the leaderboard. It touches nothing.

use serde::Serialize;

use crate::report::slow::Flags;
use crate::report::standings::rank;
use crate::report::table::score_and_margin;
use crate::tournament::{Results, Standing};

/// What `chart.html` draws. Positions are in percent of the axis.
#[derive(Default, Serialize)]
pub struct Chart {
    /// Each holds the entries of one rank.
    ranks: Vec<Vec<Row>>,
    /// Each one's position and score.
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
        let scale = results.scale();
        let [bottom, top] = scale.range().map(|end| scale.in_points(end));
        // A newcomer's first interval would squeeze all the others, so it is cut off at the ends of the axis.
        let needed = |Standing { name, estimate, .. }: &Standing| {
            if flags.settling.contains(name) { [estimate.score; 2] } else { estimate.interval }
        };
        let ends = || {
            shown
                .iter()
                .flat_map(|(_, standing)| needed(standing))
                .map(|end| scale.in_points(end).clamp(bottom, top))
        };
        let (least, most) = (ends().fold(top, f64::min), ends().fold(bottom, f64::max));
        // The steps between ticks go 1, 2, 5, 10 and so on, from the last decimal place that a table shows.
        let powers = (-(scale.places(1) as i32)..).map(|power| 10f64.powi(power));
        let step = powers
            .flat_map(|power| [power, 2.0 * power, 5.0 * power])
            .find(|step| (most - least) / step <= 6.0)
            .expect("the range is finite");
        let places = (0..).take_while(|&places| step * 10f64.powi(places) < 0.99).count();
        let first = (least / step).floor();
        let last = (most / step).ceil().max(first + 1.0);
        let position = |points: f64| (1e4 * (points / step - first) / (last - first)).round() / 100.0;
        let row = |&(place, standing): &(usize, &Standing)| {
            let [low, high] = standing.estimate.interval;
            let (score, margin) = score_and_margin(&standing.estimate, scale);
            Row {
                place,
                rank: rank(results, standing).trim().to_owned(),
                name: standing.name.clone(),
                author: standing.author.clone(),
                score,
                margin,
                flags: flags.of(&standing.name).collect(),
                at: [low, standing.estimate.score, high]
                    .map(|score| position(scale.in_points(score)).clamp(0.0, 100.0)),
            }
        };
        let ticks = (first as i64..=last as i64).map(|tick| tick as f64 * step);
        Self {
            legend: flags.legend(shown.iter().map(|(_, standing)| &*standing.name)),
            ranks: shown
                .chunk_by(|a, b| a.1.rank == b.1.rank)
                .map(|tied| tied.iter().map(row).collect())
                .collect(),
            ticks: ticks
                .map(|points| (position(points), format!("{points:.places$}{}", scale.sign())))
                .collect(),
        }
    }
}
