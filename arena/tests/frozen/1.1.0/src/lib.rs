//! Write a strategy for the arena.
//!
//! A strategy is a type that implements a game's trait, and one macro line. Build it as a
//! `cdylib`, and the `.so` file is an entry.
//!
//! ```
//! use plugin_api::truel::{Target, TruelStatus, Trueller};
//! use plugin_api::{export_trueller, Rng};
//!
//! #[derive(Default)]
//! struct Avenger {
//!     me: usize,
//! }
//!
//! impl Trueller for Avenger {
//!     fn enter_game(&mut self, number: usize, _game: &TruelStatus) {
//!         self.me = number;
//!     }
//!
//!     fn shoot(&mut self, game: &TruelStatus, _rng: &mut Rng) -> Target {
//!         game.opponents(self.me)
//!             .find(|&other| game.has_shot_at(other, self.me))
//!             .map_or(Target::Air, Target::Seat)
//!     }
//! }
//!
//! export_trueller!(Avenger, author = "Your Name");
//! # fn main() {}
//! ```
//!
//! Each seat of each game gets a new value from [`Default`]. Keep what you remember in that value,
//! and take your luck from the [`Rng`] that you are handed: then every game can be replayed.
//!
//! A plugin built against this crate loads in every later arena.

#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]
#![deny(unsafe_code, unsafe_op_in_unsafe_fn)]

#[doc(hidden)]
#[allow(unsafe_code)]
pub mod abi;
pub mod custom;
pub mod duel;
pub mod maze;
pub mod peter;
mod rng;
#[cfg(feature = "host")]
#[doc(hidden)]
pub mod sources;
pub mod truel;

pub use rng::Rng;
