//! A finished run, ready to answer what its results don't say. It reads the kept files, and starts workers.

use std::collections::HashMap;
use std::path::PathBuf;

use crate::actions::past_run::PastRun;
use crate::actions::{Error, Frontend, Result};
use crate::analysis::details::Details;
use crate::analysis::recording::{KeptGame, Recording, record_seated};
use crate::analysis::reference::{ReferenceOpponents, ReferenceScore};
use crate::analysis::sampling::Difference;
use crate::classroom::pool::Pool;
use crate::engine::{AnyGame, Conditions, GameId, Halt};
use crate::entries::Entry;
use crate::store::folder::DETAILS_FILE;
use crate::store::saved::Saved;
use crate::tournament::{EntryRecord, RunError};

pub(super) struct KeptRun<'a> {
    pub saved: &'a Saved,
    pub game: Box<dyn AnyGame>,
    pub conditions: Conditions,
    pub jobs: usize,
    /// Where a file is looked for if the results didn't keep it.
    pub folders: Vec<PathBuf>,
    /// It is empty if the results have none.
    pub details: Details,
    pub frontend: &'a dyn Frontend,
}

impl<'a> KeptRun<'a> {
    pub fn new(run: &'a PastRun, frontend: &'a dyn Frontend) -> Result<Self> {
        Ok(Self {
            saved: &run.saved,
            game: run.saved.configured_game()?,
            conditions: run.conditions(frontend)?,
            jobs: run.settings.jobs()?,
            folders: run.folders()?,
            details: run.saved.beside(DETAILS_FILE).unwrap_or_default(),
            frontend,
        })
    }

    pub fn entry(&self, record: &EntryRecord) -> Result<Entry> {
        Ok(self.saved.entry(record, &mut Pool::default(), &self.folders)?)
    }

    pub fn record_of(&self, name: &str) -> Result<&'a EntryRecord> {
        let results = &self.saved.results;
        Ok(&results.entries[results.index_of(name).ok_or_else(|| self.saved.lacks("their entries"))?])
    }

    /// One of the run's own games.
    pub fn kept_game(&self, id: &str) -> Option<KeptGame> {
        let players = id.parse::<GameId>().ok()?.entries.into_iter();
        let players = players.map(|index| self.saved.results.entries.get(index).cloned());
        Some(KeptGame { id: id.to_owned(), players: players.collect::<Option<_>>()? })
    }

    /// Plays a game again under these conditions. `None` if that can't be done, which costs only a picture.
    pub fn record(&self, kept: &KeptGame, conditions: &Conditions) -> Option<Recording> {
        let id: GameId = kept.id.parse().ok().filter(|_| kept.players.len() == self.game.format().seats)?;
        let options = id.options(self.saved.game, &self.saved.results.settings.options);
        let players: Vec<Entry> =
            kept.players.iter().map(|player| self.entry(player).ok()).collect::<Option<_>>()?;
        Some(record_seated(&*self.game, &options, conditions, &players, id.repetition)?.0)
    }
}

/// Compares entries by their scores against the reference opponents.
pub(super) struct Comparer<'a> {
    run: &'a KeptRun<'a>,
    opponents: ReferenceOpponents<'a>,
    rivals: HashMap<String, Option<(Entry, ReferenceScore)>>,
    /// In a teacher's own game: for each entry to beat, the opponents that it has joined.
    joined: HashMap<String, ReferenceOpponents<'a>>,
}

impl<'a> Comparer<'a> {
    pub fn new(run: &'a KeptRun<'a>) -> Self {
        let opponents = ReferenceOpponents::new(&*run.game, &run.conditions, run.jobs, &run.saved.results);
        Self { run, opponents, rivals: HashMap::new(), joined: HashMap::new() }
    }

    /// The score that the run stored, or else a new one. `None` if the entry fails in those games.
    pub fn score(&mut self, record: &EntryRecord) -> Result<Option<ReferenceScore>> {
        match self.run.details.entries.get(&record.name).and_then(|details| details.panel) {
            Some(stored) => Ok(Some(stored)),
            None => self.play(&self.run.entry(record)?),
        }
    }

    fn play(&mut self, entry: &Entry) -> Result<Option<ReferenceScore>> {
        unless_at_fault(self.opponents.score(entry, &mut |_| !self.run.frontend.was_interrupted()))
    }

    /// An entry's lead over a built-in, or else over the run's entry of that name.
    pub fn lead(
        &mut self,
        record: &EntryRecord,
        own: ReferenceScore,
        rival: &str,
    ) -> Result<Option<Difference>> {
        let game = self.run.saved.game;
        if rival == game.builtins[0].name {
            return Ok(Some(own.lead));
        }
        if game.custom().is_some() && game.every_builtin().all(|builtin| builtin.name != rival) {
            return self.lead_in_company(record, rival);
        }
        if !self.rivals.contains_key(rival) {
            let entry = match game.every_builtin().find(|builtin| builtin.name == rival) {
                Some(builtin) => Entry::builtin(builtin),
                None => self.run.entry(self.run.record_of(rival)?)?,
            };
            let score = self.play(&entry)?;
            self.rivals.insert(rival.to_owned(), score.map(|score| (entry, score)));
        }
        let (entry, theirs) = self.rivals[rival].as_ref().ok_or_else(|| failed_rival(rival))?;
        // The two scores mostly settle it. Where they don't, the matches are played again, and compared one by one.
        let apart = Difference::between(own.estimate, theirs.estimate);
        if apart.is_clear() || apart.difference <= 0.0 || self.run.saved.run.impure.contains(&record.name) {
            return Ok(Some(apart));
        }
        let go_on = &mut |_| !self.run.frontend.was_interrupted();
        unless_at_fault(self.opponents.lead(&self.run.entry(record)?, entry, go_on))
    }

    /// An entry's lead over another of the run's, where that one is among the opponents of both.
    fn lead_in_company(&mut self, record: &EntryRecord, rival: &str) -> Result<Option<Difference>> {
        let run = self.run;
        let go_on = &mut |_| !run.frontend.was_interrupted();
        if !self.joined.contains_key(rival) {
            let entry = run.entry(run.record_of(rival)?)?;
            let mut opponents = self.opponents.joined_by(&entry);
            unless_at_fault(opponents.set_benchmark(&entry, go_on))?.ok_or_else(|| failed_rival(rival))?;
            self.joined.insert(rival.to_owned(), opponents);
        }
        let opponents = self.joined.get_mut(rival).expect("it was just added");
        match opponents.score(&run.entry(record)?, go_on) {
            Err(Halt::Verdict(verdict)) if opponents.is_at_fault(&verdict) => Err(failed_rival(rival)),
            score => unless_at_fault(score.map(|score| score.lead)),
        }
    }
}

fn failed_rival(rival: &str) -> Error {
    Error::Failed(format!("{rival} fails in the games that compare it; take it out of the rubric"))
}

/// Only the entry's own fault may cost it points. Any other halt is an error.
fn unless_at_fault<T>(outcome: Result<T, Halt>) -> Result<Option<T>> {
    match outcome {
        Ok(value) => Ok(Some(value)),
        Err(Halt::Verdict(_)) => Ok(None),
        Err(halt) => Err(stopped(halt.into())),
    }
}

pub(super) fn stopped(error: RunError) -> Error {
    match error {
        RunError::Interrupted => Error::Failed("interrupted, so no marks were written; run it again".into()),
        other => other.into(),
    }
}
