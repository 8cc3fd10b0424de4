//! Maze: slide a row or a column, walk to your treasures, and get home first.
//!
//! Implement [`MazePlayer`], and export it with [`export_maze_player!`](crate::export_maze_player).
//! [`MazeState::moves`] lists all that you can do, and a [`Board`] lets you look further ahead.

mod board;
mod packed;
mod places;
mod state;
mod tile;

pub use board::{Board, Direction, Slide, MAX_SIDE};
pub use places::{Coordinate, Places, PlacesIter};
pub use state::{Choice, Illegal, MazeState, Move, Player};
pub use tile::{Rotation, Tile};

use crate::Rng;

/// A strategy for Maze. Each seat of each game gets a new value from [`Default`].
pub trait MazePlayer {
    /// Gives you a goal: at the start with the state, and without it each time that you reach one.
    /// The last goal is your home. Nobody else sees your goal.
    fn setup(&mut self, state: Option<&MazeState>, goal: Coordinate);

    /// Called on each of your turns. An illegal move ejects you from the game.
    fn take_turn(&mut self, state: &MazeState, rng: &mut Rng) -> Choice;

    /// Called when the game is over.
    fn win(&mut self, _won: bool) {}
}

/// Makes a [`MazePlayer`] the plugin of this crate. Use it once, in a `cdylib`.
///
/// ```
/// use plugin_api::maze::{Choice, Coordinate, MazePlayer, MazeState};
///
/// #[derive(Default)]
/// struct Patient {
///     goal: Coordinate,
/// }
///
/// impl MazePlayer for Patient {
///     fn setup(&mut self, _state: Option<&MazeState>, goal: Coordinate) {
///         self.goal = goal;
///     }
///
///     fn take_turn(&mut self, state: &MazeState, _rng: &mut plugin_api::Rng) -> Choice {
///         let found = state.moves().find(|option| option.destinations.contains(self.goal));
///         found.map_or(Choice::Pass, |option| option.to(self.goal))
///     }
/// }
///
/// plugin_api::export_maze_player!(Patient, author = "Your Name");
/// # fn main() {}
/// ```
#[macro_export]
macro_rules! export_maze_player {
    ($strategy:ty, author = $author:expr $(,)?) => {
        $crate::__export_extension!("maze", $crate::abi::maze::MazeCalls, $strategy, $author);
    };
    ($($other:tt)*) => {
        ::core::compile_error!(
            "write it like this: export_maze_player!(MyStrategy, author = \"Your Name\");"
        );
    };
}
