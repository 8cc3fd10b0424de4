//! Tells which entries are *slow*: so slow that a run would spend most of its time waiting for them. It reads clocks.

use std::time::Instant;

use super::{Notice, RunPlan, Shares, SlowEntry};
use crate::engine::Contest;
use crate::engine::custom::Rules;
use crate::linux::process;
use crate::worker::{Cost, JUDGED_AFTER_SECONDS, WARM_UP_SECONDS};

/// The most of an entry's own time that a look gives its trial. It is enough to judge the average call.
pub(crate) const LONGEST_TRIAL: f64 = WARM_UP_SECONDS + JUDGED_AFTER_SECONDS + 0.5;
/// The slow entries together take this many times as long as all else does. They would then make every interval of a
/// look over one and a half times as wide.
const DOMINANCE: f64 = 1.5;
/// Each of them takes this many times as long as the mean of the others.
const GAP: f64 = 10.0;
/// No entry is slow whose game takes less than this many seconds.
const LEAST_PER_GAME: f64 = 10e-6;
/// A run's own times count once an entry has taken this long.
const LEAST_EVIDENCE: f64 = 0.1;
/// A trial's calls come one by one, and each may cost the worker this much that isn't its strategy's doing.
const TRIAL_OVERHEAD: f64 = 25e-6;
/// A trial's times count from this many seconds on.
const LEAST_TRIAL_EVIDENCE: f64 = 0.005;
/// About what the arena itself needs for a call.
const HOST_PER_CALL: f64 = 0.25e-6;
/// A run of fixed length names its slow entries this long after it began, unless it has less than that left.
const NAMED_AFTER_SECONDS: f64 = 2.0;

/// How quick an entry was in its trial.
#[derive(Clone, Copy, Default)]
pub(crate) struct Speed {
    /// The cost of one match.
    pub cost: Cost,
    /// The seconds that a new worker takes beyond that.
    pub warm_up: f64,
}

impl Speed {
    /// From the costs of one match, played twice.
    pub(super) fn new(cold: Cost, warm: Cost) -> Self {
        let seconds = cold.seconds.min(warm.seconds) - TRIAL_OVERHEAD * warm.calls as f64;
        Self {
            cost: Cost { seconds: seconds.max(0.0), ..warm },
            warm_up: (cold.seconds - warm.seconds).max(0.0),
        }
    }
}

/// How long the slow entries need in a run among so many entries that has `games` left, over all its shards.
pub(super) fn seconds_left(slow: &[SlowEntry], plan: &RunPlan<'_>, games: u64, entries: usize) -> f64 {
    let seats = plan.game.format().seats;
    let games_each = games as f64 * seats as f64 / entries.max(seats) as f64;
    let per_game: f64 = slow.iter().map(|entry| entry.cost.per_game()).sum();
    let threads = plan.jobs.min(process::cores().len()).max(1) as u64;
    games_each * per_game / (threads * plan.shard.map_or(1, |shard| shard.of)) as f64
}

/// The entries that take most of the time, from the slowest down. All have played equally often.
fn dominant(costs: &[Cost], host_seconds: f64, least_seconds: f64) -> Vec<usize> {
    let mut order: Vec<usize> = (0..costs.len()).collect();
    order.sort_by(|&a, &b| costs[b].seconds.total_cmp(&costs[a].seconds));
    let all: f64 = costs.iter().map(|cost| cost.seconds).sum();
    let mut others = all + host_seconds;
    let mut count = 0;
    for (place, cost) in order.iter().map(|&entry| costs[entry]).enumerate() {
        if cost.seconds < least_seconds || cost.per_game() < LEAST_PER_GAME {
            break;
        }
        others -= cost.seconds;
        let mean = others / (costs.len() - place - 1) as f64;
        if all + host_seconds - others >= DOMINANCE * others && cost.seconds >= GAP * mean {
            count = place + 1;
        }
    }
    order.truncate(count);
    order
}

