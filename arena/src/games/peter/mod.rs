//! Schwarzer Peter, the card game. `docs/peter.md` has the rules in words.

pub(crate) mod game;
mod keyboard;
mod rules;
mod story;
#[cfg(test)]
mod tests;

pub use game::Peter;
pub use rules::{ARRANGE, Circle, DRAW, Ending, Event, Exit};

pub use crate::compat::rules::peter::*;
