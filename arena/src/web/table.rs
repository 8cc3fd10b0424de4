//! A Schwarzer Peter table: who sits where, and what each may see.

use std::time::{Duration, Instant};

use minijinja::context;
use plugin_api::peter::Card;
use serde_json::json;

use crate::games::peter::{Circle, Event, Peter};
use crate::games::{Audience, Game, SeatSet};
use crate::report::page::render;

/// The lines of the story that are shown.
const LOG_LINES: usize = 7;

pub(super) enum Sitter {
    Nobody,
    /// An entry.
    Bot,
    /// A bot in a seat that nobody took.
    Filler,
    /// With the secret of the seat's link, and when its page last asked. `None` once the person has left.
    Person(String, Option<Instant>),
}

pub(super) struct Seat {
    pub name: String,
    pub sitter: Sitter,
}

/// A game so far.
pub(super) struct Deal {
    pub circle: Circle,
    pub events: Vec<Event>,
    /// Where the latest step's events start.
    pub fresh: usize,
    /// Seats that were taken over after it ended.
    pub newcomers: SeatSet,
    /// The seat whose click the game waits for.
    pub awaited: Option<usize>,
    /// Its click.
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

pub(super) struct Table {
    pub seats: Vec<Seat>,
    pub deal: Option<Deal>,
    /// Whether a game is to start.
    pub wants_a_deal: bool,
    /// How long a page may be silent before a bot takes over.
    pub patience: Duration,
}

impl Table {
    pub fn seat_of(&self, secret: &str) -> Option<usize> {
        self.seats.iter().position(|seat| matches!(&seat.sitter, Sitter::Person(own, _) if own == secret))
    }

    /// Whether a person is at this seat now.
    pub fn is_attended(&self, seat: usize) -> bool {
        matches!(self.seats[seat].sitter, Sitter::Person(_, Some(seen)) if seen.elapsed() < self.patience)
    }

    pub fn is_between_games(&self) -> bool {
        !self.wants_a_deal && self.deal.as_ref().is_none_or(|deal| deal.losers().is_some())
    }

    /// The seat that a newcomer would get: one that nobody has taken, or else one that was left.
    pub fn vacancy(&self) -> Option<usize> {
        let seats = (0..self.seats.len()).filter(|&seat| self.is_between_games() && !self.is_attended(seat));
        seats
            .filter(|&seat| !matches!(self.seats[seat].sitter, Sitter::Bot))
            .min_by_key(|&seat| matches!(self.seats[seat].sitter, Sitter::Person(..)))
    }

    /// The table as one seat sees it, or as an onlooker does. No other seat's card gets into it.
    pub fn draw(&self, game: &Peter, viewer: Option<usize>) -> String {
        let names = self.seats.iter().map(|seat| format!("\u{2068}{}\u{2069}", seat.name)).collect();
        let confidant =
            viewer.filter(|&seat| self.deal.as_ref().is_none_or(|deal| !deal.newcomers.has(seat)));
        let audience = Audience { names, confides: confidant.into_iter().collect(), needs_pictures: false };
        let (deal, losers) = (self.deal.as_ref(), self.deal.as_ref().and_then(Deal::losers));
        let (events, playing) =
            (deal.map_or(&[][..], |deal| &deal.events), deal.filter(|_| losers.is_none()));
        let is_fresh = |index: usize| deal.is_some_and(|deal| index >= deal.fresh);
        let drawn = events.iter().enumerate().find_map(|(index, event)| match *event {
            Event::Drew { card, .. } if is_fresh(index) => Some(card),
            _ => None,
        });
        let may_draw = playing
            .is_some_and(|deal| deal.awaited.is_some() && deal.awaited == viewer && deal.chosen.is_none());
        // The viewer sits at the bottom.
        let (first, count) = (viewer.map_or(0, |viewer| viewer + 1), self.seats.len());
        let seats = (first..first + count).map(|place| place % count).map(|seat| {
            let hand = deal.map_or(&[][..], |deal| &deal.circle.hands()[seat]);
            let open_hand = if confidant == Some(seat) { hand } else { &[] };
            let pairs = events.iter().enumerate().filter_map(|(index, event)| match *event {
                Event::Paired(own, rank) if own == seat => {
                    Some([Card::spade(rank), Card::heart(rank)].map(|card| face(card, is_fresh(index))))
                }
                _ => None,
            });
            let sitter = match self.seats[seat].sitter {
                Sitter::Nobody => "nobody",
                Sitter::Bot | Sitter::Filler => "bot",
                _ if self.is_attended(seat) => "person",
                _ => "away",
            };
            json!({
                "name": self.seats[seat].name,
                "is_mine": viewer == Some(seat),
                "count": hand.len(),
                "pairs": pairs.collect::<Vec<_>>(),
                "sitter": sitter,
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
                has_begun => deal.is_some() || self.wants_a_deal,
                is_over => losers.is_some(),
                has_vacancy => self.vacancy().is_some(),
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
