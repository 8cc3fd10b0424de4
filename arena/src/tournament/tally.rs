//! The counts of a tournament. They are integers, so any split of the work adds up exactly. It is pure.
//!
//! A *match* is one lineup, once, in every seating and variant. A pair of *repeats* is one lineup and variant,
//! played twice with different luck: the gap between the two measures how much of a score is luck. The stored keys
//! call such pairs `twins`.
//!
//! Where seats get points, `wins` adds those up, and it and the products are in the whole numbers of the game's [`Scale`].

use serde::{Deserialize, Serialize};

use crate::engine::{Fault, GameRef, Job};
use crate::games::{Format, MAX_SEATS, Outcome, Outcomes, Scale, side_by_side};
use crate::linux::memory;

/// The first pass's repetition. The one before is its unscored repeat, so that no worker meets any dice twice.
pub const FIRST_SCORED: u64 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub matches: u64,
    /// Games, by the way in which they ended.
    pub endings: Vec<u64>,
    /// In the order of the entries' names.
    pub entries: Vec<EntryTally>,
    /// `pairs[b][a]` is for the entries `a < b`.
    pub pairs: Vec<Vec<PairTally>>,
}

/// One entry's counts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EntryTally {
    pub matches: u64,
    /// By variant, then by seat.
    pub wins: Vec<u64>,
    /// The sum of its wins in a match, squared, over the first pass.
    pub squares: u64,
    /// The pairs of repeats that it played.
    pub twins: u64,
    /// The sum of the gap in its wins between repeats, squared.
    pub twin_squares: u64,
    /// Games that it forfeited.
    pub faults: u64,
    /// The first of those, and its cause.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_fault: Option<(GameRef, String)>,
    /// Its crashes and hangs, with those of unscored repeats.
    #[serde(default)]
    pub crashes: u64,
    /// In a game that counts it: what it spent, and what was needed, with unscored repeats included.
    #[serde(default, skip_serializing_if = "is_nothing")]
    pub effort: [u64; 2],
}

fn is_nothing(effort: &[u64; 2]) -> bool {
    *effort == [0; 2]
}

/// Two entries' counts, over the matches that they shared. It is stored as an array.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "PairRow", into = "PairRow")]
pub struct PairTally {
    pub matches: u64,
    /// Each one's wins, the earlier name's first.
    pub wins: [u64; 2],
    /// The sum of the product of their wins in a match, over the first pass.
    pub products: u64,
    /// The pairs of repeats that they shared.
    pub twins: u64,
    /// The sum of the product of their gaps between repeats.
    pub twin_products: i64,
}

type PairRow = (u64, u64, u64, u64, u64, i64);

impl From<PairRow> for PairTally {
    fn from((matches, first, second, products, twins, twin_products): PairRow) -> Self {
        Self { matches, wins: [first, second], products, twins, twin_products }
    }
}

impl From<PairTally> for PairRow {
    fn from(pair: PairTally) -> Self {
        (pair.matches, pair.wins[0], pair.wins[1], pair.products, pair.twins, pair.twin_products)
    }
}

impl EntryTally {
    /// Its wins in all.
    pub fn total(&self) -> u64 {
        self.wins.iter().sum()
    }

    /// Its total, and the sum of its squares, as if each greatest score were one win.
    pub(super) fn sums(&self, scale: Scale) -> [f64; 2] {
        [self.total() as f64 / scale.full(), self.squares as f64 / scale.full_product()]
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.effort = [0, 1].map(|part| self.effort[part].saturating_add(other.effort[part]));
        self.matches += other.matches;
        self.wins.iter_mut().zip(&other.wins).for_each(|(total, more)| *total += more);
        self.squares += other.squares;
        self.twins += other.twins;
        self.twin_squares += other.twin_squares;
        self.faults += other.faults;
        self.crashes += other.crashes;
        if let Some((game, cause)) = &other.first_fault {
            self.note_fault(*game, || cause.clone());
        }
    }

    fn note_fault(&mut self, game: GameRef, cause: impl FnOnce() -> String) {
        if self.first_fault.as_ref().is_none_or(|(first, _)| game < *first) {
            self.first_fault = Some((game, cause()));
        }
    }
}

