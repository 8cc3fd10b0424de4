//! The strategies that ship with the arena, as examples to read.
//!
//! This library exports no plugin symbols, so the arena can link it for its built-ins. Each
//! one-line crate under `plugins/` turns one strategy into a `.so`.

pub mod custom;
pub mod duel;
#[cfg(feature = "spoilers")]
pub mod experts;
pub mod maze;
pub mod peter;
pub mod truel;

/// The author that every shipped strategy declares.
pub const AUTHOR: &str = "Arena";
