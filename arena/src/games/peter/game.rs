//! Schwarzer Peter as a [`Game`]: its facts, and the glue between the engine and its rules. It touches nothing.

use std::time::Duration;

use plugin_api::Rng;
use plugin_api::abi::Extension;
use plugin_api::abi::peter::{PeterAnswer, PeterCalls};
use plugin_api::peter::{Card, PeterStatus};
use strategies::peter::{Eager, Lazy, Random, Reader};

use super::rules::{self, ARRANGE, Circle, DRAW, Ending, Event};
use super::{keyboard, story};
use crate::games::seats::every_seating;
use crate::games::{
    Audience, BadOption, Builtin, Format, Game, Info, Keyboard, Options, PLAYERS, Purpose, SeatSet, Step,
    builtin, starter, whole_option, write_value,
};

/// Schwarzer Peter for a chosen number of players.
pub struct Peter {
    format: Format,
}

/// A game in progress, as the engine holds it.
pub struct GameState {
    pub circle: Circle,
    /// What has happened since the last step.
    events: Vec<Event>,
    is_arranged: bool,
    forfeited: SeatSet,
}

const BUILTINS: &[Builtin] = &[
    builtin!(PeterCalls, Random, "random", "shuffles, and draws any card"),
    builtin!(PeterCalls, Eager, "eager", "puts the Peter first, and draws the first card"),
    builtin!(PeterCalls, Lazy, "lazy", "never rearranges, and draws the last card"),
    builtin!(PeterCalls, Reader, "reader", "notices habits, and exploits them"),
];

impl Game for Peter {
    const INFO: &'static Info = &Info {
        title: "Schwarzer Peter",
        wins: "escapes",
        options: &[PLAYERS],
        calls: &["enter_game", "arrange", "draw"],
        answered: &[ARRANGE, DRAW],
        endings: rules::ENDINGS,
        call_limit: Duration::from_secs(1),
        average_limit: Some(Duration::from_millis(1)),
        precision: 1.0,
        edges: &[&[("players", "2")], &[("players", "3")], &[("players", "4")]],
        starter: starter!(),
        keyboard: Keyboard { prompt: keyboard::prompt, reply: keyboard::reply },
        ..Info::new("peter", BUILTINS, PeterCalls::find)
    };

    type PerSeat<T: Copy + Default + Send> = [T; 4];
    type Deal = ();
    type State = GameState;
    type Event = Event;

    fn configure(options: &Options, _purpose: Purpose) -> Result<Self, BadOption> {
        let seats = whole_option(options, PLAYERS.name, 3, 2..=4)?;
        let spelled = [(PLAYERS.name, seats.to_string())];
        Ok(Self { format: Format::of_one_variant(seats, every_seating(seats), &spelled, 512) })
    }

    fn format(&self) -> &Format {
        &self.format
    }

    fn view_size(&self) -> usize {
        size_of::<PeterStatus>()
    }

    fn answer_size(&self) -> usize {
        size_of::<PeterAnswer>()
    }

    /// Nothing is public: a shuffle that seatings shared would show a plugin the others' hands.
    fn deal(&self, _variant: usize, _public: Rng) {}

    fn start(&self, (): &(), mut hidden: Rng) -> GameState {
        let mut deck: Vec<_> = Card::deck().collect();
        let mut events = Vec::new();
        hidden.shuffle(&mut deck);
        let circle = Circle::deal(self.format.seats, &deck, &mut |event| events.push(event));
        GameState { circle, events, is_arranged: false, forfeited: SeatSet::default() }
    }

    fn view(&self, state: &GameState, _call: usize, seat: usize, view: &mut [u8]) {
        let (fields, draws) = state.circle.seen_by(seat);
        let rest = write_value(view, &fields);
        rest[..size_of_val(draws)].copy_from_slice(bytemuck::cast_slice(draws));
    }

    fn answer(&self, state: &mut GameState, call: usize, _seat: usize, answer: &[u8]) -> Result<(), String> {
        let answer: PeterAnswer = bytemuck::pod_read_unaligned(answer);
        state.is_arranged = call == ARRANGE;
        match call {
            ARRANGE => state.circle.arrange(&answer.hand),
            DRAW => state.circle.draw(answer.position, &mut |event| state.events.push(event)),
            _ => Ok(()),
        }
    }

    fn forfeit(&self, state: &mut GameState, seat: usize) {
        state.forfeited.0 |= 1 << seat;
    }

    fn advance(&self, state: &mut GameState, log: &mut impl FnMut(Event)) -> Step {
        state.events.drain(..).for_each(&mut *log);
        let (ending, losers) = match state.circle.ending() {
            _ if !state.forfeited.is_empty() => (Ending::Forfeit, state.forfeited),
            Some((ending, loser)) => (ending, SeatSet::only(loser)),
            None if state.is_arranged => return Step::ask(DRAW, SeatSet::only(state.circle.drawer())),
            None => return Step::ask(ARRANGE, SeatSet::only(state.circle.giver())),
        };
        log(Event::Over(ending, losers));
        Step::over(SeatSet(SeatSet::first(self.format.seats).0 & !losers.0), ending as u8)
    }

    fn scene(&self, state: &GameState, events: &[Event]) -> serde_json::Value {
        let hands =
            state.circle.hands().iter().map(|hand| hand.iter().map(Card::to_string).collect::<Vec<_>>());
        let drawn = events.iter().find_map(|event| match event {
            Event::Drew { card, .. } => Some(card.to_string()),
            _ => None,
        });
        serde_json::json!({"hands": hands.collect::<Vec<_>>(), "drawn": drawn})
    }

    fn introduce(&self, state: &GameState, audience: &Audience) -> Vec<String> {
        story::introduce(&state.circle, audience)
    }

    fn tell(&self, event: &Event, audience: &Audience) -> String {
        story::tell(event, audience)
    }
}
