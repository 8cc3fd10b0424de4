//! One thread's games, and the only code outside `games` that knows a game's type. A referee starts games while it
//! has room, gives some workers their batches, plays out the answers, and goes round again.

#![expect(clippy::needless_range_loop, reason = "iterators aren't inlined here; see `games/inlined.rs`")]

mod adapter;
mod answers;
mod batch;
mod catalog;
mod client;
mod custom;
mod exchange;
mod finish;
mod handover;
mod history;
mod in_flight;
mod load;
mod opening;
mod page;
mod pause;
mod questions;
mod queues;
mod recover;
mod serve;
mod start;
mod state;
mod step;
mod young;

pub use catalog::add_game;
pub(crate) use catalog::configure;
pub use client::Client;
pub use state::Referee;
