//! What a referee asks of whoever gives it work, and what it lets them see of a game in flight. It only declares
//! traits. `Any` in a name means that the trait hides the game's type, and so serves for any game.

use super::{Fault, GameRef, Job};
use crate::games::{Audience, Blunder, Outcomes, Question};

/// Gives a referee its work, and takes the results.
pub(crate) trait AnyClient {
    /// The next job, which must have at least one game.
    fn next_job(&mut self) -> Option<Job>;

    /// All of a job's games are over. A seat has at most one fault in a game, and then has the least score.
    fn job_done(&mut self, job: &Job, outcomes: Outcomes<'_>, faults: &[Fault]);

    /// Takes an entry's [`Game::effort`](crate::games::Game::effort) in one game: what it used, and the least it needed.
    fn spent(&mut self, _entry: usize, _effort: [u64; 2]) {}

    /// The entry whose answers go through [`AnyClient::overrule`], if any.
    fn overruled(&self) -> Option<usize> {
        None
    }

    /// May change an answer, in one of a job's games, before the game takes it.
    fn overrule(&mut self, _job: &Job, _game: usize, _question: Question<'_>, _answer: &mut [u8]) {}

    /// Whether to call the three methods below, which makes games several times as slow.
    fn watches(&self) -> bool {
        false
    }

    /// Whether it will ask for the story or the scenes, which a teacher's rules give only if they are told to.
    fn wants_story(&self) -> bool {
        false
    }

    /// A game starts, which it does only once.
    fn game_begins(&mut self, _game: GameRef, _state: &dyn AnyState) {}

    /// A seat has answered a call that has an answer. The state has yet to take it.
    fn answered(
        &mut self,
        _game: GameRef,
        _state: &dyn AnyState,
        _call: usize,
        _seat: usize,
        _answer: &[u8],
    ) {
    }

    /// A step is over.
    fn stepped(&mut self, _game: GameRef, _state: &dyn AnyState) {}
}

/// One game in flight. [`Game`](crate::games::Game) describes the methods of the same names.
pub(crate) trait AnyState {
    fn view(&self, call: usize, seat: usize) -> Vec<u8>;
    fn review(&self, call: usize, seat: usize, answer: &[u8]) -> Option<Blunder>;
    fn habit(&self, call: usize, seat: usize, answer: &[u8]) -> Option<&'static str>;
    fn handicap(&self, seat: usize) -> Option<usize>;
    fn scene(&self) -> serde_json::Value;
    fn introduce(&self, audience: &Audience) -> Vec<String>;
    /// The events of the step that has just ended, in words.
    fn tell(&self, audience: &Audience) -> Vec<String>;
}
