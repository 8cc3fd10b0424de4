//! Maze for other people's programs: its JSON, its test harnesses, and its protocol over TCP.
//! `docs/maze-protocol.md` describes them. The rules are [`crate::games::maze`]'s.

pub mod clients;
mod gems;
pub mod harness;
pub mod json;
mod players;
mod plugin;
mod referee;
pub mod server;
mod wire;

/// The cause and the cure.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct MazeError(String);
