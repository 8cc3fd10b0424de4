//! The alpha-beta duel, as an exercise and as a game. `docs/duel.md` has the rules in words.

mod drawing;
pub mod exercise;
mod game;
mod keyboard;
mod search;
mod state;
mod story;
#[cfg(test)]
mod tests;

pub use state::{Descent, Duel, Tree};
