//! Keeps thousands of games in flight, batches their questions, and survives faults. It knows no game's rules, and
//! not why the games are played. Only `referee` knows a game's type; all else has an `AnyGame`.

mod chance;
mod client;
mod conditions;
mod conduct;
mod contest;
pub(crate) mod custom;
mod job;
mod link;
mod referee;
mod script;
mod wear;
mod window;

pub use chance::{CHANCE_VERSION, Seed};
pub(crate) use client::{AnyClient, AnyState};
pub use conditions::{Conditions, Halt, Until, Verdict};
pub(crate) use conduct::Conduct;
pub(crate) use contest::{AnyGame, AnyReferee, Contest};
pub(crate) use job::lineup_of;
pub use job::{Fault, GameId, GameRef, Job, Lineup};
pub use link::Spare;
pub(crate) use referee::configure;
pub use referee::{Client, Referee, add_game};
pub(crate) use script::Script;
pub(crate) use window::Window;

pub use crate::compat::engine::*;
