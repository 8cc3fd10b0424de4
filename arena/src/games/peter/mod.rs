//! Schwarzer Peter. `docs/peter.md` has the rules in words.

mod keyboard;
mod rules;
mod story;
#[cfg(test)]
mod tests;

use std::time::Duration;

use plugin_api::Rng;
use plugin_api::abi::Extension;
use plugin_api::abi::peter::{PeterAnswer, PeterCalls, PeterFields};
use plugin_api::peter::{Card, PeterStatus};
pub use rules::{Circle, Ending, Event, Exit};
use strategies::peter::{Eager, Lazy, Random, Reader};

use super::seats::every_seating;
use super::{
    Audience, BadOption, Format, Game, Info, Keyboard, Options, PLAYERS, Purpose, SeatSet, Step, builtin,
    starter, whole_option,
};

/// An index into [`Info::calls`].
pub const ARRANGE: usize = 1;
/// See [`ARRANGE`].
pub const DRAW: usize = 2;

/// Schwarzer Peter for a chosen number of players.
pub struct Peter {
    format: Format,
}

/// A game on the engine.
pub struct Table {
    /// The cards.
    pub circle: Circle,
    /// What has happened since the last step.
    news: Vec<Event>,
    is_arranged: bool,
    forfeited: SeatSet,
}

impl Game for Peter {
    const INFO: &'static Info = &Info {
        name: "peter",
        title: "Schwarzer Peter",
        wins: "escapes",
        options: &[PLAYERS],
        facets: &[],
        calls: &["enter_game", "arrange", "draw"],
        answered: &[ARRANGE, DRAW],
        endings: rules::ENDINGS,
        builtins: &[
            builtin!(PeterCalls, Random, "random", "shuffles, and draws any card"),
            builtin!(PeterCalls, Eager, "eager", "puts the Peter first, and draws the first card"),
            builtin!(PeterCalls, Lazy, "lazy", "never rearranges, and draws the last card"),
            builtin!(PeterCalls, Reader, "reader", "notices habits, and exploits them"),
        ],
        experts: &[],
        bind: PeterCalls::find,
        call_limit: Duration::from_secs(1),
        average_limit: Some(Duration::from_millis(1)),
        precision: 1.0,
        effort: None,
        edges: &[&[("players", "2")], &[("players", "3")], &[("players", "4")]],
        handicaps: None,
        starter: starter!(),
        keyboard: Keyboard { prompt: keyboard::prompt, reply: keyboard::reply },
    };

    type PerSeat<T: Copy + Default + Send> = [T; 4];
    type Deal = ();
    type State = Table;
    type Event = Event;

    fn configure(options: &Options, _purpose: Purpose) -> Result<Self, BadOption> {
        let seats = whole_option(options, PLAYERS.name, 3, 2..=4)?;
        Ok(Self {
            format: Format::of_one_variant(
                seats,
                every_seating(seats),
                &[(PLAYERS.name, seats.to_string())],
                512,
            ),
        })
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

    fn start(&self, (): &(), mut hidden: Rng) -> Table {
        let (mut deck, mut news) = (Card::deck().collect::<Vec<_>>(), Vec::new());
        hidden.shuffle(&mut deck);
        let circle = Circle::deal(self.format.seats, &deck, &mut |event| news.push(event));
        Table { circle, news, is_arranged: false, forfeited: SeatSet::default() }
    }

    fn view(&self, table: &Table, _call: usize, seat: usize, view: &mut [u8]) {
        let ((fields, draws), (head, rest)) =
            (table.circle.seen_by(seat), view.split_at_mut(size_of::<PeterFields>()));
        head.copy_from_slice(bytemuck::bytes_of(&fields));
        rest[..size_of_val(draws)].copy_from_slice(bytemuck::cast_slice(draws));
    }

    fn answer(&self, table: &mut Table, call: usize, _seat: usize, answer: &[u8]) -> Result<(), String> {
        let answer: PeterAnswer = bytemuck::pod_read_unaligned(answer);
        table.is_arranged = call == ARRANGE;
        match call {
            ARRANGE => table.circle.arrange(&answer.hand),
            DRAW => table.circle.draw(answer.position, &mut |event| table.news.push(event)),
            _ => Ok(()),
        }
    }

    fn forfeit(&self, table: &mut Table, seat: usize) {
        table.forfeited.0 |= 1 << seat;
    }

    fn advance(&self, table: &mut Table, log: &mut impl FnMut(Event)) -> Step {
        table.news.drain(..).for_each(&mut *log);
        let (ending, losers) = match table.circle.ending() {
            _ if !table.forfeited.is_empty() => (Ending::Forfeit, table.forfeited),
            Some((ending, loser)) => (ending, SeatSet::only(loser)),
            None if table.is_arranged => {
                return Step::ask(DRAW, SeatSet::only(table.circle.drawer()));
            }
            None => return Step::ask(ARRANGE, SeatSet::only(table.circle.giver())),
        };
        log(Event::Over(ending, losers));
        Step::over(SeatSet(SeatSet::first(self.format.seats).0 & !losers.0), ending as u8)
    }

    fn scene(&self, table: &Table, events: &[Event]) -> serde_json::Value {
        let hands =
            table.circle.hands().iter().map(|hand| hand.iter().map(Card::to_string).collect::<Vec<_>>());
        let drawn = events.iter().find_map(|event| match event {
            Event::Drew { card, .. } => Some(card.to_string()),
            _ => None,
        });
        serde_json::json!({"hands": hands.collect::<Vec<_>>(), "drawn": drawn})
    }

    fn introduce(&self, table: &Table, audience: &Audience) -> Vec<String> {
        story::introduce(&table.circle, audience)
    }

    fn tell(&self, event: &Event, audience: &Audience) -> String {
        story::tell(event, audience)
    }
}
