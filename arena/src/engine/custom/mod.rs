//! Runs the rules of a teacher's own game in a confined worker. `referee/custom` makes a game of them.

mod position;
mod rehearsal;
mod rules;
mod rules_worker;

pub(super) use position::Position;
pub(crate) use rehearsal::{Rehearsal, Rehearsed, Style};
pub(crate) use rules::{Configured, Rules};
pub(crate) use rules_worker::{RulesWorker, Trouble};
