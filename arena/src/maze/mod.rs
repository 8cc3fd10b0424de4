//! Maze for other people's programs: its JSON, its test harnesses, and its protocol over TCP.
//! `docs/maze-protocol.md` describes them. The rules are [`crate::games::maze`]'s.

pub mod clients;
mod connection;
mod gems;
pub mod harness;
pub mod json;
mod output;
mod players;
mod referee;
pub mod server;
mod strategy;

/// What went wrong, and how to fix it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct MazeError(String);