/// The same from the trials, in which the arena's own time says nothing of a run's.
fn dominant_in_trials(costs: &[Cost], rules_seconds: f64) -> Vec<usize> {
    // A built-in has no trial, so it counts as an average entry.
    let tried = costs.iter().filter(|cost| cost.calls > 0).count().max(1);
    let calls = costs.iter().map(|cost| cost.calls as usize).sum::<usize>() * costs.len() / tried;
    dominant(costs, HOST_PER_CALL * calls as f64 + rules_seconds, LEAST_TRIAL_EVIDENCE)
}

/// The slowest entries, if one match for everybody would overrun a look by far. The others then fit in half of it.
fn unaffordable(costs: &[Cost], plan: &RunPlan<'_>) -> Vec<usize> {
    let Shares::ByTime { .. } = plan.shares else { return Vec::new() };
    let patience = plan.goal.patience.map_or(LONGEST_TRIAL, |patience| patience.as_secs_f64());
    let format = plan.game.format();
    let in_round = |entry: usize| {
        costs[entry].per_game() * (format.match_size() * format.seats) as f64 / plan.jobs as f64
    };
    let mut round: f64 = (0..costs.len()).map(in_round).sum();
    if round < patience + LONGEST_TRIAL {
        return Vec::new();
    }
    let mut order: Vec<usize> = (0..costs.len()).collect();
    order.sort_by(|&a, &b| in_round(b).total_cmp(&in_round(a)));
    order.retain(|&entry| {
        let is_too_long = round > patience / 2.0;
        round -= in_round(entry);
        is_too_long
    });
    order
}

/// Watches the time that each entry takes in a run.
pub(crate) struct Timekeeper<'a> {
    plan: &'a RunPlan<'a>,
    /// They have the same entries, or entries that stand for each other.
    contests: &'a [Contest<'a>],
    speeds: &'a [Speed],
    /// Each entry's cost in its trial.
    tried: Vec<Cost>,
    /// What a teacher's rules have taken up to the end of the trials.
    rules_tried: f64,
    began: Instant,
    host_before: f64,
    has_named: bool,
}

impl<'a> Timekeeper<'a> {
    pub fn new(plan: &'a RunPlan<'a>, contests: &'a [Contest<'a>], speeds: &'a [Speed]) -> Self {
        let tried = speeds.iter().map(|speed| speed.cost).collect();
        Self {
            plan,
            contests,
            speeds,
            tried,
            rules_tried: rules_seconds(plan),
            began: Instant::now(),
            host_before: host_seconds(plan),
            has_named: false,
        }
    }

    /// Leaves out the arena's own time so far. Starting a large class would otherwise hide a slow entry for long.
    pub fn leave_out_the_start(&mut self) {
        self.host_before = host_seconds(self.plan);
    }

    /// Those that their trials, or else the games so far, show to be slow.
    pub fn slow(&self) -> Vec<SlowEntry> {
        let tried = &self.tried;
        let played: Vec<Cost> = (0..tried.len()).map(|entry| self.cost_so_far(entry)).collect();
        let found = [
            (unaffordable(tried, self.plan), tried),
            (dominant(&played, host_seconds(self.plan) - self.host_before, LEAST_EVIDENCE), &played),
            (dominant_in_trials(tried, self.rules_tried), tried),
        ];
        let mut slow = std::collections::BTreeMap::new();
        for (entries, costs) in found {
            entries.into_iter().for_each(|entry| _ = slow.entry(entry).or_insert(costs[entry]));
        }
        let name = |entry: usize| self.contests[0].entries[entry].name.clone();
        slow.into_iter().map(|(entry, cost)| SlowEntry { name: name(entry), cost }).collect()
    }

    /// The slow entries, if a look gains by sharing its time. It doesn't if every game needs one of them anyway, unless
    /// it can't even afford a round.
    pub fn worth_sharing_with(&self) -> Vec<SlowEntry> {
        let slow = self.slow();
        let has_quick_games = self.tried.len() - slow.len() >= self.plan.game.format().seats;
        if has_quick_games || !unaffordable(&self.tried, self.plan).is_empty() { slow } else { Vec::new() }
    }

    /// Names the slow entries, once, in a run that has this many games left over all its shards.
    pub fn name_the_slow(&mut self, games_left: u64) {
        if self.has_named || self.began.elapsed().as_secs_f64() < NAMED_AFTER_SECONDS {
            return;
        }
        let slow = self.slow();
        let seconds = seconds_left(&slow, self.plan, games_left, self.speeds.len());
        if seconds > NAMED_AFTER_SECONDS {
            self.has_named = true;
            (self.plan.notify)(Notice::HoldingUp(&slow, seconds));
        }
    }

    /// Without its workers' warming up, which fewer games wouldn't shorten.
    fn cost_so_far(&self, entry: usize) -> Cost {
        let costs = self.contests.iter().map(|contest| contest.conduct[entry].meter.read());
        let cost = costs.fold(Cost::default(), Cost::plus);
        let warm_up = self.speeds[entry].warm_up * (self.plan.jobs * self.contests.len()) as f64;
        Cost { seconds: (cost.seconds - 1.25 * warm_up).max(0.0), ..cost }
    }
}

