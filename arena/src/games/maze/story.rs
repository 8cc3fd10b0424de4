//! Tells a game of Maze in words and text pictures, and describes its scenes for a page to draw. It touches nothing.

use plugin_api::maze::{Choice, Coordinate, Direction, MazeState, Player};
use serde_json::{Value, json};

use super::rules::{Ending, MAX_ROUNDS, Quest, Race};
use crate::games::Audience;
use crate::text::{counted, grouped};

/// After this many rounds, the board is drawn only for a treasure, and at the end.
const DRAWN_ROUNDS: u32 = 2;

pub enum Event {
    // `fetched` is the player's new quest, if it fetched a treasure.
    Turn { round: u32, seat: usize, choice: Choice, fetched: Option<Quest> },
    Illegal { round: u32, seat: usize, reason: String },
    Ejected(usize),
    Picture(Box<Race>),
    Over(Box<Race>),
}

impl Event {
    pub(super) fn is_worth_a_picture(&self) -> bool {
        let Self::Turn { round, choice: Choice::Move { .. }, fetched, .. } = self else { return false };
        *round <= DRAWN_ROUNDS || fetched.is_some()
    }
}

/// The board, with each player's seat to the right of its tile, and a letter for its goal to the left.
pub(super) fn picture(state: &MazeState, goals: &[(usize, Coordinate)]) -> String {
    let board = &state.board;
    let cell = |place: Coordinate| {
        let tile = board.tile(place).expect("it is on the board");
        let mark = |seats: Vec<usize>, first: u8, side| match seats[..] {
            [] if tile.is_open(side) => '─',
            [] => ' ',
            [seat] => char::from(first + seat as u8),
            _ => '*',
        };
        let seeking = goals.iter().filter(|(_, goal)| *goal == place).map(|&(seat, _)| seat).collect();
        let standing = state.players.iter().filter(|player| player.position == place);
        let standing = standing.map(|player| player.seat).collect();
        format!("{}{tile}{}", mark(seeking, b'a', Direction::Left), mark(standing, b'0', Direction::Right))
    };
    let numbers: String = (0..board.columns()).map(|column| format!("{column:>2} ")).collect();
    let mut lines = vec![format!("{:9}{numbers}  spare {}", "", board.spare())];
    for row in 0..board.rows() {
        let cells: String = (0..board.columns()).map(|column| cell(Coordinate::new(row, column))).collect();
        lines.push(format!("{row:>8} {}", cells.trim_end()));
    }
    lines.join("\n")
}

fn picture_for(race: &Race, audience: &Audience) -> String {
    let quests = race.quests().iter().enumerate();
    let known = quests.filter(|&(seat, quest)| audience.confides.has(seat) && !quest.is_ejected);
    picture(race.state(), &known.map(|(seat, quest)| (seat, quest.target)).collect::<Vec<_>>())
}

pub(super) fn introduce(race: &Race, goals: usize, audience: &Audience) -> Vec<String> {
    let more = counted(goals as u64, "more is", "more are");
    let mut lines = vec![format!("Each has a treasure to fetch, and {more} waiting. Then they race home.")];
    for (&Player { seat, home, .. }, quest) in race.state().players.iter().zip(race.quests()) {
        let letter = char::from(b'a' + seat as u8);
        let goal = format!(", and after {letter} at {}", quest.target);
        let goal = if audience.confides.has(seat) { &goal } else { "" };
        lines.push(format!("  Seat {seat}: {}, at home at {home}{goal}.", audience.names[seat]));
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
            let turned = match rotation.degrees() {
                0 => String::new(),
                degrees => format!(" with the spare turned {degrees}°"),
            };
            let news = match fetched {
                None => String::new(),
                Some(quest) if !audience.confides.has(*seat) => format!(" Treasure {}!", quest.treasures),
                Some(Quest { treasures, target, is_homebound, .. }) => {
                    let home = if *is_homebound { "home, at " } else { "" };
                    format!(" Treasure {treasures}! Next: {home}{target}.")
                }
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
            let scores = names.iter().zip(race.quests()).filter(|(_, quest)| !quest.is_ejected);
            let scores: Vec<String> =
                scores.map(|(name, quest)| format!("{name} {}", quest.treasures)).collect();
            let scores =
                if scores.is_empty() { String::new() } else { format!(" Treasures: {}.", scores.join(", ")) };
            let verdict = audience.tell_winners(race.winners().collect());
            let picture = if audience.needs_pictures {
                format!("\n{}\n\n", picture_for(race, audience))
            } else {
                String::new()
            };
            format!("{picture}{why}{scores} {verdict}")
        }
    }
}

pub(super) fn scene(race: &Race, events: &[Event]) -> Value {
    let board = &race.state().board;
    let pair = |place: Coordinate| [place.row, place.column];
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
