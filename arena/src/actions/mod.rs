//! What a command or a web route does, from start to end. Nothing here prints or parses flags.

pub(crate) mod check;
pub(crate) mod collect;
mod enrol;
mod error;
pub(crate) mod field;
mod frontend;
pub(crate) mod lookup;
pub(crate) mod marks;
pub(crate) mod merge;
pub(crate) mod past_run;
pub(crate) mod play;
pub(crate) mod practice;
pub(crate) mod prepare;
pub(crate) mod publish;
pub(crate) mod rounds;
pub(crate) mod send;
pub(crate) mod serve;
pub(crate) mod setup;
#[cfg(feature = "spoilers")]
pub(crate) mod solve;
mod start;
pub(crate) mod submit;
pub(crate) mod tournament;
pub(crate) mod verify;
pub(crate) mod watch;

pub(crate) use error::{Error, Result};
pub(crate) use frontend::Frontend;
