//! The HTML pages, and the templates that they are made from.

mod chart;
pub(crate) mod class;
mod feedback;
mod report;
mod templates;

pub use chart::Chart;
pub(crate) use feedback::{ClassAverages, Feedback, Replay, UnusedFile, unnamed_opponents};
pub use report::Report;
pub use templates::render;
pub(crate) use templates::scale;
