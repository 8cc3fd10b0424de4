//! Plays a teacher's rules without any entry, to see whether a game follows from its dice and its moves alone. It starts
//! workers.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::AtomicBool;

use plugin_api::Rng;
use rand::Rng as _;

use super::{Configured, Position, RulesWorker, Trouble};
use crate::engine::Conditions;
use crate::games::Counts;

/// Before a run, so many games are played twice, for so many steps at the most.
const QUICK_GAMES: u64 = 4;
const QUICK_STEPS: usize = 250;
/// Another second, minute, hour and day.
const CLOCK_SHIFT: u32 = 90_061;

const OWN_CHANCE: &str = "it has chance from outside rng: the same dice and the same moves gave another game; \
                          take all chance from the rng that is handed in, and none from the clock, the system or a HashMap's order";
const SHARED_STATE: &str = "it has state that is shared between games: a game goes another way beside others than by itself; \
                            keep all state in the game's own value, made anew as it is set up, and none in a global, in the class or in a default argument";

const CHANGED_BY_STORY: &str =
    "sentence or picture changes the game, so a replay would go another way; have them only look at it";

/// How the moves are picked.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Style {
    AtRandom,
    /// Each seat always takes its first legal move or always its last, as the built-ins do. Random play ends many a game that
    /// stubborn play doesn't.
    Stubbornly,
}

pub(crate) struct Rehearsed {
    number: u64,
    position: Position,
    picks: Rng,
    /// A digest of each step's reply.
    digests: Vec<u64>,
}

impl Rehearsed {
    /// They are zero unless the game is over.
    pub fn counts(&self) -> Counts {
        self.position.counts
    }

    pub fn steps(&self) -> usize {
        self.digests.len() - 1
    }
}

impl AsMut<Position> for Rehearsed {
    fn as_mut(&mut self) -> &mut Position {
        &mut self.position
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Rehearsal<'a> {
    pub rules: &'a Configured,
    pub conditions: &'a Conditions,
    pub cancel: &'a AtomicBool,
    pub style: Style,
    /// A game is left after this many.
    pub most_steps: usize,
}

impl<'a> Rehearsal<'a> {
    pub fn new(rules: &'a Configured, conditions: &'a Conditions, cancel: &'a AtomicBool) -> Self {
        Self { rules, conditions, cancel, style: Style::AtRandom, most_steps: usize::MAX }
    }

    pub fn new_worker(self) -> Result<RulesWorker, Trouble> {
        self.worker_at(0)
    }

    fn worker_at(self, clock_shift: u32) -> Result<RulesWorker, Trouble> {
        self.rules.start_worker(&self.conditions.isolation, self.conditions.limits, self.cancel, clock_shift)
    }

    /// Plays the games with these numbers side by side. A number stands for the same dice and picks in every worker.
    pub fn play(self, worker: &mut RulesWorker, numbers: &[u64]) -> Result<Vec<Rehearsed>, Trouble> {
        let base = self.conditions.seed.generator("rehearsal").next_u64();
        let start = |&number: &u64| {
            let mut seeds = Rng::new(base ^ Rng::new(number).next_u64());
            let [hidden, picks] = [(); 2].map(|()| Rng::new(seeds.next_u64()));
            Rehearsed { number, position: Position::new(hidden), picks, digests: Vec::new() }
        };
        let mut games: Vec<Rehearsed> = numbers.iter().map(start).collect();
        let mut open: Vec<usize> = (0..games.len()).collect();
        while !open.is_empty() {
            worker.advance(&mut games, open.clone())?;
            open.retain(|&place| self.pick_moves(&mut games[place]));
        }
        games.iter_mut().for_each(|game| worker.forget(&mut game.position));
        Ok(games)
    }

    /// Returns whether the game goes on.
    fn pick_moves(self, game: &mut Rehearsed) -> bool {
        let mut digest = DefaultHasher::new();
        game.position.shown().hash(&mut digest);
        game.digests.push(digest.finish());
        game.position.events.clear();
        for seat in game.position.to_ask() {
            let sight = game.position.sight(&self.rules.facts, seat).expect("it is to move");
            let place = match self.style {
                Style::AtRandom => game.picks.below(sight.legal_count()),
                Style::Stubbornly => (game.number as usize >> seat & 1) * (sight.legal_count() - 1),
            };
            let chosen = sight.legal().nth(place).expect("it is below the count");
            game.position.choose(seat, chosen);
        }
        game.position.outcome.is_none() && game.digests.len() <= self.most_steps
    }