impl Tally {
    pub(super) fn new(format: &Format, entries: usize, endings: usize) -> Self {
        let entry = EntryTally { wins: vec![0; format.variants.len() * format.seats], ..Default::default() };
        let pairs = (0..entries).map(|later| vec![PairTally::default(); later]).collect();
        Self { matches: 0, endings: vec![0; endings], entries: vec![entry; entries], pairs }
    }

    /// Whether counts that were read from a file could be those of so many entries.
    pub fn fits(&self, format: &Format, entries: usize) -> bool {
        let most = self.matches.saturating_mul(format.match_size() as u64);
        let most_wins = most.saturating_mul(format.scale().full() as u64);
        let is_game =
            |game: &GameRef| game.variant < format.variants.len() && game.seating < format.seatings.len();
        let entry_fits = |entry: &EntryTally| {
            entry.wins.len() == format.variants.len() * format.seats
                && entry.matches <= self.matches
                && entry.wins.iter().all(|&wins| wins <= most_wins)
                && entry.wins.iter().try_fold(0u64, |sum, &wins| sum.checked_add(wins)).is_some()
                && entry.first_fault.iter().all(|(game, _)| is_game(game))
        };
        let pair_fits = |a: usize, b: usize| {
            let pair = self.pair(a, b);
            pair.matches <= self.entries[a].matches && pair.wins[0] <= self.entries[a].total()
        };
        most < 1 << 50
            && self.entries.len() == entries
            && self.entries.iter().all(entry_fits)
            && self.pairs.iter().map(Vec::len).eq(0..entries)
            && (0..entries).all(|b| (0..b).all(|a| pair_fits(a, b) && pair_fits(b, a)))
    }

    /// The counts of two different entries, with `first`'s wins first.
    pub fn pair(&self, first: usize, second: usize) -> PairTally {
        let mut pair = self.pairs[first.max(second)][first.min(second)];
        if first > second {
            pair.wins.reverse();
        }
        pair
    }

    /// Counts a job of whole matches. Its first two repetitions are a pair of repeats, as are the next two, and
    /// so on. A repetition before [`FIRST_SCORED`] counts only as a repeat. Returns how many games are scored.
    pub(super) fn record(
        &mut self,
        format: &Format,
        job: &Job,
        outcomes: Outcomes<'_>,
        faults: &[Fault],
    ) -> u64 {
        let before = self.matches;
        self.record_as(job.repetitions.start <= FIRST_SCORED, format, job, outcomes, faults);
        (self.matches - before) * format.match_size() as u64
    }

    pub(super) fn record_effort(&mut self, entry: usize, effort: [u64; 2]) {
        self.entries[entry].add(&EntryTally { effort, ..Default::default() });
    }

    /// Only the matches of a first pass count towards the spread across lineups.
    pub(super) fn record_as(
        &mut self,
        is_first_pass: bool,
        format: &Format,
        job: &Job,
        outcomes: Outcomes<'_>,
        faults: &[Fault],
    ) {
        // A large field has a job for every few games, and loops of a known length are several times as quick.
        match format.seats {
            _ if outcomes.scale != Scale::Wins => self.count_points(is_first_pass, format, job, outcomes),
            1 => self.count::<1>(is_first_pass, format, job, outcomes.games),
            2 => self.count::<2>(is_first_pass, format, job, outcomes.games),
            3 => self.count::<3>(is_first_pass, format, job, outcomes.games),
            4 => self.count::<4>(is_first_pass, format, job, outcomes.games),
            5 => self.count::<5>(is_first_pass, format, job, outcomes.games),
            _ => self.count::<MAX_SEATS>(is_first_pass, format, job, outcomes.games),
        }
        for fault in faults {
            let game = job.game(fault.game);
            let entry = &mut self.entries[game.entry(format, fault.seat)];
            entry.crashes += u64::from(fault.cause.is_crash());
            if game.repetition >= FIRST_SCORED {
                entry.faults += 1;
                entry.note_fault(game, || fault.describe());
            }
        }
    }

