//! Results as tables, CSV and JSON. Each format is a pure function, and nothing here plays a game.
//!
//! Tables carry colour codes, which the console strips where they aren't wanted.

pub mod command;
pub mod csv;
pub mod exhibition;
pub mod folder;
pub mod json;
pub mod listing;
pub mod notes;
pub mod saved;
pub mod standings;
pub mod student;
pub mod table;
