//! The results that an earlier run kept, read back from the disk. They may have been damaged or edited since.
//! It starts a worker if their game is a teacher's own.

use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use super::folder::{RESULTS_FILE, RUN_FILE, kept_file};
use super::read::{ReadError, read, read_without_tallies};
use super::run_record::RunRecord;
use crate::engine::custom::Rules;
use crate::engine::{self, AnyGame};
use crate::entries::RulesFile;
use crate::games::custom::RULES_HASH;
use crate::games::{self, Info, Options, Purpose};
use crate::linux::staged::folder_of;
use crate::text::{quoted, shown};
use crate::tournament::{Results, Sharing};

/// A run's results, and what was kept beside them.
pub struct Saved {
    pub folder: PathBuf,
    pub game: &'static Info,
    /// All the text in them is safe to show.
    pub results: Results,
    /// Empty if `run.json` is missing or damaged.
    pub run: RunRecord,
    /// Whether the file isn't called `results.json`. It is then a copy, and the files beside it are ignored,
    /// because they may be another run's.
    pub is_alone: bool,
}

impl Saved {
    /// `path` is a results folder, or its `results.json` under any name.
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        Self::open_with(path, read)
    }

    /// For work that needs only the standings.
    pub(crate) fn open_without_tallies(path: &Path) -> Result<Self, ReadError> {
        Self::open_with(path, read_without_tallies)
    }

    fn open_with(path: &Path, read: fn(&Path) -> Result<Results, ReadError>) -> Result<Self, ReadError> {
        let file = results_file(path);
        let mut saved = Self::new(folder_of(&file), read(&file)?, RunRecord::default())?;
        saved.is_alone = !file.ends_with(RESULTS_FILE);
        saved.run = saved.beside(RUN_FILE).unwrap_or_default();
        Ok(saved)
    }

    /// For results that were read from `folder`.
    pub fn new(folder: &Path, results: Results, run: RunRecord) -> Result<Self, ReadError> {
        let rules =
            results.settings.options.get(RULES_HASH).map(|hash| kept_rules(folder, hash)).transpose()?;
        let game = rules.or(games::by_name(&results.game)).ok_or_else(|| {
            ReadError(format!(
                "the results in {} are for the game {}, which this arena lacks; update the arena",
                shown(folder),
                quoted(&results.game)
            ))
        })?;
        Ok(Self { folder: folder.to_owned(), game, results, run, is_alone: false })
    }

    /// How its games were shared, if it was a shared look. `path` is the one that it was opened with.
    pub(crate) fn sharing(&self, path: &Path) -> Result<Option<Sharing>, ReadError> {
        #[derive(serde::Deserialize)]
        struct Section {
            sharing: Option<Sharing>,
        }
        // A shared look has no whole pass, so most results needn't be read again.
        if self.results.sampling.passes > 0 {
            return Ok(None);
        }
        Ok(read_without_tallies::<Section>(&results_file(path))?.sharing)
    }

    /// Refuses results that have no standings, such as those of one shard.
    pub fn ranked(self) -> Result<Self, ReadError> {
        match (self.results.shard, self.results.standings.is_empty()) {
            (Some(shard), _) => Err(ReadError(format!(
                "{} holds only shard {shard}; join the shards with arena merge",
                shown(&self.folder)
            ))),
            (None, true) => Err(self.lacks("standings")),
            (None, false) => Ok(self),
        }
    }

    /// Refuses results that have lost the record of whose each file is.
    pub(crate) fn with_owners(self) -> Result<Self, ReadError> {
        match self.run.arena.is_empty() {
            true => Err(ReadError(format!(
                "{} is missing or damaged, and only it says whose each file is; give the whole folder that --out wrote",
                shown(self.folder.join(RUN_FILE))
            ))),
            false => Ok(self),
        }
    }

    /// A file beside the results, if it is there and undamaged.
    pub fn beside<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        (!self.is_alone).then(|| read(&self.folder.join(name)).ok())?
    }

    /// An error that says what about these results can't be used.
    pub fn lacks(&self, what: &str) -> ReadError {
        ReadError(format!(
            "the results in {} lack {what}; use the {RESULTS_FILE} that --out wrote, unchanged",
            shown(&self.folder)
        ))
    }

    /// The game under the run's options.
    pub(crate) fn configured_game(&self) -> Result<Box<dyn AnyGame>, ReadError> {
        engine::configure(self.game, self.options()?, Purpose::Tournament).map_err(|bad| match bad.name {
            "" => ReadError(bad.problem),
            name => self.lacks(&format!("a valid {name}")),
        })
    }

    /// The run's options, unless this arena can't draw its dice again.
    pub(crate) fn options(&self) -> Result<&Options, ReadError> {
        if self.results.settings.chance > engine::CHANCE_VERSION {
            return Err(ReadError("a newer arena drew these results' dice; update the arena".into()));
        }
        Ok(&self.results.settings.options)
    }
}

/// Loads the teacher's rules that a run has kept, confined.
fn kept_rules(folder: &Path, hash: &str) -> Result<&'static Info, ReadError> {
    let path = kept_file(folder, &hash.replace(|character: char| !character.is_ascii_hexdigit(), ""));
    let file = RulesFile::read(&path).ok().filter(|file| file.hash == hash).ok_or_else(|| {
        let (state, path) = match path.symlink_metadata() {
            Ok(_) => ("was changed", shown(&path)),
            Err(_) => ("is missing", shown(path.with_extension("*"))),
        };
        ReadError(format!("the kept file of the rules, {path}, {state}; copy the rules that were played there, with their own extension"))
    })?;
    Rules::load(file, true).map(|rules| rules.info).map_err(|trouble| ReadError(trouble.message()))
}

fn results_file(path: &Path) -> PathBuf {
    if path.is_dir() { path.join(RESULTS_FILE) } else { path.to_owned() }
}
