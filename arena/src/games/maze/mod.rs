//! Maze. `docs/maze.md` has the rules in words. What makes a move legal is in the plugin API,
//! since authors need it too.

pub(crate) mod game;
mod keyboard;
mod options;
mod rules;
mod story;
#[cfg(test)]
mod tests;

pub use game::{view_size, write_view};
pub use options::Maze;
pub use rules::{Call, Ending, NEXT_GOAL, Race, START, TAKE_TURN, WIN};

pub use crate::compat::rules::maze::*;
