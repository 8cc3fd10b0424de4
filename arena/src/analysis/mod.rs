//! Questions about strategies that a ranking doesn't answer. Nothing here prints.

pub mod check;
pub mod compare;
mod observer;
pub mod placing;
pub mod sampling;
