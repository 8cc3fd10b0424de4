//! The command line. Each command is one file, which parses its flags, calls `actions` and prints.
//! `duel`, `maze` and `room` call their own modules instead, since each holds a terminal or a port for as long as it runs.

mod check;
#[cfg(feature = "spoilers")]
mod coach;
mod collect;
mod commands;
mod compare;
mod console;
mod doctor;
mod duel;
mod evolve;
mod exit;
mod failure;
mod flags;
mod help;
mod init;
mod list;
mod marks;
mod maze;
mod menu;
mod new;
mod past_run;
mod play;
mod prompt;
mod room;
mod serve;
mod serving;
#[cfg(feature = "spoilers")]
mod solve;
mod submit;
mod test;
mod tournament;
mod watch;

pub use commands::main;
use console::{Console, Terminal};
use failure::{Failure, Result};
pub use maze::{xclients, xserver};
