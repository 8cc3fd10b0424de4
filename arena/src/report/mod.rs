//! Results as tables, CSV and JSON. Each format is a pure function, and nothing here plays a game.
//!
//! Tables carry colour codes, which the console strips where they aren't wanted.

pub mod checkpoint;
pub mod class_list;
pub mod command;
pub mod csv;
pub mod evidence;
pub mod evolution;
pub mod exhibition;
pub mod folder;
pub mod json;
pub mod listing;
#[cfg(feature = "spoilers")]
pub mod map;
pub mod marks;
pub mod notes;
pub mod page;
pub mod recent;
pub mod saved;
#[cfg(feature = "spoilers")]
pub mod solution;
pub mod standings;
pub mod student;
pub mod table;
