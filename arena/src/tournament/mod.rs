//! Who meets whom, the tallies, the intervals and the results. Nothing here prints.

mod attempt;
mod checkpoint;
mod collusion;
mod crew;
mod exhibition;
mod intervals;
mod likeness;
mod pace;
mod ranks;
mod results;
mod run;
mod schedule;
mod screening;
mod shards;
mod slices;
mod tally;

pub use checkpoint::{Checkpoint, Keeper, Struck};
pub(crate) use crew::{Crew, Work, worker_budget};
pub use exhibition::{Exhibition, SeatFault, SeatScore, Seated};
pub use intervals::Estimate;
pub(crate) use intervals::critical;
pub use likeness::Alike;
pub use pace::Goal;
pub use results::{Collusion, EntryRecord, Faults, RESULTS_FORMAT, Results, Sampling, Settings, Standing};
pub use run::{Culprit, Ending, Plan, Progress, Run, RunError, Watcher, run, snapshot};
pub(crate) use schedule::Tiles;
pub use screening::{Screening, Trial};
pub use shards::{Merger, Shard, Unmergeable};
pub use tally::{EntryTally, FIRST_SCORED, PairTally, Tally};
