//! A game of Maze in words and pictures.

use plugin_api::maze::{Choice, Coordinate, Direction, MazeState};
use serde_json::{Value, json};

use super::rules::{Ending, MAX_ROUNDS, Quest, Race};
use crate::games::Audience;
use crate::text::{counted, grouped, listed};

/// After these, the board is drawn only for a treasure, and at the end.
const DRAWN_ROUNDS: u32 = 2;

/// Something that happens in Maze.
pub enum Event {
    /// With the player's new quest, if it fetched a treasure.
    Turn {
        round: u32,
        seat: usize,
        choice: Choice,
        fetched: Option<Quest>,
    },
    Illegal {
        round: u32,
        seat: usize,
        reason: String,
    },
    Ejected(usize),
    Picture(Box<Race>),
    Over(Box<Race>),
}

impl Event {
    pub(super) fn is_worth_a_picture(&self) -> bool {
        matches!(self, Self::Turn { round, choice: Choice::Move { .. }, fetched, .. } if *round <= DRAWN_ROUNDS || fetched.is_some())
    }
}

/// The board, with each player's seat to the right of its tile, and a letter for its goal to the left.
pub(super) fn picture(state: &MazeState, goals: &[(usize, Coordinate)]) -> Vec<String> {
    let board = &state.board;
    let cell = |place: Coordinate| {
        let tile = board.tile(place).expect("it is on the board");
        let mark = |seats: Vec<usize>, first: u8, side| match seats[..] {
            [] => {
                if tile.is_open(side) {
                    '─'
                } else {
                    ' '
                }
            }
            [seat] => char::from(first + seat as u8),
            _ => '*',
        };
        let seeking = goals.iter().filter(|(_, goal)| *goal == place).map(|&(seat, _)| seat).collect();
        let standing = state
            .players
            .iter()
            .filter(|player| player.position == place)
            .map(|player| player.seat)
            .collect();
        format!("{}{tile}{}", mark(seeking, b'a', Direction::Left), mark(standing, b'0', Direction::Right))
    };
    let numbers: String = (0..board.columns()).map(|column| format!("{column:>2} ")).collect();
    let rows = (0..board.rows()).map(|row| {
        format!(
            "{row:>8} {}",
            (0..board.columns()).map(|column| cell(Coordinate::new(row, column))).collect::<String>()
        )
    });
    [format!("{:9}{numbers}  spare {}", "", board.spare())]
        .into_iter()
        .chain(rows)
        .map(|line| line.trim_end().to_owned())
        .collect()
}

fn picture_for(race: &Race, audience: &Audience) -> String {
    let known = race
        .quests()
        .iter()
        .enumerate()
        .filter(|&(seat, quest)| audience.confides.has(seat) && !quest.is_ejected);
    picture(race.state(), &known.map(|(seat, quest)| (seat, quest.target)).collect::<Vec<_>>()).join("\n")
}

pub(super) fn introduce(race: &Race, goals: usize, audience: &Audience) -> Vec<String> {
    let mut lines = vec![format!(
        "Each has a treasure to fetch, and {} waiting. Then they race home.",
        counted(goals as u64, "more is", "more are")
    )];
    for (player, quest) in race.state().players.iter().zip(race.quests()) {
        let letter = char::from(b'a' + player.seat as u8);
        let goal = if audience.confides.has(player.seat) {
            format!(", and after {letter} at {}", quest.target)
        } else {
            String::new()
        };
        lines.push(format!(
            "  Seat {}: {}, at home at {}{goal}.",
            player.seat, audience.names[player.seat], player.home
        ));
    }
    lines.extend([
        "A digit right of a tile is a player, a letter left of it is a goal, and * is several.".to_owned(),
        format!("\n{}\n", picture_for(race, audience)),
    ]);
    lines
}

pub(super) fn tell(event: &Event, audience: &Audience) -> String {
    let names = &audience.names;
    match event {
        Event::Turn { round, seat, choice: Choice::Pass, .. } => {
            format!("{round:>4}. {} passes.", names[*seat])
        }
        Event::Turn { round, seat, choice: Choice::Move { slide, rotation, destination }, fetched } => {
            let turned = if rotation.degrees() == 0 {
                String::new()
            } else {
                format!(" with the spare turned {}°", rotation.degrees())
            };
            let news = match fetched {
                None => String::new(),
                Some(quest) if !audience.confides.has(*seat) => format!(" Treasure {}!", quest.treasures),
                Some(quest) => format!(
                    " Treasure {}! Next: {}{}.",
                    quest.treasures,
                    if quest.is_homebound { "home, at " } else { "" },
                    quest.target
                ),
            };
            format!("{round:>4}. {} slides {slide}{turned}, and walks to {destination}.{news}", names[*seat])
        }
        Event::Illegal { round, seat, reason } => {
            format!("{round:>4}. {} is ejected for an illegal move: {reason}.", names[*seat])
        }
        Event::Ejected(seat) => format!("      {} fails, and is ejected.", names[*seat]),
        Event::Picture(_) if !audience.needs_pictures => String::new(),
        Event::Picture(race) => format!("\n{}\n", picture_for(race, audience)),
        Event::Over(race) => {
            let why = match race.ending() {
                Some(Ending::CameHome) => "That was the way home.".to_owned(),
                Some(Ending::AllPassed) => "Everyone has passed.".to_owned(),
                Some(Ending::RoundLimit) => format!("{} rounds are over.", grouped(MAX_ROUNDS.into())),
                Some(Ending::NobodyLeft) | None => "Nobody is left.".to_owned(),
            };
            let hauls = names.iter().zip(race.quests()).filter(|(_, quest)| !quest.is_ejected);
            let hauls: Vec<String> =
                hauls.map(|(name, quest)| format!("{name} {}", quest.treasures)).collect();
            let hauls =
                if hauls.is_empty() { String::new() } else { format!(" Treasures: {}.", hauls.join(", ")) };
            let verdict = match race.winners().map(|seat| &names[seat]).collect::<Vec<_>>()[..] {
                [] => "Nobody wins.".to_owned(),
                [winner] => format!("{winner} wins."),
                ref winners => format!("{} win.", listed(winners, "and")),
            };
            let picture = if audience.needs_pictures {
                format!("\n{}\n\n", picture_for(race, audience))
            } else {
                String::new()
            };
            format!("{picture}{why}{hauls} {verdict}")
        }
    }
}

pub(super) fn scene(race: &Race, events: &[Event]) -> Value {
    let (board, pair) = (&race.state().board, |place: Coordinate| [place.row, place.column]);
    let players = race.state().players.iter().map(|player| {
        let quest = race.quests()[player.seat];
        (player.seat, pair(player.position), pair(player.home), pair(quest.target), quest.treasures)
    });
    let slide = events.iter().find_map(|event| match event {
        Event::Turn { choice: Choice::Move { slide, .. }, .. } => {
            Some((slide.index, format!("{:?}", slide.direction)))
        }
        _ => None,
    });
    json!({
        "columns": board.columns(),
        "tiles": board.tiles().map(|tile| tile.to_string()).collect::<String>(),
        "spare": board.spare().to_string(),
        "players": players.collect::<Vec<_>>(),
        "slide": slide,
    })
}
