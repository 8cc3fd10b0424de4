//! When to look at the tallies, and when to stop.
//!
//! A run goes in steps, after each of which its standings are whole. The clock picks the steps'
//! sizes, which changes no result. Whether the run is precise enough is asked only at extents that
//! follow from the tallies, so a seed always stops at the same count.

use std::time::Duration;

use super::schedule::{Extent, Schedule};

/// The most that Ctrl-C throws away, where a pass is no longer than this.
const LONGEST_STEP: f64 = 4.0;
const SHORTEST_STEP: f64 = 0.4;
/// A step's rate says little about one that is many times as large.
const MOST_GROWTH: f64 = 32.0;
/// The variance of a game that the first test of precision hopes for. The most is 0.25.
const HOPEFUL_VARIANCE: f64 = 0.03;

/// How long a tournament goes on. It ends when both `games` and `precision` are met.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Goal {
    /// At least this many games.
    pub games: Option<u64>,
    /// Every interval within this many points.
    pub precision: Option<f64>,
    /// A quick look also ends after about this long.
    #[serde(skip)]
    pub patience: Option<Duration>,
}

pub(super) struct Pace {
    goal: Goal,
    /// Where the goal is next tested.
    pub target: Extent,
    /// The matches and the seconds of the last step.
    last_step: (u64, f64),
}

impl Pace {
    pub fn new(goal: Goal, schedule: &mut Schedule, match_size: u64, entries_per_seat: f64) -> Self {
        let for_games = schedule.covering(goal.games.unwrap_or(0).div_ceil(match_size));
        let for_precision = goal.precision.map(|points| {
            let games = entries_per_seat * HOPEFUL_VARIANCE * (196.0 / points).powi(2);
            let hoped = schedule.covering((games / match_size as f64) as u64);
            resting_place(hoped.max(for_games))
        });
        Self { goal, target: for_precision.unwrap_or(for_games), last_step: (0, 0.0) }
    }

    /// Where the next step ends, or `None` if a quick look has no time for one.
    pub fn next_step(&self, schedule: &mut Schedule, reached: Extent, elapsed: Duration) -> Option<Extent> {
        let (played, elapsed) = (schedule.matches(reached), elapsed.as_secs_f64());
        let (matches, seconds) = (self.last_step.0 as f64, self.last_step.1.max(1e-6));
        let left = self.goal.patience.map_or(f64::INFINITY, |patience| patience.as_secs_f64() - elapsed);
        let wanted = (2.0 * elapsed).clamp(SHORTEST_STEP, LONGEST_STEP).min(left);
        let size = matches * (wanted / seconds).min(MOST_GROWTH);

        let rest = (schedule.matches(self.target) - played) as f64;
        let mut end =
            if rest <= 1.25 * size { self.target } else { schedule.covering(played + (size as u64).max(1)) };
        if reached < Extent::Passes(1)
            && end > Extent::Passes(1)
            && size < 2.0 * schedule.lineups_per_pass() as f64
        {
            end = Extent::Passes(1);
        }
        let end = resting_place(end).min(self.target);
        let expected = (schedule.matches(end) - played) as f64 * seconds / matches;
        (played == 0 || left.is_infinite() || (left > SHORTEST_STEP && expected < left + LONGEST_STEP))
            .then_some(end)
    }

    /// The most matches to play before progress can be saved again.
    pub fn stretch(&self) -> u64 {
        let (matches, seconds) = self.last_step;
        (matches as f64 * (1.5 * LONGEST_STEP / seconds.max(1e-6)).min(2.0 * MOST_GROWTH)) as u64
    }

    pub fn step_took(&mut self, matches: u64, time: Duration) {
        self.last_step = (matches, time.as_secs_f64());
    }

    /// At the target, with this widest margin: whether to go on. If so, it moves the target.
    pub fn goes_on(&mut self, schedule: &mut Schedule, margin: impl FnOnce() -> f64) -> bool {
        let Some(shortfall) =
            self.goal.precision.map(|points| 100.0 * margin() / points).filter(|&ratio| ratio > 1.0)
        else {
            return false;
        };
        let played = schedule.matches(self.target);
        let needed = played as f64 * (1.01 * shortfall * shortfall).clamp(1.03, 16.0);
        let next = resting_place(schedule.covering(needed.ceil() as u64));
        // A whole pass ends the doubt about lineups, and may be enough by itself.
        self.target = if self.target < Extent::Passes(1) { next.min(Extent::Passes(1)) } else { next };
        true
    }
}

/// After the second pass, passes are played in twos, as twins. Only a run's end may split them.
fn resting_place(extent: Extent) -> Extent {
    match extent {
        Extent::Passes(passes @ 3..) => Extent::Passes(passes.next_multiple_of(2)),
        _ => extent,
    }
}
