//! The list of games: those that are built in, and those that the running program has added.

use std::sync::{PoisonError, RwLock};

use super::{Game, Info, duel, maze, peter, truel};

/// Work for a game whose type is needed, but of which only the name is known. The engine uses it to turn a name into
/// a value.
pub trait Visitor {
    type Output;
    fn visit<G: Game>(self) -> Self::Output;
}

macro_rules! register {
    ($($game:ty),+) => {
        /// The games that are built in. The first is the default.
        pub const ALL: &[&Info] = &[$(<$game>::INFO),+];

        /// Runs `visitor` for one of [`ALL`].
        pub fn visit<V: Visitor>(info: &Info, visitor: V) -> V::Output {
            $(if info.name == <$game>::INFO.name {
                return visitor.visit::<$game>();
            })+
            unreachable!("{} is not a built-in game", info.name)
        }
    };
}

register!(truel::Truel, maze::Maze, duel::Duel, peter::Peter);

static ADDED: RwLock<Vec<&'static Info>> = RwLock::new(Vec::new());

pub(crate) fn add(info: &'static Info) {
    assert!(by_name(info.name).is_none(), "there is a game called {} already", info.name);
    // An entry never meets a built-in of its own name in a trial, so one alone wouldn't be enough.
    assert!(info.builtins.len() >= 2, "{} needs two built-in strategies, to fill empty seats", info.name);
    ADDED.write().unwrap_or_else(PoisonError::into_inner).push(info);
}

/// The built-in games, and then the added ones.
pub(crate) fn all() -> Vec<&'static Info> {
    [ALL, &ADDED.read().unwrap_or_else(PoisonError::into_inner)].concat()
}

/// The game that is played where nothing says which.
pub(crate) fn default_game() -> &'static Info {
    ALL[0]
}

pub fn by_name(name: &str) -> Option<&'static Info> {
    all().into_iter().find(|info| info.name == name)
}