    fn count<const SEATS: usize>(
        &mut self,
        is_first_pass: bool,
        format: &Format,
        job: &Job,
        outcomes: &[Outcome],
    ) {
        // In a large field the pairs aren't in the cache, and can come while the games are counted.
        for b in 1..SEATS {
            let pairs = self.pairs[usize::from(job.lineup[b])].as_ptr();
            for a in 0..b {
                memory::prefetch(pairs.wrapping_add(job.lineup[a].into()));
            }
        }
        let unscored = FIRST_SCORED.saturating_sub(job.repetitions.start) as usize;
        let mut outcomes = outcomes.iter();
        let mut wins = [0; SEATS];
        let mut gap_products = [[0; SEATS]; SEATS];
        for variant in 0..job.variants.len() {
            // A job has fewer than 65,536 games, so each member's wins by seat can share two words, 16 bits to a seat.
            let mut by_seat = [[0u64; 2]; SEATS];
            let mut gaps = [0; SEATS];
            for depth in 0..job.depth() {
                let is_scored = depth >= unscored;
                let mut block = [[0u64; 2]; SEATS];
                for (seating, outcome) in side_by_side(format.seatings.iter(), &mut outcomes) {
                    self.endings[usize::from(outcome.ending)] += u64::from(is_scored);
                    for seat in 0..SEATS {
                        block[usize::from(seating[seat])][seat / 4] +=
                            u64::from(outcome.winners.has(seat)) << (seat % 4 * 16);
                    }
                }
                for member in 0..SEATS {
                    let mut won = 0;
                    for seat in 0..SEATS {
                        won += i64::from((block[member][seat / 4] >> (seat % 4 * 16)) as u16);
                    }
                    gaps[member] = if depth % 2 == 0 { won } else { gaps[member] - won };
                    for word in 0..SEATS.div_ceil(4) {
                        by_seat[member][word] += u64::from(is_scored) * block[member][word];
                    }
                }
                for b in 0..SEATS * (depth % 2) {
                    for a in 0..b + 1 {
                        gap_products[b][a] += gaps[a] * gaps[b];
                    }
                }
            }
            for member in 0..SEATS {
                let totals =
                    &mut self.entries[usize::from(job.lineup[member])].wins[variant * SEATS..][..SEATS];
                for seat in 0..SEATS {
                    let won = u64::from((by_seat[member][seat / 4] >> (seat % 4 * 16)) as u16);
                    totals[seat] += won;
                    wins[member] += won;
                }
            }
        }

        let weight = i64::from(is_first_pass);
        self.add_match(format, job, &wins, |a, b| [weight * (wins[a] * wins[b]) as i64, gap_products[b][a]]);
    }

    /// The same where seats get points. Each product is rounded by itself, so that any split into jobs adds up alike.
    fn count_points(&mut self, is_first_pass: bool, format: &Format, job: &Job, outcomes: Outcomes<'_>) {
        let (seats, scale) = (format.seats, outcomes.scale);
        let unscored = FIRST_SCORED.saturating_sub(job.repetitions.start) as usize;
        let mut points = [0; MAX_SEATS];
        let mut gaps = [0; MAX_SEATS];
        let mut gap_products = [[0; MAX_SEATS]; MAX_SEATS];
        for block in 0..job.variants.len() * job.depth() {
            let (variant, depth) = (block / job.depth(), block % job.depth());
            let is_scored = u64::from(depth >= unscored);
            if depth % 2 == 0 {
                gaps.fill(0);
            }
            for (game, seating) in (block * format.seatings.len()..).zip(&format.seatings) {
                self.endings[usize::from(outcomes.games[game].ending)] += is_scored;
                for (seat, &member) in seating.iter().enumerate().take(seats) {
                    let (member, count) = (usize::from(member), outcomes.count(game, seat));
                    gaps[member] += if depth % 2 == 0 { count as i64 } else { -(count as i64) };
                    points[member] += is_scored * count;
                    self.entries[usize::from(job.lineup[member])].wins[variant * seats + seat] +=
                        is_scored * count;
                }
            }
            for b in 0..seats * (depth % 2) {
                for a in 0..b + 1 {
                    gap_products[b][a] += scale.product(gaps[a], gaps[b]);
                }
            }
        }
        let product = |a: usize, b: usize| {
            if is_first_pass { scale.product(points[a] as i64, points[b] as i64) } else { 0 }
        };
        self.add_match(format, job, &points[..seats], |a, b| [product(a, b), gap_products[b][a]]);
    }

