//! Questions about strategies that a ranking doesn't answer. Nothing here prints.

pub mod audit;
pub mod check;
pub(crate) mod check_rules;
pub(crate) mod class_estimate;
#[cfg(feature = "spoilers")]
pub mod coach;
pub mod compare;
mod comparison;
pub mod details;
pub mod evolve;
pub(crate) mod known_scores;
pub(crate) mod latecomer;
mod long_life;
mod observer;
pub(crate) mod opponents;
pub(crate) mod own_games;
pub mod placing;
pub mod recording;
pub(crate) mod reference;
pub mod sampling;
#[cfg(feature = "spoilers")]
pub mod solve;

#[allow(deprecated)]
pub use crate::compat::analysis::panel;
