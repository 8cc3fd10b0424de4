//! The live pages, which are the leaderboard, the card table and the class server's, and the HTTP server for them.

mod board;
mod card_table;
pub(crate) mod class;
mod invitation;
mod middleware;
mod room;
mod room_routes;
mod server;
mod table_view;

pub use board::{Board, Notice};
pub use room::Room;
pub use server::{Address, serve};
