//! The table and the sheet of `evolve`: each entry's share of a population over the generations. It touches nothing.

use super::table::{STRONG, clipped, headed, styled};
use super::{csv, notes};
use crate::analysis::evolve::Evolution;
use crate::games::Info;
use crate::text::{counted, grouped, listed};

const GENERATIONS_SHOWN: [u32; 6] = [0, 10, 30, 100, 300, 1000];

/// A line for each entry, and the outcome in words.
pub fn table(game: &Info, evolution: &Evolution) -> Vec<String> {
    let columns = || {
        evolution
            .generations
            .iter()
            .enumerate()
            .filter(|(_, generation)| GENERATIONS_SHOWN.contains(generation))
    };
    let names: Vec<String> = ["generation".to_owned()]
        .into_iter()
        .chain(columns().map(|(_, &generation)| grouped(generation.into())))
        .collect();
    let rows = evolution.entries.iter().map(|entry| {
        let shares = columns().map(|(column, _)| match entry.shares[column] {
            ..0.0005 => "·".to_owned(),
            share => format!("{:.1}%", 100.0 * share),
        });
        [clipped(&entry.name, 36)].into_iter().chain(shares).collect()
    });
    let heading = format!(
        "{}: a population of {}, from {}",
        game.title,
        counted(evolution.entries.len() as u64, "entry", "entries"),
        counted(evolution.games, "game", "games")
    );
    let mut lines = vec![styled(STRONG, &heading), String::new()];
    lines.extend(headed("<>", &names.iter().map(String::as_str).collect::<Vec<_>>(), rows));
    let left: Vec<&str> = evolution
        .entries
        .iter()
        .filter(|entry| entry.shares.last() >= Some(&0.01))
        .map(|entry| entry.name.as_str())
        .collect();
    lines.push(String::new());
    lines.push(match left[..] {
        [only] => format!("{only} takes over."),
        _ => format!(
            "{} share the population at the end. Between entries that play alike, luck decides.",
            listed(&left, "and")
        ),
    });
    lines.extend(notes::on_left_out(&evolution.left_out, 10));
    lines
}

/// A row for each generation that was kept.
pub fn sheet(evolution: &Evolution) -> Vec<u8> {
    let names: Vec<&str> =
        ["generation"].into_iter().chain(evolution.entries.iter().map(|entry| entry.name.as_str())).collect();
    let row = |(index, generation): (usize, &u32)| {
        [generation.to_string()]
            .into_iter()
            .chain(evolution.entries.iter().map(|entry| csv::share(entry.shares[index])))
            .collect()
    };
    csv::sheet(&names, evolution.generations.iter().enumerate().map(row))
}
