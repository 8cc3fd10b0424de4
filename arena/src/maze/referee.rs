//! Referees one game of Maze among players who are called one at a time, as the harnesses and the server need.
//! It reaches them only through [`Seat`].

use plugin_api::maze::{Choice, Coordinate, MazeState};
use serde_json::{Value, json};

use super::json::Setting;
use super::output::Appearance;
use crate::games::maze::Call;

pub(super) enum Request {
    Setup(Option<MazeState>, Coordinate),
    TakeTurn(MazeState),
    Win(bool),
}

pub(super) trait Seat {
    /// The choice counts only in a turn. An error ejects the player, and says why.
    fn call(&mut self, request: Request, appearance: &Appearance) -> Result<Choice, String>;
}

/// Who won a game, and who was ejected from it.
#[derive(Default)]
pub struct Verdict {
    /// Their names, sorted.
    pub winners: Vec<String>,
    /// Their names, sorted, each with the reason.
    pub ejected: Vec<(String, String)>,
}

impl Verdict {
    /// The names of the winners and of the ejected, as two JSON arrays.
    pub fn result(&self) -> Value {
        json!([self.winners, self.ejected.iter().map(|(name, _)| name).collect::<Vec<_>>()])
    }
}

/// The players take the setting's first avatars. Each is dropped once it has had its last call.
pub(super) fn play(setting: Setting, players: Vec<(String, impl Seat)>) -> Verdict {
    let (mut race, mut appearance) = setting.start(players.len());
    let (names, mut seats): (Vec<_>, Vec<_>) =
        players.into_iter().map(|(name, seat)| (name, Some(seat))).unzip();
    let mut ejected = Vec::new();
    // Each player's first `setup` comes before the rules' calls, and has no `Call`.
    let mut first_setups = (0..names.len()).map(|seat| (seat, None));
    while let Some((seat, call)) =
        first_setups.next().or_else(|| race.next_call().map(|(seat, call)| (seat, Some(call))))
    {
        let goal = race.quests()[seat].target;
        let request = match call {
            None => Request::Setup(Some(race.state_for(seat)), goal),
            Some(Call::NextGoal) => Request::Setup(None, goal),
            Some(Call::TakeTurn) => Request::TakeTurn(race.state().clone()),
            Some(Call::Win(won)) => Request::Win(won),
        };
        let mut outcome =
            seats[seat].as_mut().expect("the rules call nobody who is out").call(request, &appearance);
        if let (Some(Call::TakeTurn), &Ok(choice)) = (call, &outcome) {
            match (race.take_turn(choice), choice) {
                (Err(illegal), _) => outcome = Err(format!("made an illegal move: {illegal}")),
                (Ok(()), Choice::Move { slide, .. }) => appearance.slide(&race.state().board, slide),
                (Ok(()), Choice::Pass) => {}
            }
        }
        seats[seat].take_if(|_| outcome.is_err() || matches!(call, Some(Call::Win(_))));
        if let Err(reason) = outcome {
            race.eject(seat);
            ejected.push((names[seat].clone(), reason));
        }
    }
    let mut verdict = Verdict { winners: race.winners().map(|seat| names[seat].clone()).collect(), ejected };
    verdict.winners.sort();
    verdict.ejected.sort();
    verdict
}