/// The arena's own CPU time, with that of the built-ins and of a teacher's rules. A busy machine doesn't add to it.
fn host_seconds(plan: &RunPlan<'_>) -> f64 {
    process::cpu_time(std::process::id()).unwrap_or_default().as_secs_f64() + rules_seconds(plan)
}

fn rules_seconds(plan: &RunPlan<'_>) -> f64 {
    Rules::of(plan.game.info()).map_or(0.0, Rules::seconds)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn slow_among(seconds: &[f64], host: f64) -> Vec<usize> {
        let costs: Vec<_> =
            seconds.iter().map(|&seconds| Cost { seconds, calls: 3000, games: 1000 }).collect();
        dominant(&costs, host, LEAST_EVIDENCE)
    }

    #[test]
    fn only_entries_that_take_most_of_the_time_are_slow() {
        assert_eq!(slow_among(&[0.01, 1.0, 0.01, 0.01], 0.05), [1]);
        assert_eq!(slow_among(&[0.01, 1.0, 0.01, 0.01], 0.5), [0; 0], "the arena's own time counts");
        assert_eq!(slow_among(&[1.0, 1.1, 0.9, 1.0], 0.01), [0; 0], "none is slower than the others");
        assert_eq!(slow_among(&[0.001, 0.05, 0.001], 0.001), [0; 0], "it is too early to say");
    }

    #[test]
    fn a_trial_is_enough_to_find_a_slow_entry_in_a_large_class() {
        let quick = Cost { seconds: 0.0, calls: 150, games: 36 };
        let mut costs = [quick; 60];
        // One entry draws its games out, and another takes 0.4 ms for each of two shots a game.
        costs[3].calls = 1500;
        costs[7].seconds = 36.0 * 2.0 * 0.0004;
        assert_eq!(dominant_in_trials(&costs, 0.0), [7]);
        // A teacher's rules that take as long are what holds the run up.
        assert_eq!(dominant_in_trials(&costs, costs[7].seconds), [0; 0]);
        costs[7].seconds /= 10.0;
        assert_eq!(dominant_in_trials(&costs, 0.0), [0; 0]);
    }

    #[test]
    fn one_slow_entry_hides_no_other() {
        assert_eq!(slow_among(&[1.0, 0.001, 100.0, 0.001, 0.001], 0.01), [2, 0]);
        assert_eq!(slow_among(&[1.0, 1.0, 1.0, 0.001, 0.001], 0.01), [0, 1, 2]);
    }
}
