//! How far a run has got, in a form that can be stored and played on from. It touches no file itself.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::blend::SplitTally;
use super::schedule::{Extent, Order};
use super::unfinished::UnfinishedJob;
use super::{Candidates, Goal, Results, Tally};
use crate::engine::AnyGame;
use crate::entries::{Entry, LeftOut, LeftOutKind};
use crate::games::Format;

/// The state of a run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    /// Its set-up, and the counts of its finished steps.
    pub results: Results,
    pub goal: Goal,
    /// Who was struck out on the way.
    pub struck: Vec<Struck>,
    /// The end of its finished steps.
    pub(super) reached: Extent,
    /// Where its goal is next tested.
    pub(super) target: Extent,
    /// Release 1.0 calls it `step`, and would pass over its unfinished jobs. Under a new key, it plays the whole step again.
    #[serde(rename = "open_step", alias = "step")]
    pub(super) step: Option<Step>,
    /// Whether it ended by itself.
    pub is_complete: bool,
    /// The names of the entries that have answered differently in the same game.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) impure: BTreeSet<String>,
    /// The counts of a shared look. They aren't stored, so a look that is resumed starts again, and plays evenly.
    #[serde(skip)]
    pub(super) split: Option<SplitTally>,
}

/// A step that has begun. Its counts join the standings only when it is finished.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Step {
    /// Its latest part.
    pub part: Range<Extent>,
    /// How many of that part's jobs have begun, and in which order they are numbered.
    pub jobs: u64,
    #[serde(default)]
    pub order: Order,
    pub tally: Tally,
    /// The step's jobs that have begun, and that the tally lacks.
    #[serde(default)]
    pub unfinished: Vec<UnfinishedJob>,
}

/// Saves or shows a run's checkpoints: the first before any game, and the last when it stops.
pub trait Keeper {
    /// The checkpoint to go on from.
    fn resumed(&mut self) -> Option<Checkpoint> {
        None
    }

    /// `is_milestone` is true for the first and the last. An error ends the run.
    fn keep(
        &mut self,
        _checkpoint: &Checkpoint,
        _entries: &[Entry],
        _is_milestone: bool,
    ) -> Result<(), String> {
        Ok(())
    }
}

/// Keeps nothing.
impl Keeper for () {}

/// An entry that failed to load or was disqualified, in a form that can be stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Struck {
    /// Its file, and why.
    pub out: LeftOut,
    pub sha256: Option<String>,
}

impl Struck {
    pub(super) fn of(entry: &Entry, kind: LeftOutKind, reason: &str) -> Self {
        Self {
            out: LeftOut { file: entry.label().to_owned(), reason: reason.to_owned(), kind },
            sha256: entry.file().map(|file| file.hash.clone()),
        }
    }

    /// Strikes the same file from another run's candidates. Returns whether it was among them.
    pub(crate) fn strike_from(&self, candidates: &mut dyn Candidates) -> bool {
        let is_it = |entry: &&Entry| {
            entry.label() == self.out.file && entry.file().map(|file| &file.hash) == self.sha256.as_ref()
        };
        let Some(entry) = candidates.entries().iter().find(is_it).cloned() else { return false };
        candidates.strike(&entry, self.out.kind, self.out.reason.clone());
        true
    }
}

impl Checkpoint {
    /// The results so far, with their standings.
    pub(crate) fn scored(&self, game: &dyn AnyGame) -> Results {
        match &self.split {
            Some(split) => self.results.clone().blended(game.info(), game.format(), split),
            None => self.results.clone().scored(game.info(), game.format()),
        }
    }

    /// The names of a shared look's slow entries.
    pub(crate) fn slow(&self) -> Vec<String> {
        let slow = self.split.iter().flat_map(|split| &split.slow_entries);
        slow.map(|&entry| self.results.entries[entry].name.clone()).collect()
    }

    /// How many matches the standings have.
    pub(crate) fn matches(&self) -> u64 {
        self.split
            .as_ref()
            .map_or(self.results.tallies.matches, |split| split.quick.matches + split.slow.matches)
    }

    /// Why `fresh`, a run that has yet to start, can't go on from here.
    pub(super) fn obstacle(&self, fresh: &Self, format: &Format, rounds_per_pass: u64) -> Option<String> {
        let is_possible = |extent: &Extent| match *extent {
            Extent::Rounds(rounds) => rounds <= rounds_per_pass,
            Extent::Passes(passes) => (1..1 << 40).contains(&passes),
        };
        let part = self.step.as_ref().map_or(self.reached..self.reached, |step| step.part.clone());
        let extents = [self.reached, part.start, part.end, self.target];
        let mut tallies =
            [&self.results.tallies].into_iter().chain(self.step.as_ref().map(|step| &step.tally));
        let mut unfinished = self.step.iter().flat_map(|step| &step.unfinished);
        let is_sound = extents.is_sorted()
            && unfinished.all(|job| job.fits(format, fresh.results.entries.len()))
            && extents.iter().all(is_possible)
            && tallies.all(|tally| tally.fits(format, fresh.results.entries.len()));
        let others = [
            (
                (self.goal.games, self.goal.precision) != (fresh.goal.games, fresh.goal.precision),
                "--games or --precision is another",
            ),
            (self.results.shard != fresh.results.shard, "--shard is another"),
            (!is_sound, "the checkpoint is damaged"),
        ];
        fresh
            .results
            .change_from(&self.results)
            .or(others.iter().find(|(holds, _)| *holds).map(|(_, what)| what.to_string()))
    }
}
