//! Writes Maze's states and choices as JSON, and keeps the treasures and colours that only the JSON shows.
//! It touches nothing.

use plugin_api::maze::{Board, Choice, Coordinate, MazeState, Player, Slide};
use serde::Serialize;
use serde_json::{Value, json};

/// In the order of `Direction::ALL`.
pub(super) const DIRECTIONS: [&str; 4] = ["UP", "LEFT", "DOWN", "RIGHT"];

/// The two gems on a tile.
pub(super) type Treasure = [&'static str; 2];

/// The parts of a state that have no effect on play.
pub(super) struct Appearance {
    /// Row after row, and last the spare tile's.
    pub treasures: Vec<Treasure>,
    /// By seat.
    pub colours: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct PublicState<'a> {
    board: Grids<'a>,
    spare: Value,
    plmt: Value,
    last: Option<(usize, &'static str)>,
}

/// These aren't `Value`s, which are slow to build for the thousands of boards that a game sends.
#[derive(Serialize)]
struct Grids<'a> {
    connectors: Vec<Vec<String>>,
    treasures: Vec<&'a [Treasure]>,
}

impl Appearance {
    /// Moves the treasures along with their tiles.
    pub fn slide(&mut self, board: &Board, slide: Slide) {
        let spare = self.treasures.len() - 1;
        let entrance = board.entrance(slide);
        let next = |&place: &Coordinate| Some(board.carried(place, slide)).filter(|&next| next != entrance);
        for place in std::iter::successors(Some(entrance), next) {
            self.treasures.swap(place.row * board.columns() + place.column, spare);
        }
    }

    pub fn public_state(&self, MazeState { board, players, last }: &MazeState) -> PublicState<'_> {
        let ([first, second], treasures) = self.treasures.split_last().expect("there is a spare");
        let mut connectors = board.tiles().map(|tile| tile.to_string());
        let row = |_| connectors.by_ref().take(board.columns()).collect();
        let avatar = |&Player { seat, position, home }: &Player| json!({"current": coordinate(position), "home": coordinate(home), "color": self.colours[seat]});
        PublicState {
            board: Grids {
                connectors: (0..board.rows()).map(row).collect(),
                treasures: treasures.chunks(board.columns()).collect(),
            },
            spare: json!({"tilekey": board.spare().to_string(), "1-image": first, "2-image": second}),
            plmt: players.iter().map(avatar).collect(),
            last: last.map(|slide| (slide.index, DIRECTIONS[slide.direction as usize])),
        }
    }
}

pub(super) fn coordinate(place: Coordinate) -> Value {
    json!({"row#": place.row, "column#": place.column})
}

pub(super) fn choice(choice: Choice) -> Value {
    let Choice::Move { slide, rotation, destination } = choice else { return "PASS".into() };
    json!([slide.index, DIRECTIONS[slide.direction as usize], rotation.degrees(), coordinate(destination)])
}
