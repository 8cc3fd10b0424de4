//! A teacher's own game, as a value. Each of its referees is the usual one, and has a worker for the rules.

mod game;
mod referee;
mod table;

pub(super) use game::CustomGame;
