//! Who meets whom, the tallies, the intervals and the results. Nothing here prints.

mod collusion;
mod crew;
mod exhibition;
mod intervals;
mod pace;
mod ranks;
mod results;
mod run;
mod schedule;
mod screening;
mod slices;
mod tally;

pub(crate) use crew::{Crew, Work};
pub use exhibition::{Exhibition, SeatFault, SeatScore, Seated};
pub use intervals::Estimate;
pub(crate) use intervals::critical;
pub use pace::Goal;
pub use results::{Collusion, EntryRecord, Faults, RESULTS_FORMAT, Results, Sampling, Settings, Standing};
pub use run::{Culprit, Ending, Plan, Progress, Run, RunError, Watcher, run};
pub(crate) use schedule::tile_order;
pub use screening::{Screening, Trial};
pub use tally::{EntryTally, PairTally, Tally};
