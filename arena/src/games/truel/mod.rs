//! The truel: three players shoot at each other. `docs/truel.md` has the rules in words. Nothing here
//! touches a file or the terminal.

mod advice;
mod aim;
mod game;
mod keyboard;
mod marksmanship;
mod options;
mod rules;
mod story;
#[cfg(test)]
mod tests;
mod vectorised;
mod young;

pub use aim::Aim;
pub use marksmanship::{Chance, Marksmanship};
pub use options::Truel;
pub use rules::{Bullets, Event, FiringRule, SHOOT, Shootout, opening};
