//! Strategies for Maze.

use std::cmp::Reverse;

use plugin_api::Rng;
use plugin_api::maze::{Board, Choice, Coordinate, MazePlayer, MazeState, Move, Places};

/// Goes to its goal, or else to the first place that it can reach, row by row.
#[derive(Default)]
pub struct Riemann {
    goal: Coordinate,
}

impl MazePlayer for Riemann {
    fn setup(&mut self, _state: Option<&MazeState>, goal: Coordinate) {
        self.goal = goal;
    }

    fn take_turn(&mut self, state: &MazeState, _rng: &mut Rng) -> Choice {
        first_move(state, self.goal, |places| places.iter().next())
    }
}

/// Goes to its goal, or else as near to it as it can.
#[derive(Default)]
pub struct Euclid {
    goal: Coordinate,
}

impl MazePlayer for Euclid {
    fn setup(&mut self, _state: Option<&MazeState>, goal: Coordinate) {
        self.goal = goal;
    }

    fn take_turn(&mut self, state: &MazeState, _rng: &mut Rng) -> Choice {
        first_move(state, self.goal, |places| nearest(places, self.goal))
    }
}

fn nearest(places: &Places, goal: Coordinate) -> Option<Coordinate> {
    places.iter().min_by_key(|place| place.distance_squared(goal))
}

/// The first move to `goal`, or else the first to the place that `second_best` picks among all.
fn first_move(
    state: &MazeState,
    goal: Coordinate,
    second_best: impl Fn(&Places) -> Option<Coordinate>,
) -> Choice {
    let mut moves = Vec::with_capacity(64);
    for option in state.moves() {
        if option.destinations.contains(goal) {
            return option.to(goal);
        }
        moves.push(option);
    }
    let Some(mut all) = moves.first().map(|option| option.destinations.clone()) else { return Choice::Pass };
    moves.iter().for_each(|option| all.add_all(&option.destinations));
    let found = second_best(&all)
        .and_then(|place| Some(moves.iter().find(|option| option.destinations.contains(place))?.to(place)));
    found.unwrap_or(Choice::Pass)
}

/// Looks one turn ahead. The others will slide in between, so it goes where the *most* slides of
/// its next turn would reach the goal.
#[derive(Default)]
pub struct Scout {
    goal: Coordinate,
}

/// How many of its moves it thinks through on the usual board. It does fewer on a larger one.
const THOUGHT: usize = 16;

impl MazePlayer for Scout {
    fn setup(&mut self, _state: Option<&MazeState>, goal: Coordinate) {
        self.goal = goal;
    }

    fn take_turn(&mut self, state: &MazeState, rng: &mut Rng) -> Choice {
        let mut moves: Vec<Move> = state.moves().filter(|option| !option.destinations.is_empty()).collect();
        // Equal moves come in a new order each time, so that it never goes round in circles.
        rng.shuffle(&mut moves);
        let at_once = moves.iter().filter(|option| option.destinations.contains(self.goal));
        let thought = (THOUGHT * 49 / (state.board.rows() * state.board.columns())).max(1);
        if let Some(option) =
            at_once.take(thought).max_by_key(|option| lead_after(state, option.to(self.goal)))
        {
            return option.to(self.goal);
        }
        let distance = |place: Coordinate| place.distance_squared(self.goal);
        moves.sort_by_cached_key(|option| nearest(&option.destinations, self.goal).map(distance));
        moves.truncate(thought);

        let prospects = moves.iter().flat_map(|option| {
            let board = state.board.after(option.slide, option.rotation);
            let ways = ways_to(self.goal, &board);
            option
                .destinations
                .iter()
                .map(move |place| (ways[place.row * board.columns() + place.column], option, place))
        });
        let best = prospects.max_by_key(|&(ways, _, place)| (ways, Reverse(distance(place))));
        best.map_or(Choice::Pass, |(_, option, place)| option.to(place))
    }
}

/// How many more places it could reach after this choice than the next player could.
fn lead_after(state: &MazeState, choice: Choice) -> isize {
    let reach = |state: &MazeState| {
        let all = state.moves().map(|option| option.destinations).reduce(|mut all, more| {
            all.add_all(&more);
            all
        });
        all.map_or(0, |places| places.len() as isize)
    };
    let mut after = state.clone();
    if after.play(choice).is_err() {
        return isize::MIN;
    }
    let theirs = reach(&after);
    after.players.rotate_right(1);
    reach(&after) - theirs
}

/// For each place, row after row: how many slides would let someone there walk to `goal`.
fn ways_to(goal: Coordinate, board: &Board) -> Vec<u32> {
    let mut ways = vec![0; board.rows() * board.columns()];
    for slide in board.slides() {
        let mut linked =
            board.spare().rotations().iter().map(|&rotation| board.after(slide, rotation).reachable(goal));
        let Some(mut places) = linked.next() else { continue };
        linked.for_each(|more| places.add_all(&more));
        // Whoever is carried onto the goal has not walked there.
        for start in
            places.iter().filter(|&place| place != goal).map(|place| board.carried(place, slide.opposite()))
        {
            ways[start.row * board.columns() + start.column] += 1;
        }
    }
    ways
}
