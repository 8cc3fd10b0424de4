//! The HTML pages, and the templates that they are made from.

mod chart;
mod report;
mod templates;

pub use chart::Chart;
pub use report::Report;
pub use templates::render;
