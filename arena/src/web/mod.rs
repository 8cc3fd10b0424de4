//! The two live pages, and their server.

mod board;
mod http;
mod room;
mod table;

pub use board::{Board, Notice};
pub use http::{Address, serve};
pub use room::Room;
