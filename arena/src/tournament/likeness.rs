//! Which entries behave alike. Recompiling changes a file's hash, but not how it plays.
//!
//! Each entry plays the same few games, whatever its name and the run's seed. Two are alike if every
//! seat saw the same at every turn.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

use serde::{Deserialize, Serialize};

use super::EntryRecord;
use crate::engine::{Client, Conditions, Fault, GameRef, Job, Referee, Seed, Spare, Stage};
use crate::entries::Entry;
use crate::games::{Game, Outcome};
use crate::worker::Limits;

/// How many of the built-ins take turns as the opponents.
const OPPONENTS: usize = 4;

/// Entries that played a fixed set of games in the same way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alike {
    /// At least one. Shipped strategies are left out.
    pub names: Vec<String>,
    /// The shipped strategy that plays so too.
    pub plays: Option<String>,
}

/// A digest of how an entry plays. `None` if it had a fault.
pub(super) fn behaviour<G: Game>(
    game: &G,
    entry: &Entry,
    worker: Option<Spare>,
    conditions: &Conditions,
    cancel: &AtomicBool,
) -> Option<String> {
    let format = game.format();
    let opponents = G::INFO
        .builtins
        .iter()
        .take(OPPONENTS)
        .cycle()
        .take(OPPONENTS.max(format.seats - 1))
        .map(Entry::builtin);
    let cast: Vec<Entry> = [entry.clone()]
        .into_iter()
        .chain(opponents)
        .enumerate()
        .map(|(index, entry)| Entry { name: index.to_string(), prints: Default::default(), ..entry })
        .collect();
    let conditions = Conditions {
        seed: Seed(0),
        limits: Limits { max_crashes: 0, ..conditions.limits },
        isolation: conditions.isolation.clone(),
    };
    let matches = (format.in_flight / 8 / format.match_size()).max(1);
    let job = |number: usize| {
        let opponent = |place: usize| 1 + (number + place) % (cast.len() - 1);
        let lineup =
            std::array::from_fn(
                |place| if (1..format.seats).contains(&place) { opponent(place) as u16 } else { 0 },
            );
        Job::matches(format, lineup, number as u64..number as u64 + 1)
    };
    let mut probe = Probe {
        game,
        jobs: (0..matches).map(job).collect(),
        view: vec![0; game.view_size()],
        digest: 0,
        has_faults: false,
    };
    let stage = Stage::new(game, &cast, &conditions, cancel);
    let mut referee = Referee::new(&stage, cast.len());
    worker.into_iter().for_each(|worker| referee.adopt(0, worker));
    referee.play(&mut probe).ok()?;
    (!probe.has_faults).then(|| format!("{:016x}", probe.digest))
}

/// Groups the entries. `shipped` gives each shipped strategy's name and behaviour.
pub(super) fn alike(entries: &[EntryRecord], shipped: &[(&str, Option<String>)]) -> Vec<Alike> {
    let mut groups: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for entry in entries.iter().filter(|entry| !entry.shipped) {
        entry
            .behaviour
            .iter()
            .for_each(|behaviour| groups.entry(behaviour).or_default().push(entry.name.clone()));
    }
    let groups = groups.into_iter().map(|(behaviour, names)| {
        let plays = shipped.iter().find(|(_, own)| own.as_deref() == Some(behaviour));
        Alike { names, plays: plays.map(|(name, _)| name.to_string()) }
    });
    let mut groups: Vec<Alike> =
        groups.filter(|group| group.names.len() > 1 || group.plays.is_some()).collect();
    groups.sort_by(|a, b| a.names.cmp(&b.names));
    groups
}

struct Probe<'a, G> {
    game: &'a G,
    jobs: Vec<Job>,
    view: Vec<u8>,
    digest: u64,
    has_faults: bool,
}

impl<G> Probe<'_, G> {
    /// A sum, since games finish in any order.
    fn note(&mut self, game: GameRef, words: impl IntoIterator<Item = u64>) {
        self.digest = self.digest.wrapping_add(game.digest(words));
    }
}

impl<G: Game> Client<G> for Probe<'_, G> {
    fn watches(&self) -> bool {
        true
    }

    fn next_job(&mut self) -> Option<Job> {
        self.jobs.pop()
    }

    fn job_done(&mut self, job: &Job, outcomes: &[Outcome], faults: &[Fault]) {
        self.has_faults |= !faults.is_empty();
        outcomes.iter().enumerate().for_each(|(game, outcome)| {
            self.note(job.game(game), [outcome.winners.0.into(), outcome.ending.into()])
        });
    }

    fn answered(&mut self, game: GameRef, state: &G::State, call: usize, seat: usize, _answer: &[u8]) {
        if G::INFO.is_answered(call) {
            let mut view = std::mem::take(&mut self.view);
            view.fill(0);
            self.game.view(state, call, seat, &mut view);
            self.note(
                game,
                view.chunks_exact(8).map(|word| u64::from_le(bytemuck::pod_read_unaligned(word))),
            );
            self.view = view;
        }
    }
}
