//! The test harnesses. Each turns some JSON values into one.

use std::io::BufRead;
use std::time::Duration;

use plugin_api::Rng;
use plugin_api::maze::{Board, Coordinate, MazeState, Slide, Tile};
use rand::Rng as _;
use serde_json::Value;

use super::MazeError;
use super::json::{self, Field};
use super::players::{self, Contestant, Timed};
use super::plugin::Strategy;
use super::referee::{self, Request};
use crate::engine::Conditions;
use crate::text::plain;

/// Each harness, with the values that it reads.
pub const HARNESSES: [(&str, &[&str]); 6] = [
    ("xboard", &["board", "coordinate"]),
    ("xstate", &["state", "index", "direction", "degree"]),
    ("xchoice", &["strategy", "state", "goal"]),
    ("xgames", &["players", "state"]),
    ("xbad", &["players", "state"]),
    ("xbad2", &["players", "state"]),
];

/// Runs one of [`HARNESSES`]. Returns its output, and who was ejected and why.
pub fn run(
    (name, inputs): (&str, &[&str]),
    input: impl BufRead,
    conditions: &Conditions,
) -> Result<(Value, Vec<(String, String)>), MazeError> {
    let values = json::read_values(input, inputs)?;
    let field = |index: usize| Field::new(inputs[index], &values[index]);
    let output = match name {
        "xboard" => {
            let (board, _) = field(0).board(Tile::from_char('┼').expect("it is a connector"))?;
            reachable(&board, field(1).place_on(&board)?)
        }
        "xstate" => {
            let (state, slide) = (
                state_with_a_player(field(0))?,
                Slide { index: field(1).index()?, direction: field(2).direction()? },
            );
            if !state.board.can_slide(slide) {
                return Err(field(1).wrong("even, and on the board"));
            }
            let after = state.after_slide(slide, field(3).rotation()?);
            reachable(&after.board, after.me().position)
        }
        "xchoice" => {
            let (state, goal, luck) = (
                state_with_a_player(field(1))?,
                field(2).coordinate()?,
                Rng::new(conditions.seed.generator("players").next_u64()),
            );
            let mut strategy =
                Strategy::load(&players::entry(field(0), &mut Default::default())?, conditions, luck)?;
            let choice = strategy
                .call(Request::Setup(Some(state.clone()), goal))
                .and_then(|_| strategy.call(Request::TakeTurn(state)));
            json::choice(choice.map_err(|cause| MazeError(format!("the strategy failed: {cause}")))?)
        }
        _ => {
            let verdict = game(field(0), field(1), conditions)?;
            return Ok((
                if name == "xgames" { verdict.winners.into() } else { verdict.result() },
                verdict.ejected,
            ));
        }
    };
    Ok((output, Vec::new()))
}

fn reachable(board: &Board, from: Coordinate) -> Value {
    board.reachable(from).iter().map(json::coordinate).collect()
}

pub(super) fn state_with_a_player(field: Field<'_>) -> Result<MazeState, MazeError> {
    Some(field.state()?.0)
        .filter(|state| !state.players.is_empty())
        .ok_or_else(|| field.get("plmt").wrong("an array with a player"))
}

fn game(
    specifications: Field<'_>,
    state: Field<'_>,
    conditions: &Conditions,
) -> Result<referee::Verdict, MazeError> {
    let (setting, contestants) = (state.setting()?, Contestant::all(specifications, conditions)?);
    if contestants.len() != setting.seats() {
        return Err(MazeError(format!(
            "{state}.plmt has {} avatars, for {} players; give one for each",
            setting.seats(),
            contestants.len()
        )));
    }
    let timeout = Duration::from_secs_f64(conditions.limits.time_limit);
    let players: std::io::Result<_> = contestants
        .into_iter()
        .map(|contestant| Ok((contestant.name.clone(), Timed::start(contestant, timeout)?)))
        .collect();
    Ok(referee::play(
        setting,
        players
            .map_err(|error| MazeError(format!("can't start a player ({}); give fewer", plain(&error))))?,
    ))
}
