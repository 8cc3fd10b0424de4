//! Decides when to look at the tallies, and when to stop. It reads the clock.
//!
//! A run goes in steps, after each of which all games are counted. A step is made of parts that grow as the
//! rate becomes known. The clock picks the sizes of both, which changes no result. Whether the run is precise
//! enough is asked only at extents that follow from the tallies, so a seed always stops at the same count.

use std::time::{Duration, Instant};

use super::schedule::{Extent, Schedule};
use crate::games::Format;

/// The usual time between two checkpoints, and so the most work that Ctrl-C throws away. No step is planned to be shorter.
const STEP_SECONDS: f64 = 4.0;
/// At the end of a step the run must *settle*: its longest games are played out, at a few questions a batch. A step is this
/// many times as long as that took, up to `LONGEST_STEP` seconds.
const STEP_PER_SETTLING: f64 = 20.0;
/// For this long after the start, every part is a step, so that Ctrl-C has something to show.
const EARLY_SECONDS: f64 = 0.15;
/// With more entries than this, steps must be longer for batches to be as full, up to `LONGEST_STEP` seconds.
const LARGE_FIELD: f64 = 50.0;
const LONGEST_STEP: f64 = 30.0;
/// A *quick look* is a run with a time limit. It begins no step with less time left.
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

impl Goal {
    /// About the fewest games that could meet it, among so many entries.
    pub(super) fn least_games(&self, entries: usize, format: &Format) -> u64 {
        let for_precision = self.precision.map_or(0.0, |points| hoped_games(points, entries, format));
        self.games.unwrap_or(0).max(for_precision as u64)
    }
}

fn hoped_games(points: f64, entries: usize, format: &Format) -> f64 {
    entries as f64 / format.seats as f64
        * HOPEFUL_VARIANCE
        * (196.0 / format.scale().percent_in(points)).powi(2)
}

#[derive(Clone)]
pub(super) struct Pace {
    goal: Goal,
    /// Where the goal is next tested.
    pub target: Extent,
    /// The matches and the seconds of the latest part, so far.
    latest_matches: u64,
    latest_seconds: f64,
    /// How many matches have finished in those seconds.
    latest_finished: u64,
    /// Whether a part has begun that has no counts yet. Those of the part before it stand until then.
    is_new_part: bool,
    began: Instant,
    /// Seconds into the run: when the latest part began, when the last step ended, and when the last checkpoint came.
    part_began: f64,
    step_ended: f64,
    last_saved: f64,
    /// The seconds that it last took to settle.
    settling: f64,
}

impl Pace {
    pub fn new(goal: Goal, schedule: &mut Schedule, format: &Format) -> Self {
        let match_size = format.match_size() as u64;
        let for_games = schedule.covering(goal.games.unwrap_or(0).div_ceil(match_size));
        let for_precision = goal.precision.map(|points| {
            let games = hoped_games(points, schedule.entries(), format);
            let hoped = schedule.covering((games / match_size as f64) as u64);
            next_stopping_point(hoped.max(for_games))
        });
        Self {
            // Margins are shares of the range, so a precision is kept in percent of it.
            goal: Goal { precision: goal.precision.map(|points| format.scale().percent_in(points)), ..goal },
            target: for_precision.unwrap_or(for_games),
            latest_matches: 0,
            latest_seconds: 0.0,
            latest_finished: 0,
            is_new_part: false,
            began: Instant::now(),
            part_began: 0.0,
            step_ended: 0.0,
            last_saved: 0.0,
            settling: 0.0,
        }
    }

    /// The seconds since the run began.
    pub fn now(&self) -> f64 {
        self.began.elapsed().as_secs_f64()
    }

    /// The share of a quick look's time that has passed. It is zero in any other run.
    pub fn time_used(&self) -> f64 {
        self.goal.patience.map_or(0.0, |patience| self.now() / patience.as_secs_f64())
    }

    /// Begins a part, and gives its end. `None` if a quick look has no time for one.
    pub fn next_part(&mut self, schedule: &mut Schedule, reached: Extent) -> Option<Extent> {
        let played = schedule.matches(reached);
        let elapsed = self.now();
        let matches = self.latest_matches as f64;
        let seconds = self.latest_seconds.max(1e-6);
        self.part_began = elapsed;
        self.is_new_part = true;
        let left = self.goal.patience.map_or(f64::INFINITY, |patience| patience.as_secs_f64() - elapsed);
        let wanted = self.step_seconds(schedule.entries()).min(left);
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
        let end = next_stopping_point(end).min(self.target);
        let expected = (schedule.matches(end) - played) as f64 * seconds / matches;
        (played == 0 || left.is_infinite() || (left > SHORTEST_STEP && expected < left + STEP_SECONDS))
            .then_some(end)
    }

