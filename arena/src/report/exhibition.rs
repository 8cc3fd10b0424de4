//! The table, the sheet and the notes of `play`: how each seat did. It touches nothing.

use super::command::Replays;
use super::csv;
use super::table::{STRONG, clipped, headed, styled, with_margin};
pub use crate::compat::report::exhibition::*;
use crate::entries::Entry;
use crate::games::{Info, Scale};
use crate::text::counted;
use crate::tournament::Exhibition;

/// A line for each seat.
pub(crate) fn seat_table(game: &Info, scale: Scale, exhibition: &Exhibition) -> Vec<String> {
    let heading = format!("{}: {}", game.title, counted(exhibition.games, "game", "games"));
    let seats = exhibition.seats.iter().enumerate();
    let rows = seats.map(|(seat, result)| {
        vec![seat.to_string(), clipped(&result.name, 36), with_margin(&result.estimate, scale)]
    });
    let mut lines = vec![styled(STRONG, &heading), String::new()];
    lines.extend(headed("><", &["seat", "entry", &format!(" {}", game.wins)], rows));
    lines
}

/// A row for each seat.
pub fn sheet(exhibition: &Exhibition) -> Vec<u8> {
    let rows = exhibition.seats.iter().enumerate().map(|(seat, result)| {
        let start = [seat.to_string(), result.name.clone(), exhibition.games.to_string()];
        start.into_iter().chain(csv::estimate(&result.estimate)).chain([result.faults.to_string()]).collect()
    });
    csv::sheet(&["seat", "name", "games", "score", "low", "high", "faults"], rows)
}

/// A line for each seat that forfeited. `players` are in seat order.
pub fn faults(exhibition: &Exhibition, players: &[Entry], replays: &Replays) -> Vec<String> {
    let lines = exhibition.seats.iter().enumerate().filter_map(|(seat, result)| {
        let first = result.first_fault.as_ref()?;
        let name = &result.name;
        Some(match exhibition.games {
            1 => format!("{name}, in seat {seat}, forfeited: {}", first.cause),
            _ => format!(
                "{name}, in seat {seat}, forfeited {}: {}; see it with: {}",
                counted(result.faults, "game", "games"),
                first.cause,
                replays.of(&first.game_id, players)
            ),
        })
    });
    lines.collect()
}
