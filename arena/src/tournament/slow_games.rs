//! Draws a sample of the lineups that have a slow entry, from the seed alone. It is pure.
//!
//! Every such lineup is as likely as any other. But there may be hardly more of these matches than there are entries,
//! so the draws are balanced: the slow entries take turns, and the quick ones are dealt from a shuffled deck.

use std::ops::Range;

use plugin_api::Rng;
use rand::Rng as _;

use super::{FIRST_SCORED, Tally, Work};
use crate::engine::{Fault, Job, Lineup, Seed, lineup_of};
use crate::games::{Format, Outcomes};

pub(super) struct SlowLineups {
    seats: usize,
    /// Each entry's group. Entries of one group never meet.
    groups: Vec<usize>,
    slow: Vec<usize>,
    quick: Vec<usize>,
    rng: Rng,
    turn: usize,
    /// The next to be dealt is at the end.
    deck: Vec<usize>,
}

impl SlowLineups {
    /// `slow` is sorted, and isn't empty. There must be a group for each seat.
    pub fn new(seed: Seed, seats: usize, groups: Vec<usize>, slow: Vec<usize>) -> Self {
        let quick = (0..groups.len()).filter(|entry| slow.binary_search(entry).is_err()).collect();
        let rng = Rng::new(seed.generator("slow lineups").next_u64());
        Self { seats, groups, slow, quick, rng, turn: 0, deck: Vec::new() }
    }

    pub fn draw(&mut self) -> Lineup {
        loop {
            let mut members = self.slow_members();
            while members.len() < self.seats {
                match self.deck.iter().rposition(|entry| !members.contains(entry)) {
                    Some(card) => members.push(self.deck.remove(card)),
                    None => {
                        let mut fresh = self.quick.clone();
                        self.rng.shuffle(&mut fresh);
                        self.deck.splice(0..0, fresh);
                    }
                }
            }
            members.sort_unstable();
            let group = |seat: usize| self.groups[members[seat]];
            if (1..self.seats).all(|seat| (0..seat).all(|other| group(seat) != group(other))) {
                return lineup_of(members);
            }
        }
    }

    /// The slow entry whose turn it is, and any others that chance seats with it.
    fn slow_members(&mut self) -> Vec<usize> {
        let first = self.slow[self.turn % self.slow.len()];
        self.turn += 1;
        loop {
            let mut members = vec![first];
            while members.len() < self.seats {
                let entry = self.rng.below(self.groups.len());
                members.extend(Some(entry).filter(|entry| !members.contains(entry)));
            }
            members.retain(|entry| self.slow.binary_search(entry).is_ok());
            // A lineup comes up in the turn of each of its slow members, so it is kept only once in as many times.
            if self.rng.below(members.len()) == 0 {
                return members;
            }
        }
    }
}

/// Some matches of the sample. Each has a repetition of its own, since a lineup may be drawn again.
pub(super) struct SlowMatches<'a> {
    format: &'a Format,
    empty: &'a Tally,
    matches: Vec<(Lineup, u64)>,
}

impl<'a> SlowMatches<'a> {
    /// `lineups` must have given all the matches before `numbers`.
    pub fn new(format: &'a Format, empty: &'a Tally, lineups: &mut SlowLineups, numbers: Range<u64>) -> Self {
        Self {
            format,
            empty,
            matches: numbers.map(|number| (lineups.draw(), FIRST_SCORED + number)).collect(),
        }
    }
}

impl Work for SlowMatches<'_> {
    type Sum = Tally;

    fn jobs(&self) -> u64 {
        self.matches.len() as u64
    }

    fn job(&self, index: u64) -> Job {
        let (lineup, repetition) = self.matches[index as usize];
        Job::matches(self.format, lineup, repetition..repetition + 1)
    }

    fn is_slow(&self) -> bool {
        true
    }

    fn empty_sum(&self) -> Tally {
        self.empty.clone()
    }

    fn add_effort(&self, tally: &mut Tally, entry: usize, effort: [u64; 2]) {
        tally.record_effort(entry, effort);
    }

    fn add(&self, tally: &mut Tally, job: &Job, outcomes: Outcomes<'_>, faults: &[Fault]) -> u64 {
        tally.record_as(true, self.format, job, outcomes, faults);
        outcomes.len() as u64
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    fn counts(groups: &[usize], slow: &[usize], draws: usize) -> BTreeMap<Lineup, usize> {
        let mut lineups = SlowLineups::new(Seed(1), 3, groups.to_vec(), slow.to_vec());
        let mut counts = BTreeMap::new();
        (0..draws).for_each(|_| *counts.entry(lineups.draw()).or_default() += 1);
        counts
    }

    #[test]
    fn every_lineup_with_a_slow_entry_is_as_likely() {
        // Of 20 lineups, 4 have only quick entries. In the second class, 4 more seat a group with itself.
        for (groups, slow, lineups) in [
            (&[0, 1, 2, 3, 4, 5][..], &[1, 4][..], 16),
            (&[0, 0, 2, 3, 4, 5], &[1, 4], 12),
            (&[0, 1, 2, 3], &[0, 1, 2], 4),
            (&[0, 1, 2, 3], &[0, 1, 2, 3], 4),
        ] {
            let counts = counts(groups, slow, 5000 * lineups);
            assert_eq!(counts.len(), lineups);
            // Four standard deviations.
            assert!(counts.values().all(|count| count.abs_diff(5000) < 280), "{counts:?}");
        }
    }

    #[test]
    fn each_quick_entry_meets_the_slow_one_before_any_meets_it_twice() {
        let groups: Vec<_> = (0..61).collect();
        let mut met: Vec<u16> =
            counts(&groups, &[7], 30).keys().flat_map(|lineup| lineup[..3].to_vec()).collect();
        met.sort_unstable();
        met.dedup();
        assert_eq!(met.len(), 61);
    }
}
