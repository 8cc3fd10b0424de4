//! A Schwarzer Peter table: who sits where, and what each may see. It reads the clock to tell who is away.

use std::time::{Duration, Instant};

use minijinja::context;
use plugin_api::peter::Card;
use serde_json::json;

use crate::games::peter::{Circle, Event, Peter};
use crate::games::{Audience, Game, SeatSet};
use crate::report::page::render;

/// The lines of the story that are shown.
const LOG_LINES: usize = 7;

pub(super) enum Occupant {
    Nobody,
    /// An entry from the command line, which keeps its seat.
    Entry,
    /// A bot in a seat that nobody took. A person can take the seat between games.
    Bot,
    /// `secret` is in the seat's link. `last_seen` is when its page last asked, or `None` once the person has left.
    Person {
        secret: String,
        last_seen: Option<Instant>,
    },
}

pub(super) struct Seat {
    pub name: String,
    pub occupant: Occupant,
}

/// A game so far.
pub(super) struct Deal {
    pub circle: Circle,
    pub events: Vec<Event>,
    /// Where the latest step's events start.
    pub first_new_event: usize,
    /// Seats that were taken over after it ended.
    pub newcomers: SeatSet,
    /// The seat whose click the game waits for.
    pub awaited: Option<usize>,
    /// The position of the card that it clicked.
    pub chosen: Option<usize>,
}

impl Deal {
    /// Tells one turn from the next, so that a second click isn't taken for another turn's.
    pub fn turn(&self) -> usize {
        self.events.len()
    }

    pub fn losers(&self) -> Option<SeatSet> {
        if let Some(Event::Over(_, losers)) = self.events.last() { Some(*losers) } else { None }
    }
}

pub(super) struct CardTable {
    pub seats: Vec<Seat>,
    pub deal: Option<Deal>,
    /// Whether a game was asked for and has not been dealt yet.
    pub is_starting: bool,
    /// How long a page may be silent before a bot takes over.
    pub patience: Duration,
}

impl CardTable {
    pub fn seat_of(&self, secret: &str) -> Option<usize> {
        self.seats
            .iter()
            .position(|seat| matches!(&seat.occupant, Occupant::Person { secret: own, .. } if own == secret))
    }

    /// Whether a person is at this seat.
    pub fn is_present(&self, seat: usize) -> bool {
        matches!(self.seats[seat].occupant, Occupant::Person { last_seen: Some(seen), .. } if seen.elapsed() < self.patience)
    }

    /// Records that the person at this seat is here, or has left.
    pub fn set_present(&mut self, seat: usize, is_present: bool) {
        if let Occupant::Person { last_seen, .. } = &mut self.seats[seat].occupant {
            *last_seen = is_present.then(Instant::now);
        }
    }

    pub fn is_between_games(&self) -> bool {
        !self.is_starting && self.deal.as_ref().is_none_or(|deal| deal.losers().is_some())
    }

    /// The seat that a newcomer would get: one that nobody has taken, or else one that was left.
    pub fn free_seat(&self) -> Option<usize> {
        let seats = (0..self.seats.len()).filter(|&seat| self.is_between_games() && !self.is_present(seat));
        seats
            .filter(|&seat| !matches!(self.seats[seat].occupant, Occupant::Entry))
            .min_by_key(|&seat| matches!(self.seats[seat].occupant, Occupant::Person { .. }))
    }

    /// The table as one seat sees it, or as an onlooker does. No other seat's card gets into it.
    pub fn render(&self, game: &Peter, viewer: Option<usize>) -> String {
        let names = self.seats.iter().map(|seat| format!("\u{2068}{}\u{2069}", seat.name)).collect();
        let hand_shown =
            viewer.filter(|&seat| self.deal.as_ref().is_none_or(|deal| !deal.newcomers.has(seat)));
        let audience = Audience { names, confides: hand_shown.into_iter().collect(), needs_pictures: false };
        let deal = self.deal.as_ref();
        let losers = deal.and_then(Deal::losers);
        let events = deal.map_or(&[][..], |deal| &deal.events);
        let playing = deal.filter(|_| losers.is_none());
        let is_fresh = |index: usize| deal.is_some_and(|deal| index >= deal.first_new_event);
        let drawn = events.iter().enumerate().find_map(|(index, event)| match *event {
            Event::Drew { card, .. } if is_fresh(index) => Some(card),
            _ => None,
        });
        let may_draw = playing
            .is_some_and(|deal| deal.awaited.is_some() && deal.awaited == viewer && deal.chosen.is_none());
        // The viewer sits at the bottom.
        let first = viewer.map_or(0, |viewer| viewer + 1);
        let count = self.seats.len();
        let seats = (first..first + count).map(|place| place % count).map(|seat| {
            let hand = deal.map_or(&[][..], |deal| &deal.circle.hands()[seat]);
            let open_hand = if hand_shown == Some(seat) { hand } else { &[] };
            let pairs = events.iter().enumerate().filter_map(|(index, event)| match *event {
                Event::Paired(own, rank) if own == seat => {
                    Some([Card::spade(rank), Card::heart(rank)].map(|card| face(card, is_fresh(index))))
                }
                _ => None,
            });
            let occupant = match self.seats[seat].occupant {
                Occupant::Nobody => "nobody",
                Occupant::Entry | Occupant::Bot => "bot",
                _ if self.is_present(seat) => "person",
                _ => "away",
            };
            json!({
                "name": self.seats[seat].name,
                "is_mine": viewer == Some(seat),
                "count": hand.len(),
                "pairs": pairs.collect::<Vec<_>>(),
                "occupant": occupant,
                "hand": open_hand.iter().map(|&card| face(card, drawn == Some(card))).collect::<Vec<_>>(),
                "is_out": deal.is_some() && hand.is_empty(),
                "has_lost": losers.is_some_and(|losers| losers.has(seat)),
                "draws": playing.is_some_and(|deal| deal.circle.drawer() == seat),
                "gives": playing.is_some_and(|deal| deal.circle.giver() == seat),
            })
        });
        let log: Vec<String> = events
            .iter()
            .rev()
            .take(LOG_LINES)
            .map(|event| game.tell(event, &audience).trim().to_owned())
            .collect();
        render(
            "table.html",
            context! {
                seats => seats.collect::<Vec<_>>(),
                is_seated => viewer.is_some(),
                has_begun => deal.is_some() || self.is_starting,
                is_over => losers.is_some(),
                has_vacancy => self.free_seat().is_some(),
                turn => deal.map(Deal::turn),
                may_draw,
                log,
            },
        )
    }
}

fn face(card: Card, is_fresh: bool) -> serde_json::Value {
    json!({
        "face": card.to_string(),
        "is_red": card.is_heart(),
        "is_peter": card.is_peter(),
        "is_fresh": is_fresh,
    })
}
