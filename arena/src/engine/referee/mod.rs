//! One thread's games, and the only code outside `games` that knows a game's type. A referee starts games while it
//! has room, gives one worker its batch, plays out the answers, and goes round again.

mod adapter;
mod answers;
mod catalog;
mod client;
mod finish;
mod history;
mod pause;
mod questions;
mod recover;
mod serve;
mod start;
mod step;

pub use catalog::add_game;
pub(crate) use catalog::configure;
pub use client::Client;
pub use serve::Referee;
