//! One entry against opponents who are drawn at random, on dice that another entry can meet too. It only lists jobs and adds up
//! their results.
//!
//! Match `n` has its own opponents and its own luck, which both follow from the seed. So matches
//! are independent, and two entries under one name can be compared match by match.

use std::ops::Range;

use plugin_api::Rng;
use rand::Rng as _;

pub use crate::compat::analysis::sampling::*;
use crate::engine::{Fault, Job, Lineup, Seed};
use crate::entries::{Entry, insert_by_name};
use crate::games::{Format, Outcomes, Scale};
use crate::tournament::{Estimate, Work, ZOrder, critical};

/// A field with one more entry in it, the candidate.
pub struct CandidateField {
    /// In the order of their names.
    pub entries: Vec<Entry>,
    /// The candidate's index in `entries`.
    pub candidate: usize,
}

impl CandidateField {
    /// `field` is sorted by name. The candidate's name, and so its dice, don't depend on who it is.
    pub fn new(field: &[Entry], candidate: &Entry) -> Self {
        let mut name = "candidate".to_owned();
        while field.iter().any(|entry| entry.name == name) {
            name.push('+');
        }
        let mut entries = field.to_vec();
        let index = insert_by_name(&mut entries, Entry { name, ..candidate.clone() });
        Self { entries, candidate: index }
    }
}

/// Some of the candidate's matches.
pub(super) struct Matches<'a> {
    format: &'a Format,
    candidate: usize,
    /// Each one's lineup and number, in an order that keeps batches large.
    lineups: Vec<(Lineup, u64)>,
    is_slow: bool,
}

/// Whom the candidate meets, where some of the field are slow.
#[derive(Clone, Copy)]
pub(super) enum Opponents<'a> {
    Without(&'a [usize]),
    WithOneOf(&'a [usize]),
}

/// How the candidate did in some matches.
#[derive(Default)]
pub(super) struct Scored {
    /// A match's number, and what its scores in each variant count as.
    pub wins: Vec<(u64, Vec<i64>)>,
    pub faults: u64,
}

impl<'a> Matches<'a> {
    pub fn new(format: &'a Format, field: &CandidateField, seed: Seed, numbers: Range<u64>) -> Self {
        Self::against(Opponents::Without(&[]), format, field, seed, numbers)
    }

    /// The field must have such opponents.
    pub fn against(
        opponents: Opponents<'_>,
        format: &'a Format,
        field: &CandidateField,
        seed: Seed,
        numbers: Range<u64>,
    ) -> Self {
        let (purpose, absent, needed) = match opponents {
            Opponents::Without(slow) => ("opponents", slow, &[][..]),
            Opponents::WithOneOf(slow) => ("slow opponents", &[][..], slow),
        };
        let mut rng = Rng::new(seed.generator(&format!("{purpose} from {}", numbers.start)).next_u64());
        let mut others: Vec<u16> = (0..field.entries.len())
            .filter(|entry| *entry != field.candidate && !absent.contains(entry))
            .map(|entry| entry as u16)
            .collect();
        let mut draw = || {
            let mut lineup = Lineup::default();
            for place in 0..format.seats - 1 {
                let pick = place + rng.below(others.len() - place);
                others.swap(place, pick);
                lineup[place] = others[place];
            }
            lineup[format.seats - 1] = field.candidate as u16;
            lineup[..format.seats].sort_unstable();
            lineup
        };
        let fits = |lineup: &Lineup| {
            needed.is_empty() || lineup[..format.seats].iter().any(|&entry| needed.contains(&entry.into()))
        };
        let mut lineups: Vec<_> = numbers
            .zip(std::iter::repeat_with(&mut draw).filter(fits))
            .map(|(number, lineup)| (lineup, number))
            .collect();
        let last = lineups.iter().flat_map(|(lineup, _)| lineup).max().map_or(0, |&entry| usize::from(entry));
        let order = ZOrder::new(last + 1, format.seats);
        lineups.sort_by_key(|(lineup, _)| order.key(lineup));
        Self { format, candidate: field.candidate, lineups, is_slow: !needed.is_empty() }
    }

    /// The candidate's seat in one of a job's seatings.
    pub fn seat(&self, job: &Job, seating: usize) -> usize {
        let is_candidate = |member: &u8| usize::from(job.lineup[usize::from(*member)]) == self.candidate;
        self.format.seatings[seating].iter().position(is_candidate).expect("it is in every lineup")
    }
}

impl Work for Matches<'_> {
    type Sum = Scored;

    fn jobs(&self) -> u64 {
        self.lineups.len() as u64
    }

    fn job(&self, index: u64) -> Job {
        let (lineup, number) = self.lineups[index as usize];
        Job::matches(self.format, lineup, number..number + 1)
    }

    fn is_slow(&self) -> bool {
        self.is_slow
    }

    fn empty_sum(&self) -> Scored {
        Scored::default()
    }

    fn add(&self, sum: &mut Scored, job: &Job, outcomes: Outcomes<'_>, faults: &[Fault]) -> u64 {
        let seats: Vec<usize> = job.seatings.clone().map(|seating| self.seat(job, seating)).collect();
        let wins = (0..outcomes.len())
            .step_by(seats.len())
            .map(|first| (first..).zip(&seats).map(|(game, &seat)| outcomes.count(game, seat) as i64).sum());
        sum.wins.push((job.repetitions.start, wins.collect()));
        sum.faults +=
            faults.iter().filter(|fault| fault.seat == seats[fault.game % seats.len()]).count() as u64;
        outcomes.len() as u64
    }
}

