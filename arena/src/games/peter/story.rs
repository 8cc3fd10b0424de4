//! Tells a game of Schwarzer Peter in words, and hides the cards that the audience may not see. It touches nothing.

use plugin_api::abi::peter::MOST_DRAWS;
use plugin_api::peter::Card;

use super::rules::{Circle, Ending, Event, Exit};
use crate::games::Audience;
use crate::text::{counted, grouped, listed, ordinal};

pub(super) fn cards(hand: &[Card]) -> String {
    hand.iter().map(|&card| name(card)).collect::<Vec<_>>().join(" ")
}

fn name(card: Card) -> String {
    if card.is_peter() { format!("{card} (the Peter)") } else { card.to_string() }
}

pub(super) fn introduce(circle: &Circle, audience: &Audience) -> Vec<String> {
    let seats = circle.hands().iter().enumerate().map(|(seat, hand)| {
        let holds = if audience.confides.has(seat) && !hand.is_empty() {
            cards(hand)
        } else {
            counted(hand.len() as u64, "card", "cards")
        };
        format!("  Seat {seat}: {}, with {holds}.", audience.names[seat])
    });
    let opening =
        "Whoever is left with the jack of spades loses. The cards are dealt, and without their pairs:";
    [opening.to_owned()].into_iter().chain(seats).chain([String::new()]).collect()
}

pub(super) fn tell(event: &Event, audience: &Audience) -> String {
    let names = &audience.names;
    match *event {
        Event::Drew { number, drawer, giver, position, hand_size, card } => {
            let which = match hand_size {
                1 => "last card".to_owned(),
                _ => format!("{} card of {hand_size}", ordinal(position + 1)),
            };
            let may_see = audience.confides.has(drawer) || audience.confides.has(giver);
            let seen = if may_see { format!(": {}", name(card)) } else { String::new() };
            format!("{number:>4}. {} draws {}'s {which}{seen}.", names[drawer], names[giver])
        }
        Event::Paired(seat, rank) => {
            format!("      {} lays down {} {}.", names[seat], Card::spade(rank), Card::heart(rank))
        }
        Event::DropOut(seat, exit) => {
            let how = match exit {
                Exit::Dealt => "was dealt only pairs",
                Exit::Gave => "has no card left to give",
                Exit::Paired => "has laid down its last pair",
            };
            format!("      {} {how}, and drops out.", names[seat])
        }
        Event::Over(ending, losers) => {
            let losers = listed(&losers.map(|seat| &names[seat]).collect::<Vec<_>>(), "and");
            match ending {
                Ending::LeftWithPeter => format!("\n{losers} is left with the Peter, and loses."),
                Ending::DrawLimit => format!(
                    "\nAfter {} draws, {losers} holds the Peter, and loses.",
                    grouped(MOST_DRAWS as u64)
                ),
                Ending::Forfeit => format!("\nA forfeit loses the game for {losers}."),
            }
        }
    }
}
