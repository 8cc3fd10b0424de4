//! Maze as a [`Game`]: its facts, its random boards, and the glue between the engine and its rules. It touches nothing.

use std::time::Duration;

use plugin_api::Rng;
use plugin_api::abi::Extension;
use plugin_api::abi::maze::{MazeAnswer, MazeCalls, MazeFields};
use plugin_api::maze::{Board, Coordinate, MazeState, Tile};
use strategies::maze::{Euclid, Riemann, Scout};

use super::keyboard;
use super::options::{self, Maze};
use super::rules::{self, Call, NEXT_GOAL, Race, TAKE_TURN, WIN};
use super::story::{self, Event};
use crate::games::{
    Audience, BadOption, Builtin, Format, Game, Info, Keyboard, Options, Purpose, SeatSet, Step, builtin,
    starter,
};

/// A game in progress, as the engine holds it.
pub struct GameState {
    pub(super) race: Race,
    /// What has happened since the last step.
    events: Vec<Event>,
    forfeited: SeatSet,
}

impl Maze {
    /// The tiles that never move, where homes and goals lie.
    fn fixed_places(&self) -> Vec<Coordinate> {
        let odd = |count: usize| (1..count).step_by(2);
        odd(self.rows)
            .flat_map(|row| odd(self.columns).map(move |column| Coordinate::new(row, column)))
            .collect()
    }
}

/// The bytes of a view of a board with so many tiles.
pub fn view_size(tiles: usize) -> usize {
    size_of::<MazeFields>() + tiles.next_multiple_of(8)
}

/// Writes what a player sees. It is the first of `state`'s players.
pub fn write_view(state: &MazeState, goal: Coordinate, won: bool, view: &mut [u8]) {
    let (head, tiles) = view.split_at_mut(size_of::<MazeFields>());
    head.copy_from_slice(bytemuck::bytes_of(&MazeFields::new(state, goal, won, tiles)));
}

const BUILTINS: &[Builtin] = &[
    builtin!(MazeCalls, Riemann, "riemann", "goes to its goal, or else as far up and left as it can"),
    builtin!(MazeCalls, Euclid, "euclid", "goes to its goal, or else as near as it can"),
    builtin!(MazeCalls, Scout, "scout", "goes where its next turn is likeliest to reach the goal"),
];

impl Game for Maze {
    const INFO: &'static Info = &Info {
        title: "Maze",
        options: options::OPTIONS,
        calls: &["setup", "take_turn", "setup", "win"],
        answered: &[TAKE_TURN],
        endings: rules::ENDINGS,
        call_limit: Duration::from_secs(4),
        average_limit: None,
        precision: 1.0,
        edges: &[
            &[("players", "2"), ("board", "2x4"), ("goals", "0")],
            &[("players", "6"), ("board", "6x9"), ("goals", "1")],
            &[("players", "3"), ("board", "12x12")],
        ],
        starter: starter!(),
        keyboard: Keyboard { prompt: keyboard::prompt, reply: keyboard::reply },
        ..Info::new("maze", BUILTINS, MazeCalls::find)
    };

    type PerSeat<T: Copy + Default + Send> = [T; 6];
    type Deal = MazeState;
    type State = GameState;
    type Event = Event;

    fn configure(options: &Options, _purpose: Purpose) -> Result<Self, BadOption> {
        options::configure(options)
    }

    fn format(&self) -> &Format {
        &self.format
    }

    fn view_size(&self) -> usize {
        view_size(self.rows * self.columns)
    }

    fn answer_size(&self) -> usize {
        size_of::<MazeAnswer>()
    }

    fn deal(&self, _variant: usize, mut public: Rng) -> MazeState {
        let connectors: Vec<Tile> = "│─┐└┌┘┬├┴┤┼".chars().filter_map(Tile::from_char).collect();
        let tiles: Vec<Tile> =
            (0..=self.rows * self.columns).map(|_| connectors[public.below(connectors.len())]).collect();
        let mut homes = self.fixed_places();
        public.shuffle(&mut homes);
        MazeState::new(
            Board::new(self.columns, &tiles[1..], tiles[0]).expect("the options were checked"),
            &homes[..self.format.seats],
        )
    }

    /// The goals are hidden draws, or a plugin could learn them from another seating of this board.
    fn start(&self, deal: &MazeState, mut hidden: Rng) -> GameState {
        let mut places = self.fixed_places();
        let mut goals = Vec::new();
        while goals.len() < self.format.seats + self.goals {
            hidden.shuffle(&mut places);
            goals.extend(&places);
        }
        let (first, queue) = goals[..self.format.seats + self.goals].split_at(self.format.seats);
        let race = Race::new(deal.clone(), first, queue.iter().copied().collect());
        GameState { race, events: Vec::new(), forfeited: SeatSet::default() }
    }

    fn view(&self, state: &GameState, call: usize, seat: usize, view: &mut [u8]) {
        let race = &state.race;
        let goal = race.quests()[seat].target;
        match call {
            TAKE_TURN => write_view(race.state(), goal, false, view),
            _ => write_view(&race.state_for(seat), goal, race.winners().any(|winner| winner == seat), view),
        }
    }

    fn answer(&self, state: &mut GameState, call: usize, seat: usize, answer: &[u8]) -> Result<(), String> {
        if call != TAKE_TURN {
            return Ok(());
        }
        let round = state.race.round();
        let treasures = state.race.quests()[seat].treasures;
        let play =
            |choice| state.race.take_turn(choice).map(|()| choice).map_err(|illegal| illegal.to_string());
        match bytemuck::pod_read_unaligned::<MazeAnswer>(answer).choice().and_then(play) {
            Ok(choice) => {
                let fetched = Some(state.race.quests()[seat]).filter(|quest| quest.treasures > treasures);
                state.events.push(Event::Turn { round, seat, choice, fetched });
                Ok(())
            }
            Err(reason) => {
                state.events.push(Event::Illegal { round, seat, reason: reason.clone() });
                Err(format!("made an illegal move: {reason}"))
            }
        }
    }

    fn forfeit(&self, state: &mut GameState, seat: usize) {
        state.forfeited.0 |= 1 << seat;
    }

    fn advance(&self, state: &mut GameState, log: &mut impl FnMut(Event)) -> Step {
        for seat in std::mem::take(&mut state.forfeited) {
            state.race.eject(seat);
            if !matches!(state.events.last(), Some(Event::Illegal { .. })) {
                state.events.push(Event::Ejected(seat));
            }
        }
        let is_worth_a_picture = state.events.iter().any(Event::is_worth_a_picture);
        state.events.drain(..).for_each(&mut *log);
        if is_worth_a_picture && state.race.ending().is_none() {
            log(Event::Picture(Box::new(state.race.clone())));
        }
        let Some((seat, call)) = state.race.next_call() else {
            log(Event::Over(Box::new(state.race.clone())));
            let ending = state.race.ending().expect("no call is left only after the end") as u8;
            return Step::over(state.race.winners().collect(), ending);
        };
        let call = match call {
            Call::TakeTurn => TAKE_TURN,
            Call::NextGoal => NEXT_GOAL,
            Call::Win(_) => WIN,
        };
        Step::ask(call, SeatSet::only(seat))
    }

    fn scene(&self, state: &GameState, events: &[Event]) -> serde_json::Value {
        story::scene(&state.race, events)
    }

    fn introduce(&self, state: &GameState, audience: &Audience) -> Vec<String> {
        story::introduce(&state.race, self.goals, audience)
    }

    fn tell(&self, event: &Event, audience: &Audience) -> String {
        story::tell(event, audience)
    }
}
