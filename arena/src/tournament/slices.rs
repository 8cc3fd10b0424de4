//! Lists the jobs of one part of a step, as many at a time as fit in memory. It is pure.
//!
//! A checkpoint says how many of a part's jobs have begun, and in which [`Order`]. So an order must never change.

use std::ops::Range;

use super::Shard;
use super::referees::Work;
use super::schedule::{Extent, Order, Schedule, ZOrder};
use super::tally::{FIRST_SCORED, Tally};
use crate::engine::{Fault, Job};
use crate::games::{Format, Outcomes};

/// For sorting, a lineup is one word: its Z-order key, and below that its round and its turn, in this many bits.
const PLACE_BITS: u32 = u64::BITS - ZOrder::BITS;
const MOST_LINEUPS: u64 = 1 << PLACE_BITS;
/// In the first pass, one round in this many is played twice, to measure luck.
const REPEAT_EVERY: u64 = 16;

/// Some rounds, in some passes.
struct Span {
    rounds: Range<u64>,
    passes: Range<u64>,
    /// Which of each lineup's jobs it has, counted from the start of the run.
    jobs: Range<u64>,
    /// Its jobs' numbers in the part.
    numbers: Range<u64>,
    /// In their order: each one's round and turn.
    lineups: Vec<u32>,
}

/// Some of a part's spans.
pub(super) struct JobList<'a> {
    format: &'a Format,
    schedule: &'a Schedule,
    spans: Vec<Span>,
    /// Passes in a job.
    depth: u64,
    /// The first round that the first pass plays twice.
    first_repeated: u64,
}

impl<'a> JobList<'a> {
    /// It starts at or before the job `from`. `None` if the part has no such job.
    pub fn new(
        schedule: &'a mut Schedule,
        format: &'a Format,
        part: Range<Extent>,
        order: Order,
        from: u64,
    ) -> Option<Self> {
        let depth = (format.in_flight / 4 / format.match_size()).max(1).next_multiple_of(2) as u64;
        // Sorting gains from a long list, and playing round by round doesn't.
        let most_lineups = if order == Order::Tiles { MOST_LINEUPS } else { MOST_LINEUPS / 8 };
        let mut spans = Vec::new();
        let mut first = 0;
        let mut listed = 0;
        for (rounds, passes) in cut(schedule, part, most_lineups) {
            let [start, end] =
                [rounds.start, rounds.end].map(|rounds| schedule.matches(Extent::Rounds(rounds)));
            // Jobs are cut at the same passes however the run is stepped, so that each has one shard.
            let jobs = passes.start / depth..passes.end.div_ceil(depth);
            let numbers = first..first + (end - start) * (jobs.end - jobs.start);
            first = numbers.end;
            if numbers.end > from && !numbers.is_empty() {
                listed += end - start;
                if listed > most_lineups {
                    break;
                }
                let lineups = match order {
                    Order::Tiles => in_z_order(schedule, rounds.clone()),
                    Order::Rounds => round_by_round(schedule, rounds.clone()),
                };
                spans.push(Span { rounds, passes, jobs, numbers, lineups });
            }
        }
        // While few lineups have been played, the spread across them says all that is needed.
        let first_repeated = schedule.rounds_per_pass() / (2 * REPEAT_EVERY);
        (!spans.is_empty()).then_some(Self { format, schedule, spans, depth, first_repeated })
    }

    /// Its jobs from `from` on, with about `matches` at most. `None` if it has no more.
    pub fn slice(
        &self,
        from: u64,
        matches: u64,
        empty: &'a Tally,
        shard: Option<Shard>,
    ) -> Option<Slice<'_>> {
        let mut slice = Slice { list: self, empty, shard, numbers: from..from, matches: 0 };
        for span in self.spans.iter().filter(|span| span.numbers.end > from) {
            let each =
                (span.passes.end - span.passes.start) as f64 / (span.jobs.end - span.jobs.start) as f64;
            let wanted = (matches.saturating_sub(slice.matches) as f64 / each).ceil() as u64;
            // Fewer jobs than a round has would leave threads idle.
            let jobs = wanted.max(self.schedule.entries() as u64).min(span.numbers.end - slice.numbers.end);
            slice.numbers.end += jobs;
            slice.matches += (jobs as f64 * each).ceil() as u64;
            if slice.matches >= matches {
                break;
            }
        }
        (!slice.numbers.is_empty()).then_some(slice)
    }
}

