//! Maze's test harnesses. Each reads some JSON values from a stream and returns one. Those that take players
//! start threads, and workers for plugins.

use std::io::BufRead;
use std::time::Duration;

use plugin_api::Rng;
use plugin_api::maze::{Board, Coordinate, Slide, Tile};
use rand::Rng as _;
use serde_json::Value;

use super::MazeError;
use super::json::{self, Field};
use super::output;
use super::players::{self, Contestant, LocalSeat};
use super::referee::{self, Request, Verdict};
use super::strategy::Strategy;
use crate::engine::Conditions;
use crate::text::io_reason;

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
            let state = field(0).state_with_a_player()?;
            let slide = Slide { index: field(1).index()?, direction: field(2).direction()? };
            if !state.board.can_slide(slide) {
                return Err(field(1).must_be("even, and on the board"));
            }
            let after = state.after_slide(slide, field(3).rotation()?);
            reachable(&after.board, after.me().position)
        }
        "xchoice" => {
            let state = field(1).state_with_a_player()?;
            let goal = field(2).coordinate()?;
            let entry = players::entry(field(0), &mut Default::default())?;
            let rng = Rng::new(conditions.seed.generator("players").next_u64());
            let mut strategy = Strategy::load(&entry, conditions, rng)?;
            let choice = strategy
                .call(Request::Setup(Some(state.clone()), goal))
                .and_then(|_| strategy.call(Request::TakeTurn(state)));
            output::choice(choice.map_err(|cause| MazeError(format!("the strategy failed: {cause}")))?)
        }
        _ => {
            let verdict = play(field(0), field(1), conditions)?;
            let output = if name == "xgames" { verdict.winners.into() } else { verdict.result() };
            return Ok((output, verdict.ejected));
        }
    };
    Ok((output, Vec::new()))
}

fn reachable(board: &Board, from: Coordinate) -> Value {
    board.reachable(from).iter().map(output::coordinate).collect()
}

fn play(specifications: Field<'_>, state: Field<'_>, conditions: &Conditions) -> Result<Verdict, MazeError> {
    let setting = state.setting()?;
    let contestants = Contestant::all(specifications, conditions)?;
    if contestants.len() != setting.seats() {
        return Err(MazeError(format!(
            "{state}.plmt has {} avatars, for {} players; give one for each",
            setting.seats(),
            contestants.len()
        )));
    }
    let timeout = Duration::from_secs_f64(conditions.limits.time_limit);
    let mut players = Vec::new();
    for contestant in contestants {
        let name = contestant.name.clone();
        let seat = LocalSeat::start(contestant, timeout).map_err(|error| {
            MazeError(format!("can't start a player ({}); give fewer", io_reason(&error)))
        })?;
        players.push((name, seat));
    }
    Ok(referee::play(setting, players))
}
