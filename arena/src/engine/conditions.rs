//! How games are played, and the ways in which playing can stop. It is plain data.

use std::io;

use super::{GameRef, Seed};
use crate::entries::LeftOutKind;
use crate::worker::{Cause, Isolation, Limits, Stop};

/// How games are played, whatever the game and whoever plays.
#[derive(Clone, Debug)]
pub struct Conditions {
    pub seed: Seed,
    pub isolation: Isolation,
    pub limits: Limits,
}

/// How far a referee plays the last games that it was given.
#[derive(Clone, Copy, PartialEq)]
pub enum Until {
    /// Until all have started. The last few take long, and are cheaper to play along with later games.
    Started,
    Over,
}

/// Why a referee stopped before its work was done.
#[derive(Debug)]
pub enum Halt {
    /// An entry can't go on.
    Verdict(Verdict),
    Cancelled,
    /// The machine couldn't start a worker, or keeps one from working.
    System(io::Error),
}

impl Halt {
    /// The cause and the question of a worker's failure. Any other stop halts the referee.
    pub(super) fn unless_fault(stop: Stop) -> Result<(Cause, usize), Self> {
        match stop {
            Stop::Fault(cause, question) => Ok((cause, question)),
            Stop::Cancelled => Err(Self::Cancelled),
            Stop::System(error) => Err(Self::System(error)),
        }
    }
}

/// An entry is out of the run.
#[derive(Clone, Debug)]
pub struct Verdict {
    /// Its index among the entries that were playing.
    pub entry: usize,
    /// Whether it failed to load, or was disqualified.
    pub kind: LeftOutKind,
    /// The cause, safe to show.
    pub reason: String,
    /// A game that shows it.
    pub game: Option<GameRef>,
}
