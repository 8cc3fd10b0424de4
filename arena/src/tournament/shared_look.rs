//! Plays a look in which some entries are slow. It runs referee threads, and reads the clock.
//!
//! The quick games and the slow games take *turns*. The clock decides how many each gets, and nothing else, so the
//! two counts are enough to play the same look again.

use std::time::{Duration, Instant};

use super::blend::{Blend, SplitTally};
use super::pace::next_stopping_point;
use super::rechecks::Rechecks;
use super::schedule::{Extent, Order, Schedule};
use super::slices::JobList;
use super::slow_games::{SlowLineups, SlowMatches};
use super::{
    Checkpoint, Ending, Keeper, Progress, Referees, RunError, RunPlan, Shares, Stopped, Tally, Watcher, Work,
};
use super::{LONGEST_TRIAL, SlowEntry};
use crate::engine::{Contest, Halt};
use crate::entries::Entry;
use crate::worker::Usage;

/// In less time than this, a large class can't meet a slow entry and play its own games too.
pub(super) const SHORTEST_SHARED_LOOK: Duration = Duration::from_secs(3);
/// The least and the most of the time that the slow games get, while the others still need some.
const SLOW_SHARE: [f64; 2] = [0.25, 0.85];
/// A turn is planned to take this long at the least and at the most.
const TURN_SECONDS: [f64; 2] = [0.05, 3.0];
/// A turn's rate says little about one that is many times as large.
const MOST_GROWTH: f64 = 32.0;
/// A turn that is still going this long after the look's time is dropped.
const GRACE_SECONDS: f64 = 0.3;
/// The most slow matches that are listed at once.
const MOST_LISTED: u64 = 1 << 16;

const QUICK: usize = 0;
const SLOW: usize = 1;

/// What the turns of one part have taken.
#[derive(Clone, Copy, Default)]
struct Turns {
    matches: u64,
    seconds: f64,
    latest_matches: u64,
    seconds_per_match: f64,
    /// Whether it can have no more.
    is_done: bool,
}

/// The part that has had the least of its share of the time, so that the standings are fair at any moment.
fn furthest_behind(turns: &[Turns; 2], slow_share: f64) -> Option<usize> {
    // A part without a turn has had no time, so the slow games get their first early. The shares follow from it.
    let had = |part: usize| turns[part].seconds / [1.0 - slow_share, slow_share][part].max(f64::EPSILON);
    [QUICK, SLOW].into_iter().filter(|&part| !turns[part].is_done).min_by(|&a, &b| had(a).total_cmp(&had(b)))
}

pub(super) struct SharedLook<'a> {
    plan: &'a RunPlan<'a>,
    entries: &'a [Entry],
    /// Its results stay unplayed, since a look that is resumed plays evenly. Its split tally has the counts.
    pub checkpoint: Checkpoint,
    patience: Option<Duration>,
    empty: Tally,
    /// `None` if the quick entries have no lineup of their own.
    quick: Option<Schedule>,
    reached: Extent,
    slow: SlowLineups,
    favours_slow: bool,
    turns: [Turns; 2],
    began: Instant,
}

impl<'a> SharedLook<'a> {
    pub fn new(
        plan: &'a RunPlan<'a>,
        entries: &'a [Entry],
        mut checkpoint: Checkpoint,
        slow: &[SlowEntry],
        patience: Option<Duration>,
    ) -> Self {
        let format = plan.game.format();
        let results = &checkpoint.results;
        let indices: Vec<usize> = slow.iter().filter_map(|slow| results.index_of(&slow.name)).collect();
        let whole = results.schedule(format.seats).expect("there is an entrant for each seat");
        let quick =
            results.schedule_without(format.seats, &indices).filter(|quick| quick.lineups_per_pass() > 0);
        let empty = results.tallies.clone();
        let favours_slow = matches!(plan.shares, Shares::ByTime { favourite: Some(own) }
            if indices.iter().any(|&entry| entries[entry].is(own)));
        let per_game = slow.iter().map(|slow| slow.cost.per_game()).sum::<f64>() / slow.len() as f64;
        let slow_members = (format.seats * slow.len()) as f64 / entries.len() as f64;
        let seconds_per_match =
            per_game * slow_members.max(1.0) * format.match_size() as f64 / plan.jobs as f64;
        let slow = SlowLineups::new(plan.conditions.seed, format.seats, results.groups(), indices.clone());
        checkpoint.split = Some(SplitTally::new(&empty, indices, &whole, quick.as_ref()));
        let turns = [
            Turns { is_done: quick.is_none(), ..Default::default() },
            Turns { seconds_per_match, ..Default::default() },
        ];
        let reached = Extent::Rounds(0);
        let began = Instant::now();
        Self { plan, entries, checkpoint, patience, empty, quick, reached, slow, favours_slow, turns, began }
    }

