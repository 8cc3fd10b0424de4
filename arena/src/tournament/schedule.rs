//! Decides who meets whom, from the seed alone. It is pure.
//!
//! A *pass* is every lineup once. It is cut into *rounds*: put the entries on a circle, in an
//! order drawn from the seed, and a round is one lineup turned to every position. So each entry
//! plays equally often in a round. The rounds come in a shuffled order, and any first few are a
//! fair sample of the pass.

use std::collections::BTreeSet;

use rand::Rng as _;

use crate::engine::{Lineup, Seed};
use crate::games::MAX_SEATS;

/// How much of a tournament is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Extent {
    /// The first rounds of the first pass, but not all of them.
    Rounds(u64),
    /// Whole passes, at least one.
    Passes(u64),
}

/// The order in which the lineups of some rounds are played. It changes no result.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Order {
    /// In [`ZOrder`], which keeps few workers busy at a time.
    #[default]
    Tiles,
    /// Round by round, which keeps all equally busy. In a large field a sweep needs most workers anyway, and this way none has
    /// a small batch, or needs the memory for a large one.
    Rounds,
}

pub(super) struct Schedule {
    seats: usize,
    /// The entry at each position of the circle.
    circle: Vec<u16>,
    /// Each entry's group. Entries of one group never meet.
    groups: Vec<usize>,
    /// Whether any group has two entries.
    has_groups: bool,
    shuffle: Shuffle,
    /// How far `rounds` has got through the shuffle.
    tried: u64,
    /// The rounds so far: each one's positions, and the lineups up to its end.
    rounds: Vec<(Lineup, u64)>,
}

impl Schedule {
    /// `groups` has a number for each entry. At least `seats` of them aren't `absent`.
    pub fn new(seed: Seed, seats: usize, groups: Vec<usize>, absent: &[usize]) -> Self {
        let mut luck = seed.generator("schedule");
        let mut circle: Vec<u16> =
            (0..groups.len() as u16).filter(|&entry| !absent.contains(&entry.into())).collect();
        plugin_api::Rng::new(luck.next_u64()).shuffle(&mut circle);
        let shuffle = Shuffle { len: choose(circle.len() - 1, seats - 1), key: luck.next_u64() };
        let has_groups = groups.iter().collect::<BTreeSet<_>>().len() < groups.len();
        Self { seats, circle, groups, has_groups, shuffle, tried: 0, rounds: Vec::new() }
    }

    /// Burnside's lemma counts the lineups that differ by more than a turn of the circle.
    pub fn rounds_per_pass(&self) -> u64 {
        let entries = self.circle.len();
        let unmoved = |turn: usize| {
            let cycle = entries / gcd(entries, turn);
            if self.seats % cycle == 0 { choose(entries / cycle, self.seats / cycle) } else { 0 }
        };
        (0..entries).map(unmoved).sum::<u64>() / entries as u64
    }

    pub fn lineups_per_pass(&self) -> u64 {
        self.ways(self.seats, None)
    }

    /// The lineups of a pass that have this entry.
    pub fn lineups_with(&self, entry: usize) -> u64 {
        if self.circle.contains(&(entry as u16)) {
            self.ways(self.seats - 1, Some(self.groups[entry]))
        } else {
            0
        }
    }

    /// The ways to take one entry from each of `count` groups.
    fn ways(&self, count: usize, without: Option<usize>) -> u64 {
        let mut sizes = vec![0; self.groups.len()];
        self.circle.iter().for_each(|&entry| sizes[self.groups[usize::from(entry)]] += 1);
        without.into_iter().for_each(|group| sizes[group] = 0);
        let mut ways = [0; MAX_SEATS + 1];
        ways[0] = 1;
        for size in sizes {
            (1..=count).rev().for_each(|taken| ways[taken] += ways[taken - 1] * size);
        }
        ways[count]
    }

    /// The matches that an extent has.
    pub fn matches(&mut self, extent: Extent) -> u64 {
        match extent {
            Extent::Rounds(0) => 0,
            Extent::Rounds(rounds) => self.round(rounds - 1).1,
            Extent::Passes(passes) => passes * self.lineups_per_pass(),
        }
    }

