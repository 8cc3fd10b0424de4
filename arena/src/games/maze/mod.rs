//! Maze. `docs/maze.md` has the rules in words. What makes a move legal is in the plugin API,
//! since authors need it too.

mod keyboard;
mod options;
mod rules;
mod story;
#[cfg(test)]
mod tests;

use std::time::Duration;

use plugin_api::Rng;
use plugin_api::abi::Extension;
use plugin_api::abi::maze::{MazeAnswer, MazeCalls, MazeFields};
use plugin_api::maze::{Board, Coordinate, MazeState, Tile};
pub use rules::{Call, Ending, Race};
use story::Event;
use strategies::maze::{Euclid, Riemann, Scout};

use super::{
    Audience, BadOption, Format, Game, Info, Keyboard, Options, Purpose, SeatSet, Step, builtin, starter,
};

/// The first `setup`, as an index into [`Info::calls`].
pub const START: usize = 0;
/// See [`START`].
pub const TAKE_TURN: usize = 1;
/// See [`START`].
pub const NEXT_GOAL: usize = 2;
/// See [`START`].
pub const WIN: usize = 3;

/// Maze under chosen options.
pub struct Maze {
    rows: usize,
    columns: usize,
    goals: usize,
    format: Format,
}

/// A game on the engine.
pub struct Table {
    race: Race,
    /// What has happened since the last step.
    news: Vec<Event>,
    ejecting: SeatSet,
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

impl Game for Maze {
    const INFO: &'static Info = &Info {
        name: "maze",
        title: "Maze",
        wins: "wins",
        options: options::OPTIONS,
        facets: &[],
        calls: &["setup", "take_turn", "setup", "win"],
        answered: &[TAKE_TURN],
        endings: rules::ENDINGS,
        builtins: &[
            builtin!(MazeCalls, Riemann, "riemann", "goes to its goal, or else as far up and left as it can"),
            builtin!(MazeCalls, Euclid, "euclid", "goes to its goal, or else as near as it can"),
            builtin!(MazeCalls, Scout, "scout", "goes where its next turn is likeliest to reach the goal"),
        ],
        experts: &[],
        bind: MazeCalls::find,
        call_limit: Duration::from_secs(4),
        average_limit: None,
        precision: 1.0,
        effort: None,
        edges: &[
            &[("players", "2"), ("board", "2x4"), ("goals", "0")],
            &[("players", "6"), ("board", "6x9"), ("goals", "1")],
            &[("players", "3"), ("board", "12x12")],
        ],
        handicaps: None,
        starter: starter!(),
        keyboard: Keyboard { prompt: keyboard::prompt, reply: keyboard::reply },
    };

    type PerSeat<T: Copy + Default + Send> = [T; 6];
    type Deal = MazeState;
    type State = Table;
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
    fn start(&self, deal: &MazeState, mut hidden: Rng) -> Table {
        let (mut places, mut goals) = (self.fixed_places(), Vec::new());
        while goals.len() < self.format.seats + self.goals {
            hidden.shuffle(&mut places);
            goals.extend(&places);
        }
        let (first, queue) = goals[..self.format.seats + self.goals].split_at(self.format.seats);
        Table {
            race: Race::new(deal.clone(), first, queue.iter().copied().collect()),
            news: Vec::new(),
            ejecting: SeatSet::default(),
        }
    }

    fn view(&self, table: &Table, call: usize, seat: usize, view: &mut [u8]) {
        let (race, goal) = (&table.race, table.race.quests()[seat].target);
        match call {
            TAKE_TURN => write_view(race.state(), goal, false, view),
            _ => write_view(&race.state_for(seat), goal, race.winners().any(|winner| winner == seat), view),
        }
    }

    fn answer(&self, table: &mut Table, call: usize, seat: usize, answer: &[u8]) -> Result<(), String> {
        if call != TAKE_TURN {
            return Ok(());
        }
        let (round, treasures) = (table.race.round(), table.race.quests()[seat].treasures);
        let choice = bytemuck::pod_read_unaligned::<MazeAnswer>(answer).choice();
        match choice.and_then(|choice| {
            table.race.take_turn(choice).map(|()| choice).map_err(|illegal| illegal.to_string())
        }) {
            Ok(choice) => {
                let quest = table.race.quests()[seat];
                table.news.push(Event::Turn {
                    round,
                    seat,
                    choice,
                    fetched: (quest.treasures > treasures).then_some(quest),
                });
                Ok(())
            }
            Err(reason) => {
                table.news.push(Event::Illegal { round, seat, reason: reason.clone() });
                Err(format!("made an illegal move: {reason}"))
            }
        }
    }

    fn forfeit(&self, table: &mut Table, seat: usize) {
        table.ejecting.0 |= 1 << seat;
    }

    fn advance(&self, table: &mut Table, log: &mut impl FnMut(Event)) -> Step {
        for seat in std::mem::take(&mut table.ejecting) {
            table.race.eject(seat);
            if !matches!(table.news.last(), Some(Event::Illegal { .. })) {
                table.news.push(Event::Ejected(seat));
            }
        }
        let is_worth_a_picture = table.news.iter().any(Event::is_worth_a_picture);
        table.news.drain(..).for_each(&mut *log);
        if is_worth_a_picture && table.race.ending().is_none() {
            log(Event::Picture(Box::new(table.race.clone())));
        }
        let Some((seat, call)) = table.race.next_call() else {
            log(Event::Over(Box::new(table.race.clone())));
            let ending = table.race.ending().expect("no call is left only after the end") as u8;
            return Step::over(table.race.winners().collect(), ending);
        };
        let call = match call {
            Call::TakeTurn => TAKE_TURN,
            Call::NextGoal => NEXT_GOAL,
            Call::Win(_) => WIN,
        };
        Step::ask(call, SeatSet::only(seat))
    }

    fn scene(&self, table: &Table, events: &[Event]) -> serde_json::Value {
        story::scene(&table.race, events)
    }

    fn introduce(&self, table: &Table, audience: &Audience) -> Vec<String> {
        story::introduce(&table.race, self.goals, audience)
    }

    fn tell(&self, event: &Event, audience: &Audience) -> String {
        story::tell(event, audience)
    }
}
