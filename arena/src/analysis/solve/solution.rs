//! What solving a truel gives, or why it can't. These are plain data.

use serde::Serialize;
use strategies::experts::equilibrium::Mix;

use crate::tournament::RunError;

#[derive(Debug, thiserror::Error)]
pub enum SolveError {
    #[error(
        "solve takes at most {0} bullets under this rule and marksmanship; give fewer, or unlimited, which plays much the same"
    )]
    TooManyBullets(u32),
    /// The entries' histories branch too far.
    #[error("these entries reach too many states; give fewer bullets, or estimate with arena play --games")]
    TooManyStates,
    /// An entry's name, and what it does.
    #[error("{0} {1}, so its chances can't be calculated; estimate them with arena play --games 1000000")]
    NotExact(String, &'static str),
    /// An entry's name.
    #[error("{0} fires in the air; leave out --no-air, or take another entry")]
    HoldsFire(String),
    /// An entry's name, and its fault.
    #[error("{0} failed: {1}; arena check shows more")]
    Fault(String, String),
    /// The machine failed, or the user interrupted.
    #[error(transparent)]
    Run(#[from] RunError),
}

/// One seat's chance of survival.
#[derive(Clone, Debug, Serialize)]
pub struct SeatChance {
    pub name: String,
    /// From 0 to 1.
    pub score: f64,
    /// The score as a fraction, such as `25/63`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exact: Option<String>,
}

/// What one seat does in one state with three alive.
#[derive(Clone, Debug, Serialize)]
pub struct Move {
    pub seat: usize,
    /// What each seat has left, unless they are unlimited.
    pub bullets: Option<[u32; 3]>,
    /// The chance of aiming at each seat. Its own stands for the air.
    pub aim: Mix,
}

/// Chances, and how they come about.
#[derive(Debug, Default, Serialize)]
pub struct Solution {
    /// In seat order.
    pub seats: Vec<SeatChance>,
    /// Optimal play. With two left, each aims at the other.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub play: Vec<Move>,
    /// Under a drawn marksmanship: how often the best, the middle and the worst shot open by aiming at the
    /// better opponent, at the worse, and at the air.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub play_by_rank: Option<[[f64; 3]; 3]>,
    /// Other equilibria with a fight, where all choose at once.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<Solution>,
    /// Under a drawn marksmanship: how far the scores are from those of a coarser integration.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<f64>,
    /// The entries that are taken to decide from the status alone.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub assumed: Vec<String>,
}
