//! Finds the entries that behave alike, since recompiling changes a file's hash but not how it plays. It starts workers.
//!
//! Each entry plays the same few games, whatever its name and the run's seed. Two are alike if every
//! seat saw the same at every turn.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::{Alike, EntryRecord};
use crate::engine::{
    AnyClient, AnyGame, AnyState, Conditions, Conduct, Contest, Fault, GameRef, Job, Seed, Spare, Until,
    lineup_of,
};
use crate::entries::Entry;
use crate::games::Outcomes;
use crate::worker::Limits;

/// How many of the built-ins take turns as the opponents.
const OPPONENTS: usize = 4;
/// A teacher's game may be long and slow. It begins with these matches, which in a game for two are against `random`, and
/// has no more once it has so many answers.
const AGAINST_RANDOM: Range<usize> = 2..4;
const ENOUGH_ANSWERS: usize = 1000;

/// The games of one entry's trial, as other threads see them.
#[derive(Default)]
pub(super) struct TrialState {
    pub cancel: AtomicBool,
    pub conduct: Arc<Conduct>,
}

/// A digest of how an entry plays, and the worker that played. `None` if it had a fault.
pub(super) fn behaviour(
    game: &dyn AnyGame,
    entry: &Entry,
    worker: Option<Spare>,
    conditions: &Conditions,
    state: &TrialState,
) -> Option<(String, Spare)> {
    let format = game.format();
    let opponents = game.info().builtins.iter().take(OPPONENTS).cycle().take(OPPONENTS.max(format.seats - 1));
    let players = [entry.clone()].into_iter().chain(opponents.map(Entry::builtin));
    // Dice depend on names, so the players are numbered.
    let numbered = |(index, entry): (usize, Entry)| Entry {
        name: index.to_string(),
        prints: Default::default(),
        ..entry
    };
    let players: Vec<Entry> = players.enumerate().map(numbered).collect();
    let limits = Limits { max_crashes: 0, ..conditions.limits };
    let conditions = Conditions { seed: Seed(0), limits, isolation: conditions.isolation.clone() };
    let matches = (format.in_flight / 8 / format.match_size()).max(1);
    let job = |number: usize| {
        let opponents = (1..format.seats).map(|place| 1 + (number + place) % (players.len() - 1));
        Job::matches(format, lineup_of([0].into_iter().chain(opponents)), number as u64..number as u64 + 1)
    };
    let is_custom = game.custom().is_some();
    let mut digest = ViewDigest { jobs: Vec::new(), sum: 0, answers: 0, has_faults: false, is_custom };
    let contest = Contest::new(game, &players, &conditions)
        .cancelled_by(&state.cancel)
        .with_conduct(0, state.conduct.clone());
    let mut referee = contest.referee(players.len());
    worker.into_iter().for_each(|worker| referee.adopt(0, worker));
    let first = if is_custom && matches >= AGAINST_RANDOM.end { AGAINST_RANDOM } else { 0..matches };
    for numbers in [first.clone(), 0..first.start, first.end..matches] {
        if digest.answers < ENOUGH_ANSWERS {
            digest.jobs = numbers.map(job).collect();
            referee.play(Until::Over, &mut digest).ok()?;
        }
    }
    let worker = referee.release(0).filter(|_| !digest.has_faults)?;
    Some((format!("{:016x}", digest.sum), worker))
}

/// The groups of entries that behave like each other, or like a shipped strategy.
pub(super) fn alike(game: &dyn AnyGame, conditions: &Conditions, entries: &[EntryRecord]) -> Vec<Alike> {
    let mut groups: BTreeMap<&str, Alike> = BTreeMap::new();
    for entry in entries.iter().filter(|entry| !entry.shipped) {
        if let Some(behaviour) = &entry.behaviour {
            let group = groups.entry(behaviour).or_insert(Alike { names: Vec::new(), plays: None });
            group.names.push(entry.name.clone());
        }
    }
    if groups.is_empty() {
        return Vec::new();
    }
    for builtin in game.info().every_builtin() {
        let own = behaviour(game, &Entry::builtin(builtin), None, conditions, &TrialState::default());
        if let Some(group) = own.and_then(|(own, _)| groups.get_mut(own.as_str())) {
            group.plays.get_or_insert(builtin.name.to_owned());
        }
    }
    let mut groups: Vec<Alike> =
        groups.into_values().filter(|group| group.names.len() > 1 || group.plays.is_some()).collect();
    groups.sort_by(|a, b| a.names.cmp(&b.names));
    groups
}

/// Plays jobs, and hashes every view and outcome.
struct ViewDigest {
    jobs: Vec<Job>,
    /// The hashes are added up, since games finish in any order.
    sum: u64,
    answers: usize,
    has_faults: bool,
    is_custom: bool,
}

impl AnyClient for ViewDigest {
    fn watches(&self) -> bool {
        true
    }

    fn next_job(&mut self) -> Option<Job> {
        self.jobs.pop()
    }

    fn job_done(&mut self, job: &Job, outcomes: Outcomes<'_>, faults: &[Fault]) {
        self.has_faults |= !faults.is_empty();
        for (game, outcome) in outcomes.games.iter().enumerate() {
            let hash = job.game(game).digest([outcome.winners.0.into(), outcome.ending.into()]);
            self.sum = self.sum.wrapping_add(hash);
        }
    }

    fn answered(&mut self, game: GameRef, state: &dyn AnyState, call: usize, seat: usize, answer: &[u8]) {
        let mut view = state.view(call, seat);
        self.answers += 1;
        // The questions of a teacher's game are mostly zeros at the end, which are slow to hash.
        while self.is_custom && view.ends_with(&[0; 64]) {
            view.truncate(view.len() - 64);
        }
        let words = view.chunks_exact(8).map(|word| u64::from_le(bytemuck::pod_read_unaligned(word)));
        // A move in such a game may show in no later view.
        let chosen = self.is_custom.then(|| bytemuck::pod_read_unaligned::<u32>(&answer[..4]).into());
        self.sum = self.sum.wrapping_add(game.digest(words.chain(chosen)));
    }
}
