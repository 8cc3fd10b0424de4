//! Reads Maze's options from text, and spells them in the one way that results record. It touches nothing.

use plugin_api::maze::MAX_SIDE;

use crate::games::seats::rotations;
use crate::games::{BadOption, Format, GameOption, MAX_SEATS, Options, PLAYERS, whole_option};
use crate::text::quoted;

pub(super) const OPTIONS: &[GameOption] = &[
    PLAYERS,
    GameOption {
        name: "board",
        value: "SIZE",
        help: "Rows and columns, up to 64x64 [default: 7x7]",
        question: Some(("Board: rows x columns", "7x7")),
    },
    GameOption {
        name: "goals",
        value: "N",
        help: "Treasures that wait after each player's first [default: 8]",
        question: Some(("Further goals", "8")),
    },
];

/// Maze under chosen options.
pub struct Maze {
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) goals: usize,
    pub(super) format: Format,
}

pub(super) fn configure(options: &Options) -> Result<Maze, BadOption> {
    let seats = whole_option(options, PLAYERS.name, 4, 2..=MAX_SEATS)?;
    let goals = whole_option(options, "goals", 8, 0..=1000)?;
    let (rows, columns) = board(options.get("board").map_or("7x7", String::as_str), seats)
        .map_err(|problem| BadOption { name: "board", problem })?;
    let spelled = [
        (PLAYERS.name, seats.to_string()),
        ("board", format!("{rows}x{columns}")),
        ("goals", goals.to_string()),
    ];
    let in_flight = (12_544 / (rows * columns)).clamp(8, 256);
    let format = Format::of_one_variant(seats, rotations(seats), &spelled, in_flight);
    Ok(Maze { rows, columns, goals, format })
}

fn board(text: &str, seats: usize) -> Result<(usize, usize), String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (2..=MAX_SIDE).contains(side));
    let (rows, columns) = text.split_once(['x', 'X', '×', '*']).unwrap_or((text, text));
    match side(rows).zip(side(columns)) {
        None => Err(format!(
            "{} is no board; give rows and columns from 2 to {MAX_SIDE}, as in 7x7",
            quoted(text)
        )),
        Some((rows, columns)) if (rows / 2) * (columns / 2) < seats => Err(format!(
            "a board of {rows}x{columns} has too few fixed tiles for {seats} homes; give a larger one, or fewer --players"
        )),
        Some(size) => Ok(size),
    }
}