    pub fn play(
        &mut self,
        rechecks: &mut Rechecks<'_>,
        watcher: Watcher<'_>,
        keeper: &mut dyn Keeper,
    ) -> Result<(Vec<Usage>, Ending), Stopped> {
        let contest = Contest::new(self.plan.game, self.entries, self.plan.conditions);
        let mut referees = Referees::new(&contest, self.plan.jobs);
        let all = self.entries.len();
        keeper.keep(&self.checkpoint, self.entries, true).map_err(RunError::Unsaved)?;
        referees.warm_up(&mut || watcher(Progress::Screening(all, all)));
        let ending = loop {
            let (part, matches) = match self.next_turn() {
                Ok(turn) => turn,
                Err(ending) => break ending,
            };
            match self.take_turn(part, matches, &mut referees, watcher) {
                Ok(()) => {}
                Err(Halt::Cancelled) if self.is_overdue() => break Ending::OutOfTime,
                Err(Halt::Cancelled) => break Ending::Interrupted,
                Err(halt) => return Err(Stopped::new(halt, &contest)),
            }
            rechecks.when_due(&mut referees, &mut self.checkpoint);
            keeper.keep(&self.checkpoint, self.entries, false).map_err(RunError::Unsaved)?;
        };
        rechecks.now(&mut referees, &mut self.checkpoint);
        self.checkpoint.is_complete = ending != Ending::Interrupted;
        keeper.keep(&self.checkpoint, self.entries, true).map_err(RunError::Unsaved)?;
        if self.matches() == 0 && ending == Ending::Interrupted {
            return Err(RunError::Interrupted.into());
        }
        Ok((referees.usage(), ending))
    }

    pub fn slow_games(&self) -> u64 {
        self.turns[SLOW].matches * self.match_size()
    }

    fn matches(&self) -> u64 {
        self.turns[QUICK].matches + self.turns[SLOW].matches
    }

    fn match_size(&self) -> u64 {
        self.plan.game.format().match_size() as u64
    }

    fn seconds_left(&self) -> f64 {
        self.patience
            .map_or(f64::INFINITY, |patience| patience.as_secs_f64() - self.began.elapsed().as_secs_f64())
    }

    /// A look that has nothing to show yet waits longer.
    fn is_overdue(&self) -> bool {
        self.seconds_left() < -if self.matches() > 0 { GRACE_SECONDS } else { LONGEST_TRIAL }
    }

    /// The part whose turn it is, and about how many matches it gets. Otherwise, why the look is over.
    fn next_turn(&mut self) -> Result<(usize, u64), Ending> {
        let size = self.match_size();
        if let Shares::As { sharing, .. } = self.plan.shares {
            let quick_games = self.plan.goal.games.unwrap_or(0).saturating_sub(sharing.slow_games);
            let wanted = [quick_games, sharing.slow_games].map(|games| games.div_ceil(size));
            let left = |part: usize| wanted[part].saturating_sub(self.turns[part].matches);
            let is_unplayed = |part: usize| part == QUICK && self.turns[part].matches == 0;
            let part = [QUICK, SLOW]
                .into_iter()
                .find(|&part| !self.turns[part].is_done && (left(part) > 0 || is_unplayed(part)));
            return part.map(|part| (part, left(part))).ok_or(Ending::Complete);
        }
        if !self.turns[QUICK].is_done && self.turns[QUICK].matches == 0 {
            return Ok((QUICK, 1));
        }
        let share = self.slow_share().ok_or(Ending::Complete)?;
        let left = self.seconds_left();
        let spent = self.turns[QUICK].seconds + self.turns[SLOW].seconds;
        // Without an end in sight, each turn is as long as all before it.
        let horizon = spent + if left.is_finite() { left } else { spent.max(10.0 * TURN_SECONDS[0]) };
        let owed = |part: usize| [1.0 - share, share][part] * horizon - self.turns[part].seconds;
        let part = furthest_behind(&self.turns, share);
        let part = part.filter(|_| left > TURN_SECONDS[0] || self.matches() == 0).ok_or(Ending::OutOfTime)?;
        let turns = self.turns[part];
        let seconds = if self.turns[1 - part].is_done { horizon - spent } else { owed(part) };
        // A turn that overruns is lost, so the last ones are ever shorter.
        let seconds = seconds.clamp(TURN_SECONDS[0], TURN_SECONDS[1]).min(0.8 * left);
        // The first slow turn is planned from a rough rate, so it must leave room for being wrong.
        let seconds = if turns.matches == 0 { seconds.min(SLOW_SHARE[0] * left) } else { seconds };
        // The shares change much once every entry has met a slow one, so they are worked out again then.
        let to_meet_all = self.entries.len().div_ceil(self.plan.game.format().seats - 1) as u64;
        let most = match to_meet_all.saturating_sub(turns.matches) {
            missing @ 1.. if part == SLOW => missing as f64,
            _ => turns.latest_matches as f64 * MOST_GROWTH,
        };
        let matches = ((seconds / turns.seconds_per_match).min(most) as u64).max(1);
        let matches = if part == QUICK { self.quick_end(matches).1 } else { matches };
        if self.matches() > 0 && matches as f64 * turns.seconds_per_match > left + GRACE_SECONDS / 2.0 {
            self.turns[part].is_done = true;
            return self.next_turn();
        }
        Ok((part, matches))
    }

