//! What a tournament is given, and what it says of its progress. It is plain data.

use super::{Goal, Shard, Shares};
use crate::engine::{AnyGame, Conditions};
use crate::entries::{Entrants, Entry, LeftOutKind};
use crate::games::Info;
use crate::worker::Cost;

/// What to play.
#[derive(Clone, Copy)]
pub(crate) struct RunPlan<'a> {
    pub game: &'a dyn AnyGame,
    pub conditions: &'a Conditions,
    /// Whether an author's entries are kept apart.
    pub separate_authors: bool,
    pub goal: Goal,
    /// The number of referee threads.
    pub jobs: usize,
    /// The part to play, of a run whose goal is a number of games.
    pub shard: Option<Shard>,
    pub shares: Shares<'a>,
    pub notify: &'a (dyn Fn(Notice<'_>) + Sync),
}

/// A slow entry, and what some of its games have cost.
#[derive(Clone)]
pub(crate) struct SlowEntry {
    pub name: String,
    pub cost: Cost,
}

/// What a run tells its user before it is over.
pub(crate) enum Notice<'a> {
    /// A run of fixed length waits for these entries, and has about this many seconds left, or more.
    HoldingUp(&'a [SlowEntry], f64),
    /// A comparison gives these entries fewer games.
    SharingWith(&'a [SlowEntry]),
}

/// The entries that a tournament may pick from. The class's rules decide who is picked, and can change their mind
/// when an entry is struck out: its author's older file may take its place.
pub(crate) trait Candidates {
    /// Who plays. After [`Candidates::strike`], it is what it would have been without that file.
    fn entrants(&self, game: &'static Info, seats: usize) -> Entrants;

    /// All that could be picked.
    fn entries(&self) -> &[Entry];

    /// Takes an entry out, and lists it as left out.
    fn strike(&mut self, entry: &Entry, kind: LeftOutKind, reason: String);

    /// Takes entries out without a trace.
    fn remove(&mut self, is_unwanted: &dyn Fn(&Entry) -> bool);
}

/// How far a run has got.
#[derive(Clone, Copy, Debug)]
pub enum Progress {
    /// How many entries have had their trial, and how many there are.
    Screening(usize, usize),
    /// How many games are played, and about how many there will be.
    Playing(u64, u64),
}

/// Is told how far a run has got, and returns whether it should go on.
pub type Watcher<'a> = &'a mut dyn FnMut(Progress) -> bool;

/// Why a run stopped where it did.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// It met its goal.
    #[default]
    Complete,
    /// It was a quick look, and its time was up.
    OutOfTime,
    /// Its watcher stopped it.
    Interrupted,
}
