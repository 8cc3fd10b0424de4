//! The jobs that a checkpoint finds in flight. It is pure.
//!
//! To play their last games out would cost an exchange for every few shots. So the run goes on, the checkpoint lists
//! them, and a run that is resumed plays them again from their start.

use serde::{Deserialize, Serialize};

use super::Tally;
use super::referees::Work;
use crate::engine::{Fault, Job, lineup_of};
use crate::games::{Format, Outcomes};

/// A lineup, and the start and the end of its repetitions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct UnfinishedJob(Vec<u16>, u64, u64);

impl UnfinishedJob {
    pub fn of(job: &Job, format: &Format) -> Self {
        Self(job.lineup[..format.seats].to_vec(), job.repetitions.start, job.repetitions.end)
    }

    /// Whether one that was read from a file could be a job of so many entries.
    pub fn fits(&self, format: &Format, entries: usize) -> bool {
        let Self(lineup, start, end) = self;
        let depths = 1..u64::from(u16::MAX) / format.match_size() as u64;
        lineup.len() == format.seats
            && lineup.is_sorted_by(|a, b| a < b)
            && lineup.iter().all(|&entry| usize::from(entry) < entries)
            && *end < 1 << 41
            && depths.contains(&end.saturating_sub(*start))
    }
}

/// These jobs as work. With none, it only takes the results of the games that are in flight.
pub(super) struct Unfinished<'a> {
    pub format: &'a Format,
    pub empty: &'a Tally,
    pub jobs: Vec<UnfinishedJob>,
}

impl Work for Unfinished<'_> {
    type Sum = Tally;

    fn jobs(&self) -> u64 {
        self.jobs.len() as u64
    }

    fn job(&self, index: u64) -> Job {
        let UnfinishedJob(lineup, start, end) = &self.jobs[index as usize];
        Job::matches(self.format, lineup_of(lineup.iter().map(|&entry| entry.into())), *start..*end)
    }

    fn empty_sum(&self) -> Tally {
        self.empty.clone()
    }

    fn add_effort(&self, tally: &mut Tally, entry: usize, effort: [u64; 2]) {
        tally.record_effort(entry, effort);
    }

    fn add(&self, tally: &mut Tally, job: &Job, outcomes: Outcomes<'_>, faults: &[Fault]) -> u64 {
        tally.record(self.format, job, outcomes, faults)
    }
}
