//! Cuts a step of a tournament into lists of jobs that fit in memory.

use std::ops::Range;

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

/// What lies between two extents. The first two passes each stand alone, so that twins line up.
pub(super) fn spans(
    schedule: &Schedule,
    entries: usize,
    from: Extent,
    to: Extent,
) -> impl Iterator<Item = Span> + use<> {
    let all = schedule.rounds_per_pass();
    let split = |extent| match extent {
        Extent::Rounds(rounds) => (rounds, 1),
        Extent::Passes(passes) => (all, passes),
    };
    let ((first_round, first_pass), (last_round, last_pass)) = (split(from), split(to));
    let parts = [
        (first_round..last_round, 0..1),
        (0..all, first_pass..last_pass.min(2)),
        (0..all, first_pass.max(2)..last_pass),
    ];
    let most = MOST_LINEUPS / entries as u64;
    parts.into_iter().filter(|(_, passes)| !passes.is_empty()).flat_map(move |(rounds, passes)| {
        let end = rounds.end;
        rounds
            .step_by(most as usize)
            .map(move |start| Span { rounds: start..end.min(start + most), passes: passes.clone() })
    })
}

/// A span's jobs, in the order of tiles.
pub(super) struct Slice<'a> {
    format: &'a Format,
    empty: &'a Tally,
    /// With whether it is played twice.
    lineups: Vec<(Lineup, bool)>,
    passes: Range<u64>,
    /// Passes in a job.
    depth: u64,
}

impl<'a> Slice<'a> {
    pub fn new(span: Span, schedule: &mut Schedule, format: &'a Format, empty: &'a Tally) -> Self {
        // While few lineups have been played, the spread across them says all that is needed.
        let first_twin = schedule.rounds_per_pass() / (2 * TWIN_EVERY);
        let mut lineups = Vec::new();
        for round in span.rounds {
            let is_twinned =
                span.passes.start == 0 && round >= first_twin && (round - first_twin) % TWIN_EVERY == 0;
            lineups.extend(schedule.lineups(round).map(|lineup| (lineup, is_twinned)));
        }
        lineups.sort_by_cached_key(|(lineup, _)| tile_order(&lineup[..format.seats]));
        let depth = (format.in_flight / 4 / format.match_size()).max(1).next_multiple_of(2) as u64;
        Self { format, empty, lineups, passes: span.passes, depth }
    }

    fn jobs_per_lineup(&self) -> u64 {
        (self.passes.end - self.passes.start).div_ceil(self.depth)
    }
}

impl Work for Slice<'_> {
    type Sum = Tally;

    fn jobs(&self) -> u64 {
        self.lineups.len() as u64 * self.jobs_per_lineup()
    }

    fn job(&self, index: u64) -> Job {
        let (lineup, is_twinned) = self.lineups[(index / self.jobs_per_lineup()) as usize];
        let start = self.passes.start + index % self.jobs_per_lineup() * self.depth;
        let end = self.passes.end.min(start + self.depth) + u64::from(is_twinned);
        Job::matches(self.format, lineup, start..end)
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
