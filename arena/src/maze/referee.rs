//! One game among players who are called one at a time.

use plugin_api::maze::{Choice, Coordinate, MazeState};
use serde_json::{Value, json};

use super::json::{Scenery, Setting};
use crate::games::maze::Call;

/// A call on a player.
#[derive(Clone)]
pub(super) enum Request {
    Setup(Option<MazeState>, Coordinate),
    TakeTurn(MazeState),
    Win(bool),
}

/// Whoever fills a seat.
pub(super) trait Seat {
    /// The choice counts only in a turn. An error ejects the player, and says why.
    fn call(&mut self, request: Request, scenery: &Scenery) -> Result<Choice, String>;
}

/// How a game went.
#[derive(Default)]
pub struct Verdict {
    /// Sorted.
    pub winners: Vec<String>,
    /// Sorted, with the reasons.
    pub ejected: Vec<(String, String)>,
}

impl Verdict {
    /// The winners, and then the ejected.
    pub fn result(&self) -> Value {
        json!([self.winners, self.ejected.iter().map(|(name, _)| name).collect::<Vec<_>>()])
    }
}

/// The players take the setting's first avatars. Each is dropped once it has had its last call.
pub(super) fn play(setting: Setting, players: Vec<(String, impl Seat)>) -> Verdict {
    let (mut race, mut scenery) = setting.start(players.len());
    let (names, mut seats): (Vec<_>, Vec<_>) =
        players.into_iter().map(|(name, seat)| (name, Some(seat))).unzip();
    let (mut ejected, mut unprepared) = (Vec::new(), 0..names.len());
    while let Some((seat, call)) = unprepared
        .next()
        .map(|seat| (seat, None))
        .or_else(|| race.next_call().map(|(seat, call)| (seat, Some(call))))
    {
        let goal = race.quests()[seat].target;
        let request = match call {
            None => Request::Setup(Some(race.state_for(seat)), goal),
            Some(Call::NextGoal) => Request::Setup(None, goal),
            Some(Call::TakeTurn) => Request::TakeTurn(race.state().clone()),
            Some(Call::Win(won)) => Request::Win(won),
        };
        let mut outcome =
            seats[seat].as_mut().expect("the rules call nobody who is out").call(request, &scenery);
        if let (Some(Call::TakeTurn), &Ok(choice)) = (call, &outcome) {
            match (race.take_turn(choice), choice) {
                (Err(illegal), _) => outcome = Err(format!("made an illegal move: {illegal}")),
                (Ok(()), Choice::Move { slide, .. }) => scenery.slide(&race.state().board, slide),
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
