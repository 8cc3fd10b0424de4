//! Results as tables, sheets, JSON and pages. Nothing here plays a game or opens a file, though it may look up
//! the time zone or an account's name. Tables carry colour codes, which the console strips where they aren't wanted.

pub(crate) mod collected;
pub mod command;
pub mod csv;
pub(crate) mod error_lines;
pub mod evidence;
pub mod evolution;
pub mod exhibition;
pub(crate) mod gradebook;
pub mod json;
pub mod listing;
#[cfg(feature = "spoilers")]
pub mod map;
pub(crate) mod marks_sheet;
pub(crate) mod marks_table;
pub mod notes;
pub(crate) mod opponents;
pub mod page;
pub(crate) mod progress;
pub(crate) mod rules;
pub(crate) mod slow;
#[cfg(feature = "spoilers")]
pub mod solution;
pub mod standings;
pub mod student;
pub mod table;

pub use crate::compat::report::*;