    /// The most matches to play before progress can be saved again.
    pub fn matches_per_slice(&self) -> u64 {
        let growth = (1.5 * STEP_SECONDS / self.latest_seconds.max(1e-6)).min(2.0 * MOST_GROWTH);
        let [by_started, by_finished] =
            [self.latest_matches, self.latest_finished].map(|matches| (matches as f64 * growth) as u64);
        // Games start at once while there is room for them, so only the finished ones show how slow the entries are.
        by_started.min(by_finished.max(self.latest_matches))
    }

    /// Counts more of the part's matches, whose games have all started, and the matches that have `finished` meanwhile.
    pub fn started(&mut self, matches: u64, finished: u64) {
        if std::mem::take(&mut self.is_new_part) {
            (self.latest_matches, self.latest_finished) = (0, 0);
        }
        self.latest_matches += matches;
        self.latest_finished += finished;
        self.latest_seconds = self.now() - self.part_began;
    }

    fn step_seconds(&self, entries: usize) -> f64 {
        let for_batches = STEP_SECONDS * entries as f64 / LARGE_FIELD;
        for_batches.max(STEP_PER_SETTLING * self.settling).clamp(STEP_SECONDS, LONGEST_STEP)
    }

    /// If it is, the next is due a while after this.
    pub fn is_checkpoint_due(&mut self) -> bool {
        let is_due = self.now() - self.last_saved > 0.75 * STEP_SECONDS;
        self.last_saved = if is_due { self.now() } else { self.last_saved };
        is_due
    }

    /// Whether the step ends with this part.
    pub fn must_settle(&self, schedule: &mut Schedule, end_of_part: Extent) -> bool {
        let (now, step) = (self.now(), self.step_seconds(schedule.entries()));
        let is_early = self.step_ended == 0.0 || now < EARLY_SECONDS;
        let matches_left = schedule.matches(self.target) - schedule.matches(end_of_part);
        let is_nearly_done = matches_left as f64 * self.latest_seconds < step * self.latest_matches as f64;
        end_of_part == self.target
            || is_early
            || self.goal.patience.is_some()
            || (now - self.step_ended > 0.5 * step && !is_nearly_done)
    }

    /// Calls `play_out`, which ends the step.
    pub fn settle<T>(&mut self, play_out: impl FnOnce() -> T) -> T {
        let began = self.now();
        let outcome = play_out();
        self.step_ended = self.now();
        (self.last_saved, self.settling) = (self.step_ended, self.step_ended - began);
        if self.goal.patience.is_some() {
            self.latest_seconds = self.step_ended - self.part_began;
        }
        outcome
    }

    /// Moves the target on if the widest margin is still too wide, and returns whether it did.
    pub fn extend_if_imprecise(&mut self, schedule: &mut Schedule, margin: impl FnOnce() -> f64) -> bool {
        let Some(too_wide_by) =
            self.goal.precision.map(|percent| 100.0 * margin() / percent).filter(|&ratio| ratio > 1.0)
        else {
            return false;
        };
        let played = schedule.matches(self.target);
        let needed = played as f64 * (1.01 * too_wide_by * too_wide_by).clamp(1.03, 16.0);
        let next = next_stopping_point(schedule.covering(needed.ceil() as u64));
        // A whole pass ends the doubt about lineups, and may be enough by itself.
        self.target = if self.target < Extent::Passes(1) { next.min(Extent::Passes(1)) } else { next };
        true
    }
}

/// After the second pass, passes are played in pairs, whose difference measures luck. Only a run's end may
/// split a pair.
pub(super) fn next_stopping_point(extent: Extent) -> Extent {
    match extent {
        Extent::Passes(passes @ 3..) => Extent::Passes(passes.next_multiple_of(2)),
        _ => extent,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Seed;
    use crate::games::{Game, Options, Purpose, truel::Truel};

    #[test]
    fn games_that_have_only_started_promise_no_speed() {
        let truel = Truel::configure(&Options::new(), Purpose::Tournament).unwrap();
        let mut schedule = Schedule::new(Seed(1), 3, (0..30).collect(), &[]);
        let mut slice_after = |finished| {
            let mut pace = Pace::new(Goal::default(), &mut schedule, truel.format());
            pace.started(1000, finished);
            pace.latest_seconds = 0.5;
            pace.matches_per_slice()
        };
        // A slice should take 6 s, which is 12 times as long.
        assert_eq!([0, 200, 1000, 1500].map(&mut slice_after), [1000, 2400, 12_000, 12_000]);
    }
}
