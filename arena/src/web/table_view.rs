//! Draws the card table for one visitor. No card that they may not see gets into the drawing.

use minijinja::{Value, context};
use plugin_api::peter::Card;

use super::card_table::{CardTable, Deal, Occupant, Visitor};
use crate::games::peter::{Event, Exit, Peter};
use crate::games::{Audience, Game};
use crate::report::page::render;

/// The newest lines of the story that are shown.
const LOG_LINES: usize = 100;

pub(super) fn draw_table(table: &CardTable, game: &Peter, visitor: Visitor) -> String {
    let viewer = visitor.seat();
    let deal = table.deal.as_ref();
    // The seat that the viewer had in this game. Whoever sat down after it had none.
    let played_at = viewer.filter(|&seat| deal.is_some_and(|deal| !deal.newcomers.has(seat)));
    let wait = deal.and_then(Deal::open_wait);
    let countdown = wait.map(|wait| {
        let left = table.turn_time.saturating_sub(wait.since.elapsed());
        context! { left => left.as_secs_f64(), of => table.turn_time.as_secs_f64() }
    });
    // The viewer sits at the bottom.
    let (first, count) = (viewer.map_or(0, |viewer| viewer + 1), table.seats.len());
    let seats = (first..first + count).map(|place| seat_view(table, place % count, viewer));
    render(
        "table.html",
        context! {
            seats => seats.collect::<Vec<_>>(),
            is_seated => viewer.is_some(),
            is_unseated => visitor == Visitor::Unseated,
            has_idled => viewer.is_some_and(|seat| table.has_idled(seat)),
            is_between_games => table.is_between_games(),
            has_vacancy => table.free_seat().is_some(),
            turn => deal.map(Deal::turn),
            may_draw => wait.is_some_and(|wait| Some(wait.seat) == viewer),
            countdown,
            result => deal.and_then(|deal| result(table, deal, played_at)),
            log => deal.map(|deal| log(table, deal, game, played_at)).unwrap_or_default(),
        },
    )
}

fn seat_view(table: &CardTable, seat: usize, viewer: Option<usize>) -> Value {
    let occupant = match table.seats[seat].occupant {
        Occupant::Nobody => "nobody",
        Occupant::Entry | Occupant::Bot => "bot",
        Occupant::Person(_) if table.is_present(seat) => "person",
        Occupant::Person(_) => "away",
    };
    let is_mine = viewer == Some(seat);
    let who = context! { number => seat, name => table.seats[seat].name, occupant, is_mine };
    match &table.deal {
        Some(deal) if !deal.newcomers.has(seat) => context! { ..who, ..cards_view(deal, seat, is_mine) },
        deal => context! { is_newcomer => deal.is_some(), ..who },
    }
}

/// What lies at one seat, and its part in the turn or in the result.
fn cards_view(deal: &Deal, seat: usize, is_mine: bool) -> Value {
    let hand = &deal.circle.hands()[seat];
    let losers = deal.losers();
    let drawn = deal.events[deal.first_new_event..].iter().find_map(|event| match *event {
        Event::Drew { card, .. } => Some(card),
        _ => None,
    });
    let cards = hand.iter().map(|&card| {
        let is_open = is_mine || (losers.is_some() && card.is_peter());
        let is_fresh = drawn == Some(card);
        if is_open {
            face(card, is_fresh)
        } else {
            context! { is_fresh }
        }
    });
    let pairs = deal.events.iter().enumerate().filter_map(|(index, event)| match *event {
        Event::Paired(own, rank) if own == seat => {
            Some([Card::spade(rank), Card::heart(rank)].map(|card| face(card, index >= deal.first_new_event)))
        }
        _ => None,
    });
    context! {
        hand => cards.collect::<Vec<_>>(),
        pairs => pairs.collect::<Vec<_>>(),
        is_out => hand.is_empty(),
        has_lost => losers.is_some_and(|losers| losers.has(seat)),
        draws => losers.is_none() && deal.circle.drawer() == seat,
        gives => losers.is_none() && deal.circle.giver() == seat,
    }
}

fn face(card: Card, is_fresh: bool) -> Value {
    context! { face => card.to_string(), is_red => card.is_heart(), is_peter => card.is_peter(), is_fresh }
}

/// What a game that has ended calls the player who had this seat. A newcomer of the same name isn't taken for them.
fn name_in(table: &CardTable, deal: &Deal, seat: usize) -> String {
    let name = &deal.players[seat].name;
    if deal.newcomers.has(seat) && table.has_name(name) { format!("{name} (earlier)") } else { name.clone() }
}

/// Who holds the Peter, once the game is over. After a forfeit, that needn't be a loser.
fn result(table: &CardTable, deal: &Deal, played_at: Option<usize>) -> Option<Value> {
    let &Event::Over(_, losers) = deal.events.last()? else { return None };
    let holder = deal.circle.hands().iter().position(|hand| hand.contains(&Card::PETER))?;
    Some(context! {
        peter => face(Card::PETER, false),
        holder => name_in(table, deal, holder),
        is_mine => played_at == Some(holder),
        is_safe => played_at.is_some_and(|seat| !losers.has(seat)),
    })
}

/// The story, with the newest line first.
fn log(table: &CardTable, deal: &Deal, game: &Peter, played_at: Option<usize>) -> Vec<String> {
    let names = (0..deal.players.len()).map(|seat| format!("\u{2068}{}\u{2069}", name_in(table, deal, seat)));
    let audience =
        Audience { names: names.collect(), confides: played_at.into_iter().collect(), needs_pictures: false };
    let told = |event| game.tell(event, &audience).trim().to_owned();
    let lines = deal.events.iter().enumerate().rev().take(LOG_LINES).map(|(index, event)| match *event {
        // The game's own story is about strategies, and says "its".
        Event::DropOut(seat, Exit::Paired) if deal.players[seat].is_person => {
            format!("{} has laid down their last pair, and drops out.", audience.names[seat])
        }
        Event::Drew { .. } if deal.missed_turns.contains(&index) => {
            format!("{} The time ran out, so it was picked at random.", told(event))
        }
        _ => told(event),
    });
    lines.collect()
}
