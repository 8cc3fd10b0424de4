//! What 1.0 had in `arena::tournament`.

use std::marker::PhantomData;

use crate::engine::Conditions;
use crate::entries::{Admission, Entry, Pool, Roster};
use crate::games::Game;
use crate::tournament::{
    Culprit, Exhibition, FixedSeats, Goal, Keeper, Run, RunError, RunPlan, Shard, Shares, Stopped, Struck,
    Trial, Trials, Watcher, play, take_snapshot,
};

#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub struct Plan<'a, G> {
    pub game: &'a G,
    pub conditions: &'a Conditions,
    pub admission: &'a Admission,
    pub separate_authors: bool,
    pub goal: Goal,
    pub jobs: usize,
    pub shard: Option<Shard>,
}

impl<'a, G: Game> Plan<'a, G> {
    pub(super) fn erased(&self) -> RunPlan<'a> {
        let Self { game, conditions, separate_authors, goal, jobs, shard, .. } = *self;
        RunPlan {
            game,
            conditions,
            separate_authors,
            goal,
            jobs,
            shard,
            shares: Shares::Even,
            notify: &|_| (),
        }
    }
}

/// 1.0 returned a culprit inside the result, and any other failure outside it.
pub(super) fn nested<T>(outcome: Result<T, Stopped>) -> Result<Result<T, Culprit>, RunError> {
    match outcome {
        Ok(value) => Ok(Ok(value)),
        Err(Stopped::By(culprit)) => Ok(Err(*culprit)),
        Err(Stopped::Error(error)) => Err(error),
    }
}

#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub fn run<G: Game>(
    plan: &Plan<'_, G>,
    pool: &mut Pool,
    watcher: Watcher<'_>,
    keeper: &mut dyn Keeper,
) -> Result<Run, RunError> {
    play(&plan.erased(), &mut pool.under(plan.admission), watcher, keeper).map(|played| played.run)
}

#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub fn snapshot<G: Game>(plan: &Plan<'_, G>, pool: &mut Pool, watcher: Watcher<'_>) -> Result<Run, RunError> {
    take_snapshot(&plan.erased(), &mut pool.under(plan.admission), watcher)
}

impl Struck {
    #[doc(hidden)]
    #[deprecated(note = "kept for programs written against 1.0")]
    pub fn strike(&self, pool: &mut Pool) -> bool {
        self.strike_from(&mut pool.under(&Admission::default()))
    }
}

#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub struct Screening<'a, G> {
    trials: Trials<'a>,
    game: PhantomData<&'a G>,
    pub culprits: Vec<Culprit>,
}

impl<'a, G: Game> Screening<'a, G> {
    pub fn new(game: &'a G, conditions: &'a Conditions, trial: Trial) -> Self {
        Self { trials: Trials::new(game, conditions, trial), game: PhantomData, culprits: Vec::new() }
    }

    pub fn roster(
        &mut self,
        pool: &mut Pool,
        admission: &Admission,
        watcher: Watcher<'_>,
    ) -> Result<Roster, RunError> {
        let entrants = self.trials.entrants(&mut pool.under(admission), watcher);
        self.culprits.append(&mut self.trials.culprits);
        entrants
    }

    pub fn strike(&mut self, pool: &mut Pool, culprit: Culprit) {
        pool.strike(&culprit.entry, culprit.kind, culprit.reason.clone());
        self.culprits.push(culprit);
    }

    pub fn is_impure(&self, entry: &Entry) -> bool {
        self.trials.is_impure(entry)
    }
}

#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub struct Seated<'a, G> {
    seats: FixedSeats<'a>,
    game: PhantomData<&'a G>,
}

impl<'a, G: Game> Seated<'a, G> {
    pub fn new(game: &'a G, conditions: &'a Conditions, players: &[Entry]) -> Self {
        Self { seats: FixedSeats::new(game, conditions, players), game: PhantomData }
    }

    pub fn cast(&self) -> &[Entry] {
        &self.seats.entries
    }

    pub fn narrate(
        &self,
        repetition: u64,
        tell: &mut dyn FnMut(&str),
    ) -> Result<Result<Exhibition, Culprit>, RunError> {
        nested(self.seats.narrate(repetition, tell))
    }

    pub fn play(
        &self,
        games: u64,
        jobs: usize,
        watcher: Watcher<'_>,
    ) -> Result<Result<Exhibition, Culprit>, RunError> {
        nested(self.seats.play(games, jobs, watcher))
    }

    pub fn seat_names(&self) -> Vec<String> {
        self.seats.seat_names()
    }
}