    /// The smallest extent with at least this many matches, and at least one.
    pub fn covering(&mut self, matches: u64) -> Extent {
        let matches = matches.max(1);
        let pass = self.lineups_per_pass();
        if matches >= pass {
            return Extent::Passes(matches.div_ceil(pass));
        }
        while self.rounds.last().is_none_or(|&(_, so_far)| so_far < matches) {
            self.round(self.rounds.len() as u64);
        }
        let last = self.rounds.partition_point(|&(_, so_far)| so_far < matches);
        if self.rounds[last].1 == pass { Extent::Passes(1) } else { Extent::Rounds(last as u64 + 1) }
    }

    /// The lineups of a round, each with its turn of the circle.
    pub fn lineups(&mut self, round: u64) -> impl Iterator<Item = (usize, Lineup)> {
        let positions = self.round(round).0;
        self.turns(positions)
    }

    /// One of the lineups that [`Schedule::lineups`] has given.
    #[inline]
    pub fn lineup(&self, round: u64, turn: usize) -> Lineup {
        self.seated(self.rounds[round as usize].0, turn)
    }

    /// How many entries play.
    pub fn entries(&self) -> usize {
        self.circle.len()
    }

    pub fn z_order(&self) -> ZOrder {
        ZOrder::new(self.groups.len(), self.seats)
    }

    fn round(&mut self, round: u64) -> (Lineup, u64) {
        while self.rounds.len() as u64 <= round {
            // Every round has a lineup that includes position 0. The least such stands for it.
            let positions = self.with_position_zero(self.shuffle.at(self.tried));
            self.tried += 1;
            let to_zero = |&position: &u16| self.turned(positions, self.circle.len() - usize::from(position));
            if positions[..self.seats].iter().map(to_zero).all(|other| positions <= other) {
                let before = self.rounds.last().map_or(0, |&(_, so_far)| so_far);
                self.rounds.push((positions, before + self.turns(positions).count() as u64));
            }
        }
        self.rounds[round as usize]
    }

    fn turns(&self, positions: Lineup) -> impl Iterator<Item = (usize, Lineup)> {
        // A lineup that is spread evenly comes round again before the circle does.
        let entries = self.circle.len();
        let shorter =
            (2..=self.seats).rev().filter(|parts| entries % parts == 0).map(|parts| entries / parts);
        let period =
            shorter.into_iter().find(|&turn| self.turned(positions, turn) == positions).unwrap_or(entries);
        let mut turns = 0..period;
        std::iter::from_fn(
            #[inline(always)]
            move || {
                loop {
                    let turn = turns.next()?;
                    let lineup = self.seated(positions, turn);
                    if !self.has_groups || self.may_meet(&lineup) {
                        return Some((turn, lineup));
                    }
                }
            },
        )
    }

    fn may_meet(&self, lineup: &Lineup) -> bool {
        let group = |seat: usize| self.groups[usize::from(lineup[seat])];
        (1..self.seats).all(|seat| (0..seat).all(|other| group(seat) != group(other)))
    }

    #[inline]
    fn seated(&self, positions: Lineup, turn: usize) -> Lineup {
        self.sorted(
            #[inline(always)]
            |seat| {
                let position = usize::from(positions[seat]) + turn;
                self.circle[position.min(position.wrapping_sub(self.circle.len()))]
            },
        )
    }

    fn turned(&self, positions: Lineup, turn: usize) -> Lineup {
        self.sorted(|seat| ((usize::from(positions[seat]) + turn) % self.circle.len()) as u16)
    }

    /// It runs three times for each lineup, and sorts without a branch, which takes a fifth of the time.
    #[inline(always)]
    fn sorted(&self, member: impl Fn(usize) -> u16) -> Lineup {
        let mut lineup = Lineup::default();
        for seat in 0..self.seats {
            let mut highest = member(seat);
            for earlier in &mut lineup[..seat] {
                (*earlier, highest) = (highest.min(*earlier), highest.max(*earlier));
            }
            lineup[seat] = highest;
        }
        lineup
    }

    /// Position 0, and the `index`th choice of the other positions in the combinatorial number system.
    fn with_position_zero(&self, mut index: u64) -> Lineup {
        let mut positions = Lineup::default();
        let mut top = self.circle.len() - 1;
        for seat in (1..self.seats).rev() {
            let mut least = 0;
            while least + 1 < top {
                let middle = (least + top) / 2;
                if choose(middle, seat) <= index { least = middle } else { top = middle }
            }
            top = least;
            index -= choose(top, seat);
            positions[seat] = top as u16 + 1;
        }
        positions
    }
}