    /// What every run does first, in a new `worker`. Rules whose games don't repeat would have honest entries flagged for that.
    pub fn look_quickly(self, worker: &mut RulesWorker) -> Result<(), Trouble> {
        let quick = Self { most_steps: QUICK_STEPS, ..self };
        // Shared state may soon stick at one value, so only the worker's first game is known to be untouched.
        let stubborn = Self { style: Style::Stubbornly, ..quick };
        let untouched = stubborn.play(worker, &[0])?;
        let mut numbers = Vec::from_iter(0..QUICK_GAMES);
        let first = quick.play_and_explain(worker, &numbers)?;
        numbers.reverse();
        quick.expect_the_same(&first, worker, &numbers)?;
        stubborn.expect_the_same(&untouched, worker, &[0])
    }

    /// Plays one game as the first of a new worker, and then in one that has been `used`.
    pub fn compare_with_a_new_worker(self, used: &mut RulesWorker, number: u64) -> Result<(), Trouble> {
        self.expect_the_same(&self.play(&mut self.new_worker()?, &[number])?, used, &[number])
    }

    /// Plays the games with these `numbers`, which must go as they did `before`.
    fn expect_the_same(
        self,
        before: &[Rehearsed],
        worker: &mut RulesWorker,
        numbers: &[u64],
    ) -> Result<(), Trouble> {
        let moves = first_difference(before, &self.play_and_explain(worker, numbers)?);
        moves.map_or(Ok(()), |moves| Err(self.explain_difference(worker, numbers, &moves)))
    }

    /// As [`Rehearsal::play`]. Shared state can break the rules in any way, so it is named if the games don't fail by themselves.
    pub fn play_and_explain(
        self,
        worker: &mut RulesWorker,
        numbers: &[u64],
    ) -> Result<Vec<Rehearsed>, Trouble> {
        let trouble = match self.play(worker, numbers) {
            Err(Trouble::Mistake { what, moves }) => (what, moves),
            other => return other,
        };
        // A new worker that has only ever had one game shares nothing.
        let alone = |number| self.play(&mut self.new_worker()?, &[number]);
        let mut used = self.new_worker()?;
        let is_shared = alone(numbers[0]).is_ok_and(|by_itself| {
            let beside = self.play(&mut used, &[numbers[0] + 1, numbers[0]]);
            beside.map_or(alone(numbers[0] + 1).is_ok(), |beside| {
                first_difference(&by_itself, &beside).is_some()
            })
        });
        let (what, moves) = trouble;
        Err(if is_shared {
            self.explain_difference(worker, &numbers[..1], &moves)
        } else {
            Trouble::Mistake { what, moves }
        })
    }

    /// Plays `games` again, in another order and in a new worker whose clock is ahead, and then once more with their story.
    pub fn repeat_elsewhere(self, games: &[Rehearsed]) -> Result<(), Trouble> {
        let worker = &mut self.worker_at(CLOCK_SHIFT)?;
        let numbers: Vec<u64> = games.iter().rev().map(|game| game.number).collect();
        self.expect_the_same(games, worker, &numbers)?;
        worker.tells = true;
        let told = self.play(worker, &numbers)?;
        first_difference(games, &told).map_or(Ok(()), |moves| Err(worker.mistake(CHANGED_BY_STORY, &moves)))
    }

    /// Some of these games have gone another way after `moves`. If they do so even in two new workers that are asked just the same,
    /// the rules have chance of their own.
    fn explain_difference(self, worker: &RulesWorker, numbers: &[u64], moves: &str) -> Trouble {
        let [first, second] = [0, CLOCK_SHIFT].map(|shift| self.play(&mut self.worker_at(shift)?, numbers));
        let has_own_chance = match (&first, &second) {
            (Ok(first), Ok(second)) => first_difference(first, second).is_some(),
            _ => first.is_ok() != second.is_ok(),
        };
        worker.mistake(if has_own_chance { OWN_CHANCE } else { SHARED_STATE }, moves)
    }
}

/// The moves up to the earliest step at which a game of `first` isn't as it is among the `others`.
fn first_difference(first: &[Rehearsed], others: &[Rehearsed]) -> Option<String> {
    let differences = first.iter().filter_map(|game| {
        let other = others.iter().find(|other| other.number == game.number)?;
        Some((game.digests.iter().zip(&other.digests).position(|(own, theirs)| own != theirs)?, game))
    });
    differences.min_by_key(|&(step, _)| step).map(|(step, game)| game.position.moves_in_words(step))
}
