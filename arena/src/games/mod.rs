//! The rules of each game, as pure state machines with no files, threads or clocks.

pub(crate) mod custom;
pub mod duel;
mod format;
mod game;
mod info;
mod inlined;
mod many;
pub mod maze;
mod outcomes;
pub mod peter;
mod registry;
mod scale;
mod seats;
pub mod truel;

use format::whole_option;
pub use format::{BadOption, Format, GameOption, Options, PLAYERS, Purpose, Variant};
pub(crate) use game::Counts;
pub use game::{Asker, Audience, CHUNK, Game, Outcome, Step, Then};
pub use info::{Blunder, Builtin, Edge, Info, Keyboard, Question, Starter};
use info::{builtin, starter};
pub(crate) use inlined::{side_by_side, write_value};
pub(crate) use many::{Columns, ROWS, Scratch, SeatRef, Turn};
pub(crate) use outcomes::Outcomes;
pub use registry::{ALL, Visitor, by_name, visit};
pub(crate) use registry::{add, all, default_game};
pub(crate) use scale::{SCORE_RANGE, Scale};
pub use seats::{MAX_SEATS, SeatSet, Seating};
