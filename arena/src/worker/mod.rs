//! A worker holds one strategy and answers batches of questions for it.
//!
//! For a plugin it is a confined child process ([`serve_if_worker`]), watched by the host through a
//! [`Worker`]. A built-in, or a plugin under `--in-process`, answers the same batches on the
//! host's own thread. A worker knows no rules, no seed and no other plugin.

mod batch;
mod cause;
#[allow(unsafe_code)]
mod child;
mod guest;
mod handle;
mod launch;
mod limits;
#[allow(unsafe_code)]
mod mailbox;
mod meter;
mod prints;
mod process;
mod source;
#[allow(unsafe_code)]
mod strategy;
#[cfg(test)]
mod tests;
mod watchdog;

pub(crate) use batch::ENTER;
pub use batch::{LANES, LEAVE, Layout, Panic, Reply, TURNS, call_of};

pub use cause::Cause;
pub use child::serve_if_worker;
pub use guest::{Answerer, Guest};
pub use handle::Worker;
pub(crate) use launch::Launch;
pub use launch::{Code, Isolation, Stop};
pub use limits::Limits;
pub(crate) use meter::{Cost, Meter};
pub use prints::Prints;
pub use process::Usage;
pub(crate) use watchdog::{JUDGED_AFTER_SECONDS, MOST_OVERDRAFT_SECONDS, Pace, WARM_UP_SECONDS};
