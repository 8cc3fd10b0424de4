//! Cuts a step of a tournament into lists of jobs that fit in memory.

use std::ops::Range;

use super::Shard;
use super::crew::Work;
use super::schedule::{Extent, Schedule, tile_order};
use super::tally::{EntryTally, Tally};
use crate::engine::{Fault, Job, Lineup};
use crate::games::{Format, Outcome};

/// The most lineups in a slice.
const MOST_LINEUPS: u64 = 1 << 19;
/// In the first pass, one round in this many is played twice, to measure luck.
const TWIN_EVERY: u64 = 16;

/// Some rounds, in some passes.
pub(super) struct Span {
    rounds: Range<u64>,
    passes: Range<u64>,
}

impl Span {
    /// How many rounds it has.
    pub fn len(&self) -> u64 {
        self.rounds.end - self.rounds.start
    }

    /// The matches that it has, over all shards.
    pub fn matches(&self, schedule: &mut Schedule) -> u64 {
        let [start, end] =
            [self.rounds.start, self.rounds.end].map(|rounds| schedule.matches(Extent::Rounds(rounds)));
        (end - start) * (self.passes.end - self.passes.start)
    }
}

/// The next part of what lies between two extents, after `done` rounds, with about `matches` at most.
/// The first two passes each stand alone, so that twins line up.
pub(super) fn next_span(
    schedule: &Schedule,
    entries: usize,
    step: Range<Extent>,
    mut done: u64,
    matches: u64,
) -> Option<Span> {
    let all = schedule.rounds_per_pass();
    let split = |extent| match extent {
        Extent::Rounds(rounds) => (rounds, 1),
        Extent::Passes(passes) => (all, passes),
    };
    let ((first_round, first_pass), (last_round, last_pass)) = (split(step.start), split(step.end));
    let parts = [
        (first_round..last_round, 0..1),
        (0..all, first_pass..last_pass.min(2)),
        (0..all, first_pass.max(2)..last_pass),
    ];
    for (rounds, passes) in parts.into_iter().filter(|(_, passes)| !passes.is_empty()) {
        let start = rounds.start + done;
        if start < rounds.end {
            let lineups = MOST_LINEUPS.min(matches / (passes.end - passes.start));
            return Some(Span {
                rounds: start..rounds.end.min(start + (lineups / entries as u64).max(1)),
                passes,
            });
        }
        done = start - rounds.end;
    }
    None
}

/// A span's jobs, in the order of tiles.
pub(super) struct Slice<'a> {
    format: &'a Format,
    empty: &'a Tally,
    lineups: Vec<Listed>,
    passes: Range<u64>,
    /// Passes in a job.
    depth: u64,
    /// Which of each lineup's jobs these are, counted from the start of the run.
    jobs: Range<u64>,
    shard: Option<Shard>,
}

#[derive(Clone, Copy)]
struct Listed {
    lineup: Lineup,
    is_twinned: bool,
    /// Its place in the pass.
    number: u64,
}

impl<'a> Slice<'a> {
    pub fn new(
        span: Span,
        schedule: &mut Schedule,
        format: &'a Format,
        empty: &'a Tally,
        shard: Option<Shard>,
    ) -> Self {
        // While few lineups have been played, the spread across them says all that is needed.
        let first_twin = schedule.rounds_per_pass() / (2 * TWIN_EVERY);
        let mut lineups = Vec::new();
        for round in span.rounds {
            let is_twinned =
                span.passes.start == 0 && round >= first_twin && (round - first_twin) % TWIN_EVERY == 0;
            let numbers = schedule.matches(Extent::Rounds(round))..;
            lineups.extend(schedule.lineups(round).zip(numbers).map(|(lineup, number)| Listed {
                lineup,
                is_twinned,
                number,
            }));
        }
        lineups.sort_by_cached_key(|listed| tile_order(&listed.lineup[..format.seats]));
        let depth = (format.in_flight / 4 / format.match_size()).max(1).next_multiple_of(2) as u64;
        // Jobs are cut at the same passes however the run is stepped, so that each has one shard.
        let jobs = span.passes.start / depth..span.passes.end.div_ceil(depth);
        Self { format, empty, lineups, passes: span.passes, depth, jobs, shard }
    }

    fn locate(&self, index: u64) -> (Listed, u64) {
        let each = self.jobs.end - self.jobs.start;
        (self.lineups[(index / each) as usize], self.jobs.start + index % each)
    }
}

impl Work for Slice<'_> {
    type Sum = Tally;

    fn jobs(&self) -> u64 {
        self.lineups.len() as u64 * (self.jobs.end - self.jobs.start)
    }

    fn job(&self, index: u64) -> Job {
        let (listed, job) = self.locate(index);
        let end = self.passes.end.min((job + 1) * self.depth) + u64::from(listed.is_twinned);
        Job::matches(self.format, listed.lineup, self.passes.start.max(job * self.depth)..end)
    }

    fn skips(&self, index: u64) -> bool {
        self.shard.is_some_and(|shard| {
            let (listed, job) = self.locate(index);
            (listed.number + job) % shard.of + 1 != shard.number
        })
    }

    fn empty_sum(&self) -> Tally {
        self.empty.clone()
    }

    fn add_effort(&self, tally: &mut Tally, entry: usize, effort: [u64; 2]) {
        tally.entries[entry].add(&EntryTally { effort, ..Default::default() });
    }

    fn add(&self, tally: &mut Tally, job: &Job, outcomes: &[Outcome], faults: &[Fault]) -> u64 {
        let before = tally.matches;
        tally.record(self.format, job, outcomes, faults);
        (tally.matches - before) * self.format.match_size() as u64
    }
}