    /// Adds a job's sums, by member. For members `a <= b`, `products` gives that of their wins, and that of their gaps.
    #[inline(always)]
    fn add_match(
        &mut self,
        format: &Format,
        job: &Job,
        wins: &[u64],
        products: impl Fn(usize, usize) -> [i64; 2],
    ) {
        let matches = job.depth() as u64 - FIRST_SCORED.saturating_sub(job.repetitions.start);
        let repeats = (job.depth() / 2 * format.variants.len()) as u64;
        self.matches += matches;
        for b in 0..wins.len() {
            let entry = &mut self.entries[usize::from(job.lineup[b])];
            let [square, gap_square] = products(b, b);
            entry.matches += matches;
            entry.squares += square as u64;
            entry.twins += repeats;
            entry.twin_squares += gap_square as u64;
            for a in 0..b {
                let [product, twin_products] = products(a, b);
                self.pairs[usize::from(job.lineup[b])][usize::from(job.lineup[a])].add(PairTally {
                    matches,
                    wins: [wins[a], wins[b]],
                    products: product as u64,
                    twins: repeats,
                    twin_products,
                });
            }
        }
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.matches += other.matches;
        self.endings.iter_mut().zip(&other.endings).for_each(|(total, more)| *total += more);
        self.entries.iter_mut().zip(&other.entries).for_each(|(total, more)| total.add(more));
        for (total, more) in self.pairs.iter_mut().flatten().zip(other.pairs.iter().flatten()) {
            total.add(*more);
        }
    }
}

impl PairTally {
    #[inline]
    fn add(&mut self, other: Self) {
        self.matches += other.matches;
        self.wins = [self.wins[0] + other.wins[0], self.wins[1] + other.wins[1]];
        self.products += other.products;
        self.twins += other.twins;
        self.twin_products += other.twin_products;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::games::{Counts, SCORE_RANGE, SeatSet};
    use crate::tournament::intervals::Scores;

    /// Three of four entries in each of their lineups, for so many repetitions. Each job has `depth` of those.
    fn tally_of(format: &Format, depth: usize, games: &[Outcome], counts: &[Counts]) -> Tally {
        let mut tally = Tally::new(format, 4, 1);
        let mut first = 0;
        for lineup in [[0, 1, 2], [0, 1, 3], [0, 2, 3], [1, 2, 3]] {
            for start in [0].into_iter().chain((2..6).step_by(depth)) {
                let end = if start == 0 { 2 } else { start + depth as u64 };
                let job = Job::matches(format, crate::engine::lineup_of(lineup), start..end);
                let own = first..first + job.games();
                let counts = counts.get(own.clone()).unwrap_or_default();
                tally.record(
                    format,
                    &job,
                    Outcomes { games: &games[own.clone()], counts, scale: format.scale() },
                    &[],
                );
                first = own.end;
            }
        }
        tally
    }

    fn with_range(range: &str) -> Format {
        Format { options: [(SCORE_RANGE.into(), range.into())].into(), ..Format::for_seats(3) }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        /// The intervals of wins are held to exact values by other tests, and these are held to those.
        #[test]
        fn points_at_the_ends_of_their_range_are_as_sure_as_wins(winners in prop::collection::vec(0..8u8, 144)) {
            let (wins, points) = (Format::for_seats(3), with_range("-3 to 997"));
            let games = Vec::from_iter(winners.iter().map(|&bits| Outcome { winners: SeatSet(bits), ending: 0 }));
            let count = |game: &Outcome| std::array::from_fn(|seat| u32::from(game.winners.has(seat)) * 100_000_000);
            let tallies = [tally_of(&wins, 2, &games, &[]), tally_of(&points, 2, &games, &Vec::from_iter(games.iter().map(count)))];
            // With more lineups in a pass than matches played, the spread across lineups counts too.
            let [expected, found] = [Scores::new(&tallies[0], &wins, 40), Scores::new(&tallies[1], &points, 40)];
            for entry in 1..4 {
                prop_assert_eq!(found.estimates[entry].score, expected.estimates[entry].score);
                let [expected, found] = [&expected, &found].map(|scores| scores.spread_between(0, entry).variance);
                prop_assert!((found / expected - 1.0).abs() < 1e-9);
            }
        }

        #[test]
        fn any_split_of_points_into_jobs_adds_up_alike(counts in prop::collection::vec(prop::array::uniform6(0..=100_000_000u32), 144)) {
            let (format, games) = (with_range("0 to 1"), [Outcome::default(); 144]);
            prop_assert_eq!(tally_of(&format, 2, &games, &counts), tally_of(&format, 4, &games, &counts));
        }
    }
}
