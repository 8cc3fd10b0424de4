//! What all the referees of a run share.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use super::chance::{Keys, Seed};
use super::{Fault, GameRef};
use crate::entries::{Entry, LeftOutKind};
use crate::games::Game;
use crate::worker::{Isolation, Limits};

/// How games are played, whatever the game and whoever plays.
#[derive(Clone, Debug)]
pub struct Conditions {
    /// What their luck follows from.
    pub seed: Seed,
    /// Where plugins run.
    pub isolation: Isolation,
    /// What plugins may use.
    pub limits: Limits,
}

/// Why a referee stopped before its work was done.
#[derive(Debug)]
pub enum Halt {
    /// An entry can't go on.
    Verdict(Verdict),
    /// The stage was cancelled.
    Cancelled,
    /// The machine couldn't start a worker.
    System(io::Error),
}

/// An entry is out of the run.
#[derive(Clone, Debug)]
pub struct Verdict {
    /// Its index on the stage.
    pub entry: usize,
    /// Whether it failed to load, or was disqualified.
    pub kind: LeftOutKind,
    /// The cause, safe to show.
    pub reason: String,
    /// A game that shows it.
    pub game: Option<GameRef>,
}

/// A game, its entries and their luck.
pub struct Stage<'a, G> {
    /// The game.
    pub game: &'a G,
    /// In the order of their names.
    pub entries: &'a [Entry],
    /// How it is played.
    pub conditions: &'a Conditions,
    pub(super) keys: Keys,
    pub(super) cancel: &'a AtomicBool,
    crashes: Vec<AtomicU64>,
}

impl<'a, G: Game> Stage<'a, G> {
    /// Its referees stop soon after `cancel` is set.
    pub fn new(
        game: &'a G,
        entries: &'a [Entry],
        conditions: &'a Conditions,
        cancel: &'a AtomicBool,
    ) -> Self {
        let names = entries.iter().map(|entry| entry.name.as_str());
        let keys = Keys::new(conditions.seed, G::INFO.name, game.format(), names);
        let crashes = entries.iter().map(|_| AtomicU64::new(0)).collect();
        Self { game, entries, conditions, keys, cancel, crashes }
    }

    /// Counts the crashes and hangs that an entry had before this run was resumed.
    pub fn carry_over(&self, entry: usize, crashes: u64) {
        self.crashes[entry].store(crashes, Ordering::Relaxed);
    }

    /// Counts a crash or a hang, and disqualifies the entry if that is one too many.
    pub(super) fn charge(&self, entry: usize, fault: &Fault, game: GameRef) -> Result<(), Halt> {
        if self.crashes[entry].fetch_add(1, Ordering::Relaxed) < self.conditions.limits.max_crashes {
            return Ok(());
        }
        let (kind, reason) = (LeftOutKind::Disqualified, fault.describe());
        Err(Halt::Verdict(Verdict { entry, kind, reason, game: Some(game) }))
    }
}
