//! Is one strategy better than another, against the same opponents on the same dice? It starts workers, and
//! reads the clock.
//!
//! It looks at the difference at ever longer intervals, and stops once the answer is clear.
//! Each look spends a part of the 5% error rate, and the parts add up to no more than that. So the
//! interval holds at whichever look it stops.
//!
//! In a look with slow opponents, the matches with one are a *part* of their own, which gets fewer games and its due
//! weight. Such a look also ends when its time is up.

use std::time::Instant;

use super::comparison::Sums;
pub use super::comparison::{Comparison, Verdict};
use super::sampling::{CandidateField, Matches, Opponents, Scored};
pub use crate::compat::analysis::compare::*;
use crate::engine::{Contest, Halt};
use crate::entries::{Entry, LeftOut};
use crate::tournament::{
    Candidates, LONGEST_TRIAL, Notice, Progress, Referees, RunError, RunPlan, Shares, SlowEntry, Stopped,
    Timekeeper, Trial, Trials, Watcher,
};
use crate::worker::Cost;

/// The first look is after this many matches, and each later one after `GROWTH` times as many as the last.
const FIRST_LOOK: u64 = 100;
const GROWTH: f64 = 1.5;
/// A slow part has this many in the first look.
const FIRST_SLOW_LOOK: u64 = 4;
/// The most matches whose results are held at once.
const MOST_HELD: u64 = 1 << 17;

/// Runs `attempt` on the class's entries, and again without each one that it finds at fault. It stops if one of
/// `own` is at fault. It also returns the files that were left out.
pub(super) fn against_field<T>(
    plan: &RunPlan<'_>,
    own: &[Entry],
    class: &mut dyn Candidates,
    watcher: Watcher<'_>,
    mut attempt: impl FnMut(&[Entry], &Trials<'_>, Watcher<'_>) -> Result<T, Stopped>,
) -> Result<(T, Vec<LeftOut>), Stopped> {
    class.remove(&|entry| own.iter().any(|own| own.is_same_file(entry)));
    let mut trials = Trials::for_run(plan, Trial::Play);
    loop {
        let entrants = trials.nonempty_entrants(class, watcher)?;
        match attempt(&entrants.entries, &trials, watcher) {
            Err(Stopped::By(culprit)) if entrants.entries.iter().any(|entry| entry.is(&culprit.entry)) => {
                trials.strike(class, *culprit)
            }
            outcome => return Ok((outcome?, entrants.left_out)),
        }
    }
}

/// The plan's `games` is the most to play, and its `precision` the least difference that matters.
pub(crate) fn compare_entries(
    plan: &RunPlan<'_>,
    pair: &[Entry; 2],
    class: &mut dyn Candidates,
    watcher: Watcher<'_>,
) -> Result<Comparison, Stopped> {
    let (comparison, left_out) = against_field(plan, pair, class, watcher, |field, trials, watcher| {
        let fields = &pair.each_ref().map(|entry| CandidateField::new(field, entry));
        let patience = plan.goal.patience.map(|patience| trials.time_left(patience).as_secs_f64());
        let mut attempt = Attempt {
            plan,
            fields,
            trials,
            slow: Vec::new(),
            pair_costs: Default::default(),
            began: Instant::now(),
            patience,
        };
        let mut compared = attempt.play(watcher);
        if !attempt.slow.is_empty() {
            let names = attempt.slow.iter().flat_map(|slow| {
                match slow.name == fields[0].entries[fields[0].candidate].name {
                    true => slow_of_pair(pair, attempt.pair_costs, slow),
                    false => vec![slow.clone()],
                }
            });
            (plan.notify)(Notice::SharingWith(&names.collect::<Vec<_>>()));
            compared = attempt.play(watcher);
        }
        Ok(Comparison { opponents: field.len(), seed: plan.conditions.seed.to_string(), ..compared? })
    })?;
    Ok(Comparison { left_out, ..comparison })
}