/// The rounds and the passes of each of a part's spans. The first two passes each stand alone, so that the
/// pairs of repeats line up.
fn cut(
    schedule: &Schedule,
    part: Range<Extent>,
    most_lineups: u64,
) -> impl Iterator<Item = (Range<u64>, Range<u64>)> + use<> {
    let all = schedule.rounds_per_pass();
    let most = most_lineups / schedule.entries() as u64;
    let split = |extent| match extent {
        Extent::Rounds(rounds) => (rounds, 1),
        Extent::Passes(passes) => (all, passes),
    };
    let (first_round, first_pass) = split(part.start);
    let (last_round, last_pass) = split(part.end);
    let stages = [
        (first_round..last_round, 0..1),
        (0..all, first_pass..last_pass.min(2)),
        (0..all, first_pass.max(2)..last_pass),
    ];
    stages.into_iter().filter(|(_, passes)| !passes.is_empty()).flat_map(move |(rounds, passes)| {
        rounds
            .clone()
            .step_by(most as usize)
            .map(move |start| (start..rounds.end.min(start + most), passes.clone()))
    })
}

fn round_by_round(schedule: &mut Schedule, rounds: Range<u64>) -> Vec<u32> {
    let entries = schedule.entries();
    let mut lineups = Vec::with_capacity((rounds.end - rounds.start) as usize * entries);
    for (index, round) in rounds.enumerate() {
        for (turn, _) in schedule.lineups(round) {
            lineups.push((index * entries + turn) as u32);
        }
    }
    lineups
}

fn in_z_order(schedule: &mut Schedule, rounds: Range<u64>) -> Vec<u32> {
    let entries = schedule.entries();
    let order = schedule.z_order();
    let mut lineups = Vec::with_capacity((rounds.end - rounds.start) as usize * entries);
    for (index, round) in rounds.enumerate() {
        for (turn, lineup) in schedule.lineups(round) {
            lineups.push(order.key(&lineup) << PLACE_BITS | (index * entries + turn) as u64);
        }
    }
    lineups.sort_unstable();
    lineups.iter().map(|listed| (listed % MOST_LINEUPS) as u32).collect()
}

/// The jobs between two chances to save a checkpoint, which take a few seconds.
pub(super) struct Slice<'a> {
    list: &'a JobList<'a>,
    empty: &'a Tally,
    shard: Option<Shard>,
    /// Their numbers in the part.
    pub numbers: Range<u64>,
    /// About how many matches they have, over all shards.
    pub matches: u64,
}

impl Slice<'_> {
    /// A job's span, its lineup's round and turn, and which of that lineup's jobs it is.
    #[inline]
    fn locate(&self, index: u64) -> (&Span, u64, u64, u64) {
        let number = self.numbers.start + index;
        let entries = self.list.schedule.entries() as u64;
        let span = self.list.spans.iter().find(|span| number < span.numbers.end).expect("it is listed");
        let index = number - span.numbers.start;
        let each = span.jobs.end - span.jobs.start;
        let place = u64::from(span.lineups[(index / each) as usize]);
        (span, span.rounds.start + place / entries, place % entries, span.jobs.start + index % each)
    }
}

impl Work for Slice<'_> {
    type Sum = Tally;

    fn jobs(&self) -> u64 {
        self.numbers.end - self.numbers.start
    }

    fn job(&self, index: u64) -> Job {
        let JobList { format, schedule, depth, first_repeated, .. } = self.list;
        let (span, round, turn, job) = self.locate(index);
        let is_repeated = span.passes.start == 0
            && round >= *first_repeated
            && (round - first_repeated) % REPEAT_EVERY == 0;
        let passes = span.passes.start.max(job * depth)..span.passes.end.min((job + 1) * depth);
        let repetitions = FIRST_SCORED + passes.start - u64::from(is_repeated)..FIRST_SCORED + passes.end;
        Job::matches(format, schedule.lineup(round, turn as usize), repetitions)
    }

    fn skips(&self, index: u64) -> bool {
        self.shard.is_some_and(|shard| {
            let (_, round, turn, job) = self.locate(index);
            (round * self.list.schedule.entries() as u64 + turn + job) % shard.of + 1 != shard.number
        })
    }

    fn empty_sum(&self) -> Tally {
        self.empty.clone()
    }

    fn add_effort(&self, tally: &mut Tally, entry: usize, effort: [u64; 2]) {
        tally.record_effort(entry, effort);
    }

    fn add(&self, tally: &mut Tally, job: &Job, outcomes: Outcomes<'_>, faults: &[Fault]) -> u64 {
        tally.record(self.list.format, job, outcomes, faults)
    }
}
