//! Your strategy for Maze. Slide a row or a column, walk to your treasures, and get home first.
//!
//!     arena test      where would it stand in the class?
//!     arena play .    watch it play one game
//!     cargo test      run the tests at the end of this file
//!     arena submit    hand it in

use plugin_api::maze::{Choice, Coordinate, MazePlayer, MazeState};
use plugin_api::{export_maze_player, Rng};

/// What you remember during one game. Each game starts with a new one.
#[derive(Default)]
struct Strategy {
    goal: Coordinate,
}

impl MazePlayer for Strategy {
    /// Called at the start, and again each time that you reach your goal. The last goal is your home.
    fn setup(&mut self, _state: Option<&MazeState>, goal: Coordinate) {
        self.goal = goal;
    }

    /// Called on each of your turns. An illegal move ejects you. You can ask:
    ///
    ///     state.moves()                        each legal slide and rotation, with its `destinations`
    ///     state.me(), state.players            where everyone stands, and their homes
    ///     state.after_slide(slide, rotation)   the state as it would be
    ///     state.board.reachable(place)         where one could walk from there
    ///     place.distance_squared(other)
    fn take_turn(&mut self, state: &MazeState, rng: &mut Rng) -> Choice {
        let mut choices = Vec::new();
        for option in state.moves() {
            for place in &option.destinations {
                if place == self.goal {
                    return option.to(place);
                }
                choices.push(option.to(place));
            }
        }
        // The goal is out of reach, so this goes anywhere. You can do better!
        rng.choose(choices).unwrap_or(Choice::Pass)
    }
}

export_maze_player!(Strategy, author = __AUTHOR__);

#[cfg(test)]
mod tests {
    use super::*;
    use plugin_api::maze::Board;

    #[test]
    fn walks_to_a_goal_within_reach() {
        let board = Board::parse(&["┌─┐│", "│┼─┤"], '└').unwrap();
        let (mut state, goal) = (MazeState::new(board, &[Coordinate::new(1, 1)]), Coordinate::new(1, 3));
        let mut strategy = Strategy::default();
        strategy.setup(Some(&state), goal);
        let choice = strategy.take_turn(&state, &mut Rng::new(1));
        state.play(choice).unwrap();
        assert_eq!(state.me().position, goal);
    }
}
