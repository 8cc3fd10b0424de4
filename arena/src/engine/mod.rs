//! Keeps thousands of games in flight, batches their questions, and survives faults.
//! It knows no game's rules, and not why the games are played.

mod chance;
mod job;
mod link;
mod referee;
mod stage;

pub use chance::{CHANCE_VERSION, Seed};
pub use job::{Client, Fault, GameId, GameRef, Job, Lineup};
pub use referee::{Referee, Spare, Until};
pub use stage::{Conditions, Halt, Stage, Verdict};
