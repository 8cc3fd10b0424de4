//! The referee's own view of whoever gives it work, with the game's types.

use crate::engine::{Fault, GameRef, Job};
use crate::games::{Counts, Game, Outcome, Question};

/// Gives a referee its work, and takes the results.
pub trait Client<G: Game> {
    /// Whether to call the methods that follow a game step by step.
    fn watches(&self) -> bool {
        false
    }

    /// The next job, which must have at least one game.
    fn next_job(&mut self) -> Option<Job>;

    /// All of a job's games are over. A seat has at most one fault in a game, and then isn't a winner.
    fn job_done(&mut self, job: &Job, outcomes: &[Outcome], faults: &[Fault]);

    /// Takes the place of [`Client::job_done`] in a teacher's own game.
    #[doc(hidden)]
    fn scored_job_done(&mut self, job: &Job, outcomes: &[Outcome], _counts: &[Counts], faults: &[Fault]) {
        self.job_done(job, outcomes, faults);
    }

    /// Takes an entry's [`Game::effort`] in one game.
    fn spent(&mut self, _entry: usize, _effort: [u64; 2]) {}

    /// A game starts, which it does only once.
    fn game_begins(&mut self, _game: GameRef, _state: &G::State) {}

    /// A seat has answered a call, about this state.
    fn answered(&mut self, _game: GameRef, _state: &G::State, _call: usize, _seat: usize, _answer: &[u8]) {}

    fn event(&mut self, _game: GameRef, _event: G::Event) {}

    /// A step is over, and its events have been passed on.
    fn stepped(&mut self, _game: GameRef, _state: &G::State) {}

    /// The entry whose answers go through [`Client::overrule`], if any.
    fn overruled(&self) -> Option<usize> {
        None
    }

    /// May change an answer, in one of a job's games, before the game takes it.
    fn overrule(&mut self, _job: &Job, _game: usize, _question: Question<'_>, _answer: &mut [u8]) {}
}