/// The timekeeper takes the two candidates as one, `both`. These are the ones whose own calls account for that.
fn slow_of_pair(pair: &[Entry; 2], costs: [Cost; 2], both: &SlowEntry) -> Vec<SlowEntry> {
    let slow = pair.iter().zip(costs).filter(|(_, cost)| cost.per_call() >= both.cost.per_call() / 2.0);
    slow.map(|(entry, cost)| SlowEntry { name: entry.name.clone(), cost }).collect()
}

struct Attempt<'a> {
    plan: &'a RunPlan<'a>,
    fields: &'a [CandidateField; 2],
    trials: &'a Trials<'a>,
    /// A look stops as soon as it finds any, and is then played again.
    slow: Vec<SlowEntry>,
    /// What each candidate had cost by then.
    pair_costs: [Cost; 2],
    began: Instant,
    patience: Option<f64>,
}

/// The matches against one sort of opponents.
struct Part<'a> {
    opponents: Opponents<'a>,
    /// Its share of all lineups.
    weight: f64,
    sums: Sums,
    /// The matches that it has at the next look.
    target: u64,
    seconds: f64,
}

impl Part<'_> {
    fn seconds_per_match(&self) -> f64 {
        self.seconds / self.sums.matches as f64
    }
}

impl Attempt<'_> {
    fn play(&mut self, watcher: Watcher<'_>) -> Result<Comparison, Stopped> {
        let Self { plan, fields, .. } = *self;
        let format = plan.game.format();
        let contests =
            fields.each_ref().map(|field| Contest::new(plan.game, &field.entries, plan.conditions));
        // Each side has workers of its own, for the opponents too, so that nobody sees the same dice twice.
        let mut teams = contests.each_ref().map(|contest| Referees::one_of(2, contest, plan.jobs));
        let speeds = self.trials.speeds(&fields[0].entries);
        let timekeeper = Timekeeper::new(plan, &contests, &speeds);
        let is_sharing = !self.slow.is_empty();
        let minds_slow = !is_sharing && matches!(plan.shares, Shares::ByTime { .. });
        let size = format.match_size() as u64;
        let most = plan.goal.games.map_or(u64::MAX, |games| games.div_ceil(size));
        let slow = self.slow_opponents();
        let mut parts = self.parts(&slow, most);

        let mut latest = None;
        for look in 0.. {
            let planned = parts.iter().map(|part| part.target).sum::<u64>() * size;
            for index in 0..parts.len() {
                while parts[index].sums.matches < parts[index].target {
                    let played: u64 = parts.iter().map(|part| part.sums.matches).sum();
                    let part = &mut parts[index];
                    let numbers = part.sums.matches..part.target.min(part.sums.matches + MOST_HELD);
                    let count = numbers.end - numbers.start;
                    let matches =
                        Matches::against(part.opponents, format, &fields[0], plan.conditions.seed, numbers);
                    let began = Instant::now();
                    let mut scored = Vec::new();
                    for (side, referees) in teams.iter_mut().enumerate() {
                        let before = (2 * played + side as u64 * count) * size;
                        let mut go_on = |games| {
                            if minds_slow && self.slow.is_empty() {
                                self.slow = timekeeper.slow();
                                self.pair_costs = [0, 1]
                                    .map(|side| contests[side].conduct[fields[side].candidate].meter.read());
                            }
                            let may_go_on = if is_sharing {
                                !self.is_overdue(latest.is_some())
                            } else {
                                self.slow.is_empty()
                            };
                            may_go_on && watcher(Progress::Playing((before + games) / 2, planned))
                        };
                        match referees.play(&matches, &mut go_on) {
                            Ok(parts) if is_sharing || self.slow.is_empty() => {
                                scored.push(Scored::joined(parts))
                            }
                            Ok(_) | Err(Halt::Cancelled) => {
                                return latest.ok_or_else(|| self.nothing_to_show());
                            }
                            Err(halt) => return Err(Stopped::new(halt, referees.contest)),
                        }
                    }
                    part.sums.add(&scored[0], &scored[1]);
                    part.seconds += began.elapsed().as_secs_f64();
                }
            }
            let comparison = match &parts[..] {
                [quick, slow] => quick.sums.look(look).blend(slow.sums.look(look), slow.weight),
                _ => parts[0].sums.look(look),
            };
            if comparison.is_settled()
                || !self.raise_targets(&mut parts, most)
                || !watcher(Progress::Playing(planned, planned))
            {
                return Ok(comparison);
            }
            latest = Some(comparison);
        }
        unreachable!("the looks have no end")
    }

    fn slow_opponents(&self) -> Vec<usize> {
        let field = &self.fields[0];
        let is_slow = |entry: &usize| self.slow.iter().any(|slow| slow.name == field.entries[*entry].name);
        // A slow candidate makes every match slow.
        let slow: Vec<usize> = (0..field.entries.len()).filter(is_slow).collect();
        if slow.contains(&field.candidate) { vec![field.candidate] } else { slow }
    }

    /// The quick part comes first. A part without lineups is left out.
    fn parts<'s>(&self, slow: &'s [usize], most: u64) -> Vec<Part<'s>> {
        let field = &self.fields[0];
        let opponents = field.entries.len() - 1;
        let quick = if slow.contains(&field.candidate) { 0 } else { opponents - slow.len() };
        let seats = 0..self.plan.game.format().seats - 1;
        let weight: f64 =
            seats.map(|seat| quick.saturating_sub(seat) as f64 / (opponents - seat) as f64).product();
        let parts = [
            (Opponents::Without(slow), weight, FIRST_LOOK.min(most)),
            (Opponents::WithOneOf(slow), 1.0 - weight, FIRST_SLOW_LOOK),
        ];
        let part = |(opponents, weight, target)| Part {
            opponents,
            weight,
            target,
            sums: Sums::new(self.plan),
            seconds: 0.0,
        };
        parts.into_iter().map(part).filter(|part| part.weight > 0.0).collect()
    }

    /// Plans the next look. It returns whether there is one.
    fn raise_targets(&self, parts: &mut [Part<'_>], most: u64) -> bool {
        // By Neyman's rule, each part's matches should be in proportion to this.
        let due = |part: &Part<'_>| part.weight / part.seconds_per_match().sqrt();
        let scale =
            parts.iter().map(|part| part.sums.matches as f64 / due(part)).fold(f64::INFINITY, f64::min);
        let is_alone = parts.len() == 1;
        for part in parts.iter_mut() {
            let wanted = if is_alone { part.target as f64 } else { scale * due(part) };
            part.target = most.min((wanted * GROWTH) as u64).max(part.target);
        }
        let more = |part: &Part<'_>| (part.target - part.sums.matches) as f64;
        let seconds: f64 = parts.iter().map(|part| more(part) * part.seconds_per_match()).sum();
        let affordable = (self.seconds_left() / seconds).clamp(0.0, 1.0);
        for part in parts.iter_mut().filter(|_| affordable < 1.0) {
            part.target = part.sums.matches + (0.9 * affordable * more(part)) as u64;
        }
        affordable > 0.2 && parts.iter().any(|part| more(part) > 0.0)
    }

    /// Only a look with slow entries minds its time.
    fn seconds_left(&self) -> f64 {
        let patience = self.patience.filter(|_| !self.slow.is_empty());
        patience.map_or(f64::INFINITY, |patience| patience - self.began.elapsed().as_secs_f64())
    }

    fn is_overdue(&self, has_answer: bool) -> bool {
        self.seconds_left() < if has_answer { 0.0 } else { -LONGEST_TRIAL }
    }

    fn nothing_to_show(&self) -> Stopped {
        let too_slow =
            "the games are too slow for a quick comparison; give --games or --precision, and it waits";
        Stopped::Error(if self.is_overdue(false) {
            RunError::with_message(too_slow)
        } else {
            RunError::Interrupted
        })
    }
}