    /// The share of the time for the slow games that makes the quick entries' intervals narrowest, by Neyman's rule.
    /// `None` once the goal is met.
    fn slow_share(&self) -> Option<f64> {
        let split = self.checkpoint.split.as_ref().expect("a shared look has one");
        let blend = Blend::new(split, self.plan.game.format());
        let goal = self.plan.goal;
        let is_precise = |entry: usize| {
            blend.is_measured(entry)
                && goal.precision.is_none_or(|points| {
                    100.0 * blend.estimate(entry).margin()
                        <= self.plan.game.format().scale().percent_in(points)
                })
        };
        let quick = || (0..self.entries.len()).filter(|&entry| split.weights[entry] < 1.0);
        if self.matches() * self.match_size() >= goal.games.unwrap_or(0) && split.slow.matches > 0 {
            if (0..self.entries.len()).all(is_precise) {
                return None;
            } else if quick().all(is_precise) {
                return Some(1.0);
            }
        }
        let [quick, slow] = [QUICK, SLOW].map(|part| {
            let variance: f64 = quick().map(|entry| blend.spreads(entry)[part].variance).sum();
            let turns = self.turns[part];
            (variance * turns.matches as f64 * turns.seconds_per_match).sqrt()
        });
        let [least, most] = SLOW_SHARE;
        Some(match slow / (quick + slow) {
            _ if self.favours_slow => most,
            share if share > 0.0 => share.clamp(least, most),
            _ => 0.5,
        })
    }

    /// Where a quick turn of about so many matches ends, and how many it then has.
    fn quick_end(&mut self, matches: u64) -> (Extent, u64) {
        let schedule = self.quick.as_mut().expect("only quick lineups get a quick turn");
        let played = self.turns[QUICK].matches;
        let end = schedule.covering(played + matches);
        let end = if matches!(self.plan.shares, Shares::As { .. }) { end } else { next_stopping_point(end) };
        (end, schedule.matches(end) - played)
    }

    fn take_turn(
        &mut self,
        part: usize,
        matches: u64,
        referees: &mut Referees<'_>,
        watcher: Watcher<'_>,
    ) -> Result<(), Halt> {
        let format = self.plan.game.format();
        let began = Instant::now();
        let mut tally = self.empty.clone();
        if part == QUICK {
            let (end, _) = self.quick_end(matches);
            let mut schedule = self.quick.take().expect("only quick lineups get a quick turn");
            let mut jobs = 0;
            while let Some(list) = JobList::new(&mut schedule, format, self.reached..end, Order::Tiles, jobs)
            {
                let slice = list.slice(jobs, u64::MAX, &self.empty, None).expect("a list has jobs");
                self.play_all(&slice, &mut tally, referees, watcher)?;
                jobs = slice.numbers.end;
            }
            (self.quick, self.reached) = (Some(schedule), end);
        } else {
            let first = self.turns[SLOW].matches;
            let numbers = first..first + matches.min(MOST_LISTED);
            let work = SlowMatches::new(format, &self.empty, &mut self.slow, numbers);
            self.play_all(&work, &mut tally, referees, watcher)?;
        }
        let seconds = began.elapsed().as_secs_f64();
        let turns = &mut self.turns[part];
        turns.matches += tally.matches;
        turns.seconds += seconds;
        turns.latest_matches = tally.matches;
        turns.seconds_per_match = seconds / tally.matches as f64;
        let split = self.checkpoint.split.as_mut().expect("a shared look has one");
        if part == QUICK { &mut split.quick } else { &mut split.slow }.add(&tally);
        Ok(())
    }

    fn play_all(
        &self,
        work: &impl Work<Sum = Tally>,
        tally: &mut Tally,
        referees: &mut Referees<'_>,
        watcher: Watcher<'_>,
    ) -> Result<(), Halt> {
        let before = (self.matches() + tally.matches) * self.match_size();
        let planned = self.plan.goal.least_games(self.entries.len(), self.plan.game.format());
        let mut go_on = |games| watcher(Progress::Playing(before + games, planned)) && !self.is_overdue();
        if !go_on(0) {
            return Err(Halt::Cancelled);
        }
        referees.play(work, &mut go_on)?.iter().for_each(|sum| tally.add(sum));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_part_with_the_smaller_share_gets_its_turns_too() {
        let next = |seconds: [f64; 2], share| {
            furthest_behind(&seconds.map(|seconds| Turns { seconds, ..Default::default() }), share)
        };
        assert_eq!(next([1.0, 9.0], 0.85), Some(QUICK));
        assert_eq!(next([2.0, 8.0], 0.85), Some(SLOW));
        assert_eq!(next([0.001, 0.0], 0.25), Some(SLOW));
        assert_eq!(next([0.001, 9.0], 1.0), Some(SLOW));
    }
}