/// Puts lineups in Z-order: neighbours share most of their entries, at every scale, so few workers are in flight
/// at a time and their batches stay large.
pub(crate) struct ZOrder {
    seats: usize,
    /// The highest bits of each entry's index, with room after each bit for those of the other seats.
    spread: Vec<u64>,
}

impl ZOrder {
    /// The most bits of a key.
    pub const BITS: u32 = 42;

    pub fn new(entries: usize, seats: usize) -> Self {
        let bits = (0..=entries.ilog2()).rev().take(Self::BITS as usize / seats);
        let spread = |entry: u64| bits.clone().fold(0, |key, bit| key << seats | (entry >> bit) & 1);
        Self { seats, spread: (0..entries as u64).map(spread).collect() }
    }

    #[inline]
    pub fn key(&self, lineup: &Lineup) -> u64 {
        let mut key = 0;
        for &entry in &lineup[..self.seats] {
            key = key << 1 | self.spread[usize::from(entry)];
        }
        key
    }
}

/// A permutation of `0..len` that needs no memory: a Feistel network, repeated until it lands in range.
struct Shuffle {
    len: u64,
    key: u64,
}

impl Shuffle {
    fn at(&self, mut index: u64) -> u64 {
        let half = (u64::BITS - self.len.leading_zeros()).div_ceil(2);
        let mask = (1 << half) - 1;
        loop {
            let (left, right) = (0..8).fold((index >> half, index & mask), |(left, right), round| {
                (right, left ^ (plugin_api::Rng::new(self.key ^ (right << 3 | round)).next_u64() & mask))
            });
            index = left << half | right;
            if index < self.len {
                return index;
            }
        }
    }
}

fn choose(from: usize, count: usize) -> u64 {
    (0..count).fold(1, |ways, taken| ways * from.saturating_sub(taken) as u64 / (taken as u64 + 1))
}

fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_class_of_thirty_has_4060_lineups() {
        let mut schedule = Schedule::new(Seed(1), 3, (0..30).collect(), &[]);
        assert_eq!(schedule.lineups_per_pass(), 4060);
        assert_eq!(schedule.covering(4061), Extent::Passes(2));
        assert_eq!(schedule.covering(1), Extent::Rounds(1));
    }

    #[test]
    fn the_largest_field_needs_no_list_of_its_rounds() {
        let mut schedule = Schedule::new(Seed(1), 6, (0..2000).collect(), &[]);
        assert_eq!(schedule.covering(5000), Extent::Rounds(3));
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn a_pass_is_every_lineup_once_in_balanced_rounds(seats in 2..=6usize, more in 0..8usize, seed: u128) {
            let entries = seats + more;
            let mut schedule = Schedule::new(Seed(seed), seats, (0..entries).collect(), &[]);
            let mut seen = BTreeSet::new();
            for round in 0..schedule.rounds_per_pass() {
                let mut games = vec![0; entries];
                for (_, lineup) in schedule.lineups(round) {
                    prop_assert!(seen.insert(lineup) && lineup[..seats].is_sorted_by(|a, b| a < b));
                    lineup[..seats].iter().for_each(|&entry| games[usize::from(entry)] += 1);
                }
                prop_assert!(games[0] > 0 && games.iter().all(|&count| count == games[0]));
            }
            let subsets = (0..1u32 << entries).filter(|subset| subset.count_ones() as usize == seats).count();
            prop_assert_eq!((seen.len(), schedule.lineups_per_pass() as usize), (subsets, subsets));
        }

        #[test]
        fn a_group_never_meets_itself(groups in prop::collection::vec(0..5usize, 5..10), seed: u128) {
            let mut schedule = Schedule::new(Seed(seed), 3, groups.clone(), &[]);
            let mut count = 0;
            for round in 0..schedule.rounds_per_pass() {
                for (_, lineup) in schedule.lineups(round) {
                    count += 1;
                    let met: BTreeSet<_> = lineup[..3].iter().map(|&entry| groups[usize::from(entry)]).collect();
                    prop_assert_eq!(met.len(), 3);
                }
            }
            prop_assert_eq!(count, schedule.lineups_per_pass());
        }
    }
}
