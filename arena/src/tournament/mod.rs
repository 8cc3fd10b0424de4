//! Who meets whom, the tallies, the intervals and the results. Nothing here prints, or knows of students.

mod attempt;
mod blend;
mod budget;
mod checkpoint;
mod collusion;
mod fixed_seats;
mod intervals;
mod likeness;
mod merge;
mod pace;
mod plan;
mod ranks;
mod rechecks;
mod referees;
mod results;
mod run;
mod schedule;
mod scoring;
mod shard;
mod shared_look;
mod sharing;
mod slices;
mod slow_games;
mod slowness;
mod stopped;
mod tally;
mod trial;
mod trials;
mod unfinished;

pub(crate) use budget::worker_budget;
pub use checkpoint::{Checkpoint, Keeper, Struck};
pub(crate) use fixed_seats::FixedSeats;
pub use fixed_seats::{Exhibition, SeatFault, SeatScore};
pub use intervals::Estimate;
pub(crate) use intervals::critical;
pub use merge::{Merger, Unmergeable};
pub use pace::Goal;
pub(crate) use plan::{Candidates, Notice, RunPlan, SlowEntry};
pub use plan::{Ending, Progress, Watcher};
pub(crate) use referees::{Referees, Work};
pub use results::{
    Alike, Collusion, EntryRecord, Faults, RESULTS_FORMAT, Results, Sampling, Settings, Standing,
};
pub use run::Run;
pub(crate) use run::{Played, play, take_snapshot};
pub(crate) use schedule::ZOrder;
pub use shard::Shard;
pub(crate) use sharing::{ResultsFile, Shares, Sharing};
pub(crate) use slowness::{LONGEST_TRIAL, Speed, Timekeeper};
pub(crate) use stopped::Stopped;
pub use stopped::{Culprit, RunError};
pub use tally::{EntryTally, FIRST_SCORED, PairTally, Tally};
pub use trial::Trial;
pub(crate) use trial::try_alone;
pub(crate) use trials::Trials;

pub use crate::compat::tournament::*;