impl Scored {
    /// All referees' results, in the order of the matches.
    pub fn joined(parts: Vec<Self>) -> Self {
        let faults = parts.iter().map(|part| part.faults).sum();
        let mut wins: Vec<_> = parts.into_iter().flat_map(|part| part.wins).collect();
        wins.sort_unstable();
        Self { wins, faults }
    }
}

/// A difference in score, with its interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Difference {
    /// From -1 to 1, unless it is in a game's own points.
    pub difference: f64,
    /// The least and the most that it is likely to be.
    pub interval: [f64; 2],
}

impl Difference {
    /// Whether the interval leaves out zero.
    pub fn is_clear(&self) -> bool {
        self.interval[0] > 0.0 || self.interval[1] < 0.0
    }

    /// One score less another that was measured apart from it.
    pub(crate) fn between(own: Estimate, other: Estimate) -> Self {
        let difference = own.score - other.score;
        let margin = own.margin().hypot(other.margin());
        Self { difference, interval: [difference - margin, difference + margin] }
    }

    /// The mean of two that were measured apart, in which `other` has this weight.
    pub(super) fn blend(self, other: Self, weight: f64) -> Self {
        let difference = self.difference + weight * (other.difference - self.difference);
        let margin = ((1.0 - weight) * self.margin()).hypot(weight * other.margin());
        Self { difference, interval: [difference - margin, difference + margin] }
    }

    /// Half of the interval's width.
    pub fn margin(&self) -> f64 {
        (self.interval[1] - self.interval[0]) / 2.0
    }
}

/// Sums over independent matches, of the difference in their wins.
#[derive(Clone, Copy, Default)]
pub(super) struct Gaps {
    matches: u64,
    sum: i64,
    squares: u128,
}

impl Gaps {
    pub fn add(&mut self, gap: i64) {
        self.matches += 1;
        self.sum += gap;
        self.squares += u128::from(gap.unsigned_abs()).pow(2);
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            matches: self.matches + other.matches,
            sum: self.sum + other.sum,
            squares: self.squares + other.squares,
        }
    }

    /// Without some of its own matches. `None` if that leaves too few to say anything.
    pub fn without(self, part: Self) -> Option<Self> {
        let rest = Self {
            matches: self.matches - part.matches,
            sum: self.sum - part.sum,
            squares: self.squares - part.squares,
        };
        (rest.matches >= 2).then_some(rest)
    }

    /// For sums of wins, and not of gaps: the mean score of the `games` in each match.
    pub fn score(&self, games: usize, scale: Scale) -> Estimate {
        let (score, interval) = self.share(games, scale, 0.05);
        Estimate { score, interval: interval.map(|end| end.max(0.0)) }.on(scale)
    }

    /// The mean of the `games` in each match, with an interval that errs at this rate.
    pub fn estimate(&self, games: usize, scale: Scale, error_rate: f64) -> Difference {
        let (share, interval) = self.share(games, scale, error_rate);
        Difference {
            difference: scale.difference(share),
            interval: interval.map(|end| scale.difference(end)),
        }
    }

    fn share(&self, games: usize, scale: Scale, error_rate: f64) -> (f64, [f64; 2]) {
        let matches = self.matches.max(2) as f64;
        let most = games as f64 * scale.full();
        let mean = self.sum as f64 / matches;
        // One made-up match, which differs by half of the most that it could, keeps equal ones from claiming certainty.
        let variance = (self.squares as f64 - matches * mean * mean + most * most / 4.0) / (matches - 1.0);
        let margin = critical(error_rate, matches - 1.0) * (variance / matches).sqrt();
        (mean / most, [mean - margin, mean + margin].map(|end| (end / most).clamp(-1.0, 1.0)))
    }
}
