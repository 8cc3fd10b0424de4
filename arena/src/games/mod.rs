//! The rules of each game, as pure state machines. The engine and the tournament name none of them.

pub mod duel;
mod game;
mod info;
pub mod maze;
pub mod peter;
mod seats;
pub mod truel;

pub use game::{Asker, Audience, CHUNK, Game, Outcome, Step, Then};
pub use info::PLAYERS;
pub use info::{
    BadOption, Blunder, Builtin, Edge, Format, GameOption, Info, Keyboard, Options, Purpose, Question,
    Starter, Variant,
};
use info::{builtin, starter, whole_option};
pub use seats::{MAX_SEATS, SeatSet, Seating};

/// Code that works for any game, to be run for one that is known only by name.
pub trait Visitor {
    /// What the work gives.
    type Output;
    /// Does the work for `G`.
    fn visit<G: Game>(self) -> Self::Output;
}

macro_rules! register {
    ($($game:ty),+) => {
        /// Every game. The first is the default.
        pub const ALL: &[&Info] = &[$(<$game>::INFO),+];

        /// Runs `visitor` for the game that `info` describes.
        pub fn visit<V: Visitor>(info: &Info, visitor: V) -> V::Output {
            $(if info.name == <$game>::INFO.name {
                return visitor.visit::<$game>();
            })+
            unreachable!("every Info belongs to a registered game")
        }
    };
}

register!(truel::Truel, maze::Maze, duel::Duel, peter::Peter);

/// The game with this name.
pub fn by_name(name: &str) -> Option<&'static Info> {
    ALL.iter().copied().find(|info| info.name == name)
}
