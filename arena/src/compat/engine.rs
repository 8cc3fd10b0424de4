//! What 1.0 had in `arena::worker` and `arena::engine`.

use std::sync::atomic::AtomicBool;

use crate::engine::{Client, Conditions, Contest, Halt, Referee, Spare, Until};
use crate::entries::Entry;
use crate::games::Game;

#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub struct Stage<'a, G> {
    pub game: &'a G,
    pub entries: &'a [Entry],
    pub conditions: &'a Conditions,
    contest: Contest<'a>,
}

impl<'a, G: Game> Stage<'a, G> {
    pub fn new(
        game: &'a G,
        entries: &'a [Entry],
        conditions: &'a Conditions,
        cancel: &'a AtomicBool,
    ) -> Self {
        Self {
            game,
            entries,
            conditions,
            contest: Contest::new(game, entries, conditions).cancelled_by(cancel),
        }
    }

    pub fn carry_over(&self, entry: usize, crashes: u64) {
        self.contest.carry_over(entry, crashes);
    }
}

impl<'a, G: Game> Referee<'a, G> {
    #[doc(hidden)]
    #[deprecated(note = "kept for programs written against 1.0")]
    pub fn new(stage: &'a Stage<'a, G>, max_workers: usize) -> Self {
        Self::in_contest(stage.game, &stage.contest, max_workers)
    }

    #[doc(hidden)]
    #[deprecated(note = "kept for programs written against 1.0")]
    pub fn play(&mut self, client: &mut dyn Client<G>) -> Result<(), Halt> {
        self.play_until(Until::Over, client)
    }
}

impl Spare {
    #[doc(hidden)]
    #[deprecated(note = "kept for programs written against 1.0")]
    pub fn start<G: Game>(stage: &Stage<'_, G>, entry: usize) -> Result<Self, Halt> {
        stage.contest.start_worker(entry)
    }
}

impl crate::worker::Worker {
    #[doc(hidden)]
    #[deprecated(note = "kept for programs written against 1.0")]
    pub fn leaves(&self) -> bool {
        self.needs_drop()
    }
}
