//! The truel's exact chances: under optimal play, or for three given entries.

mod chain;
mod fraction;
mod oracle;
mod puzzle;
mod quadrature;
mod solution;
#[cfg(test)]
mod tests;

pub use puzzle::Puzzle;
pub use solution::{Move, SeatChance, Solution, SolveError};
