//! When to look at the tallies, and when to stop.
//!
//! A run goes in steps, after each of which its standings are whole. A step is made of parts that grow as the
//! rate becomes known. The clock picks the sizes of both, which changes no result. Whether the run is precise
//! enough is asked only at extents that follow from the tallies, so a seed always stops at the same count.

use std::time::{Duration, Instant};

use super::schedule::{Extent, Schedule};

/// The seconds between two checkpoints, and of a step, which Ctrl-C throws away. Before each, the longest games
/// must be played out at a few questions a batch. Where that is slow, they are up to twice as far apart.
const STEP: f64 = 4.0;
/// So long into a run, every part is a step, so that Ctrl-C has something to show.
const YOUTH: f64 = 0.15;
/// A larger field needs longer steps, up to the second figure, for its tiles to be as full.
const LARGE_FIELD: f64 = 50.0;
const LONGEST_STEP: f64 = 30.0;
/// A quick look begins no step with less time left.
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
    /// The matches and the seconds of the latest part, so far.
    latest: (u64, f64),
    /// The same matches, from the start of a part on.
    part_matches: u64,
    began: Instant,
    /// Seconds into the run: when the latest part began, when the last step ended, and when it was last settled.
    part_began: f64,
    stepped: f64,
    settled: f64,
    /// The seconds to leave between two checkpoints.
    interval: f64,
}

impl Pace {
    pub fn new(goal: Goal, schedule: &mut Schedule, match_size: u64, entries_per_seat: f64) -> Self {
        let for_games = schedule.covering(goal.games.unwrap_or(0).div_ceil(match_size));
        let for_precision = goal.precision.map(|points| {
            let games = entries_per_seat * HOPEFUL_VARIANCE * (196.0 / points).powi(2);
            let hoped = schedule.covering((games / match_size as f64) as u64);
            resting_place(hoped.max(for_games))
        });
        Self {
            goal,
            target: for_precision.unwrap_or(for_games),
            latest: (0, 0.0),
            part_matches: 0,
            began: Instant::now(),
            part_began: 0.0,
            stepped: 0.0,
            settled: 0.0,
            interval: STEP,
        }
    }

    fn now(&self) -> f64 {
        self.began.elapsed().as_secs_f64()
    }

    /// Begins a part, and gives its end. `None` if a quick look has no time for one.
    pub fn next_part(&mut self, schedule: &mut Schedule, reached: Extent) -> Option<Extent> {
        let (played, elapsed) = (schedule.matches(reached), self.now());
        let (matches, seconds) = (self.latest.0 as f64, self.latest.1.max(1e-6));
        (self.part_began, self.part_matches) = (elapsed, 0);
        let left = self.goal.patience.map_or(f64::INFINITY, |patience| patience.as_secs_f64() - elapsed);
        let wanted =
            (STEP * schedule.entries() as f64 / LARGE_FIELD).clamp(self.interval, LONGEST_STEP).min(left);
        let size = matches * (wanted / seconds).min(MOST_GROWTH);

        let rest = (schedule.matches(self.target) - played) as f64;
        let mut end = if rest <= size * if left.is_finite() { 1.25 } else { 1.5 } {
            self.target
        } else {
            schedule.covering(played + (size as u64).max(1))
        };
        if reached < Extent::Passes(1)
            && end > Extent::Passes(1)
            && size < 2.0 * schedule.lineups_per_pass() as f64
        {
            end = Extent::Passes(1);
        }
        let end = resting_place(end).min(self.target);
        let expected = (schedule.matches(end) - played) as f64 * seconds / matches;
        (played == 0 || left.is_infinite() || (left > SHORTEST_STEP && expected < left + STEP)).then_some(end)
    }

    /// The most matches to play before progress can be saved again.
    pub fn stretch(&self) -> u64 {
        let (matches, seconds) = self.latest;
        (matches as f64 * (1.5 * self.interval / seconds.max(1e-6)).min(2.0 * MOST_GROWTH)) as u64
    }

    /// Counts more of the part's matches, whose games have all started.
    pub fn started(&mut self, matches: u64) {
        self.part_matches += matches;
        self.latest = (self.part_matches, self.now() - self.part_began);
    }

    /// Whether to play out the games in flight now. At the end of a part, that ends the step.
    pub fn must_settle(&mut self, end_of_part: Option<Extent>) -> bool {
        let now = self.now();
        let Some(end) = end_of_part else { return now - self.settled > 0.75 * self.interval };
        let is_early = self.stepped == 0.0 || now < YOUTH;
        let must = end == self.target
            || is_early
            || self.goal.patience.is_some()
            || now - self.stepped > 0.5 * self.interval;
        self.stepped = if must { now } else { self.stepped };
        must
    }

    /// Times the playing out.
    pub fn settle<T>(&mut self, play_out: impl FnOnce() -> T) -> T {
        let (began, outcome) = (self.now(), play_out());
        self.settled = self.now();
        self.interval = (4.0 * (self.settled - began)).clamp(STEP, 2.0 * STEP);
        if self.goal.patience.is_some() {
            self.latest.1 = self.settled - self.part_began;
        }
        outcome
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
