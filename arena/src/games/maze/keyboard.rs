//! Words the question for a person's turn in Maze, and parses their answer. It touches nothing.

use plugin_api::abi::maze::{MazeAnswer, MazeFields};
use plugin_api::maze::{Choice, Coordinate, Direction, MazeState, Rotation, Slide};

use super::rules::TAKE_TURN;
use super::story::picture;
use crate::games::Question;
use crate::text::quoted;

const FORM: &str = "INDEX DIRECTION DEGREES ROW COLUMN, as in 2 left 90 3 1";

fn read(view: &[u8]) -> (MazeState, Coordinate) {
    let (head, tiles) = view.split_at(size_of::<MazeFields>());
    let fields: MazeFields = bytemuck::pod_read_unaligned(head);
    (fields.state(tiles), fields.goal())
}

pub(super) fn prompt(question: Question<'_>, names: &[String]) -> Option<String> {
    (question.call == TAKE_TURN).then(|| {
        let (state, goal) = read(question.view);
        let board = picture(&state, &[(question.seat, goal)]);
        let name = &names[question.seat];
        let position = state.me().position;
        format!("\n{board}\n{name}, you are at {position}, and your goal is {goal}.\nType pass, or {FORM}")
    })
}

/// An illegal move is asked for again: a slip of the finger shouldn't eject anyone.
pub(super) fn reply(question: Question<'_>, typed: &str, answer: &mut [u8]) -> Result<(), String> {
    let choice = parse(&typed.to_lowercase())
        .ok_or_else(|| format!("{} is no move; type pass, or {FORM}", quoted(typed)))?;
    read(question.view).0.play(choice).map_err(|illegal| illegal.to_string())?;
    answer.copy_from_slice(bytemuck::bytes_of(&MazeAnswer::new(choice, 0)));
    Ok(())
}

fn parse(typed: &str) -> Option<Choice> {
    match typed.split([' ', ',', '(', ')']).filter(|word| !word.is_empty()).collect::<Vec<_>>()[..] {
        ["pass" | "p"] => Some(Choice::Pass),
        [index, direction, degrees, row, column] => {
            let direction =
                ["up", "left", "down", "right"].iter().position(|name| name.starts_with(direction))?;
            let slide = Slide { index: index.parse().ok()?, direction: Direction::ALL[direction] };
            let rotation = Rotation::from_degrees(degrees.parse().ok()?)?;
            let destination = Coordinate::new(row.parse().ok()?, column.parse().ok()?);
            Some(Choice::Move { slide, rotation, destination })
        }
        _ => None,
    }
}
