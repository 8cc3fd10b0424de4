//! The two live pages, the leaderboard and the card table, and the server for them.

mod board;
mod card_table;
mod middleware;
mod room;
mod room_routes;
mod server;

pub use board::{Board, Notice};
pub use room::Room;
pub use server::{Address, serve};
