//! Results that an earlier run kept, read back. They may have been damaged or edited since.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::folder::{RESULTS_FILE, RUN_FILE, RunRecord, kept_file};
use crate::entries::{Entry, Pool, Recorded, shown};
use crate::games::{self, Game, Info, Purpose};
use crate::linux::staged::folder_of;
use crate::text::{decoded, plain, printable, quoted, steers};
use crate::tournament::{EntryRecord, RESULTS_FORMAT, Results};

/// The results of the largest field have about a third of this.
const MAX_BYTES: u64 = 512 << 20;

/// The cause and the cure.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ReadError(pub String);

/// A run's results, and what was kept beside them.
pub struct Saved {
    /// The folder that holds them.
    pub folder: PathBuf,
    /// Their game.
    pub game: &'static Info,
    /// With all text safe to show.
    pub results: Results,
    /// Empty if `run.json` is missing or damaged.
    pub run: RunRecord,
    /// Under another name they are a copy, and the files beside them may be another run's.
    pub is_alone: bool,
}

impl Saved {
    /// `path` is a results folder, or its `results.json` under any name.
    pub fn open(path: &Path) -> Result<Self, ReadError> {
        let file = if path.is_dir() { path.join(RESULTS_FILE) } else { path.to_owned() };
        let saved = Self::new(folder_of(&file), read(&file)?, RunRecord::default())?;
        let saved = Self { is_alone: !file.ends_with(RESULTS_FILE), ..saved };
        Ok(Self { run: saved.beside(RUN_FILE).unwrap_or_default(), ..saved })
    }

    /// For results that were read from `folder`.
    pub fn new(folder: &Path, results: Results, run: RunRecord) -> Result<Self, ReadError> {
        let game = games::by_name(&results.game).ok_or_else(|| {
            ReadError(format!(
                "the results in {} are for the game {}, which this arena lacks; update the arena",
                shown(folder),
                quoted(&results.game)
            ))
        })?;
        Ok(Self { folder: folder.to_owned(), game, results, run, is_alone: false })
    }

    /// For a command that needs standings.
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

    /// A file beside the results, if it is there and whole.
    pub fn beside<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        (!self.is_alone).then(|| read(&self.folder.join(name)).ok())?
    }

    /// All that played, as it stood in the run. See [`Saved::entry`].
    pub fn pool(&self, folders: &[PathBuf]) -> Result<Pool, ReadError> {
        if self.results.entries.is_empty() || !self.results.entries.is_sorted_by(|a, b| a.name < b.name) {
            return Err(self.lacks("their entries"));
        }
        let mut pool = Pool::default();
        for record in &self.results.entries {
            let entry = self.entry(record, &mut pool, folders)?;
            pool.enrol(
                entry,
                Recorded {
                    label: record.file.clone(),
                    group: record.group,
                    is_filler: record.filler,
                    is_shipped: record.shipped,
                },
            );
        }
        pool.remember(self.results.left_out.clone(), self.run.files.clone());
        Ok(pool)
    }

    /// An error that says what about these results can't be used.
    pub fn lacks(&self, what: &str) -> ReadError {
        ReadError(format!(
            "the results in {} lack {what}; use the {RESULTS_FILE} that --out wrote, unchanged",
            shown(&self.folder)
        ))
    }

    /// The game under the run's options.
    pub fn configure<G: Game>(&self) -> Result<G, ReadError> {
        if self.results.settings.chance > crate::engine::CHANCE_VERSION {
            return Err(ReadError("a newer arena drew these results' dice; update the arena".into()));
        }
        G::configure(&self.results.settings.options, Purpose::Tournament)
            .map_err(|bad| self.lacks(&format!("a valid {}", bad.name)))
    }

    /// What played under a name: its kept file, or one with the same bytes in one of `folders`.
    pub fn entry(
        &self,
        record: &EntryRecord,
        pool: &mut Pool,
        folders: &[PathBuf],
    ) -> Result<Entry, ReadError> {
        let name = record.name.clone();
        let Some(hash) =
            record.sha256.as_ref().filter(|hash| hash.bytes().all(|byte| byte.is_ascii_hexdigit()))
        else {
            let builtin =
                self.game.every_builtin().find(|builtin| Some(builtin.name) == record.builtin.as_deref());
            return builtin
                .map(|builtin| Entry { name, ..Entry::builtin(builtin) })
                .ok_or_else(|| self.lacks(&format!("the code of {}", record.name)));
        };
        let (kept, file) = (kept_file(&self.folder, hash), record.file.as_deref().unwrap_or_default());
        let mut places = [kept.clone()].into_iter().chain(folders.iter().map(|folder| folder.join(file)));
        let found = places.find_map(|path| {
            pool.find_plugin(path.as_os_str(), &[])?
                .ok()
                .filter(|entry| entry.file().is_some_and(|file| file.hash == *hash))
        });
        found.map(|entry| Entry { name, ..entry }).ok_or_else(|| {
            let state = if fs::symlink_metadata(&kept).is_ok() { "was changed" } else { "is missing" };
            ReadError(format!(
                "{}'s kept file, {}, {state}; give --field a folder that has the {file} that played",
                record.name,
                shown(&kept)
            ))
        })
    }
}

/// Reads one of the arena's own JSON files.
pub fn read<T: DeserializeOwned>(file: &Path) -> Result<T, ReadError> {
    parse(file, &read_text(file)?)
}

pub(super) fn read_text(file: &Path) -> Result<String, ReadError> {
    let name = shown(file);
    let unreadable =
        |error| ReadError(format!("can't read {name} ({}); give the folder that --out wrote", plain(&error)));
    if fs::metadata(file).map(|found| !found.is_file() || found.len() > MAX_BYTES).map_err(unreadable)? {
        return Err(ReadError(format!(
            "{name} is no file of at most {} MiB; give the folder that --out wrote",
            MAX_BYTES >> 20
        )));
    }
    let mut bytes = Vec::new();
    File::open(file).and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes)).map_err(unreadable)?;
    Ok(decoded(&bytes))
}

pub(super) fn parse<T: DeserializeOwned>(file: &Path, text: &str) -> Result<T, ReadError> {
    let name = shown(file);
    let damaged = |error: serde_json::Error| match error.is_eof() {
        true => ReadError(format!("{name} is cut short; copy it again")),
        false => ReadError(format!(
            "{name} is damaged, or isn't the arena's ({}); give the folder that --out wrote",
            printable(&error.to_string(), 100)
        )),
    };
    let mut value: Value = serde_json::from_str(text).map_err(damaged)?;
    if let Some(format) = value["format"].as_u64().filter(|&format| format > RESULTS_FORMAT.into()) {
        return Err(ReadError(format!(
            "{name} has the newer format {format}, and this arena knows {RESULTS_FORMAT}; update the arena"
        )));
    }
    make_printable(&mut value);
    serde_json::from_value(value).map_err(damaged)
}

fn make_printable(value: &mut Value) {
    match value {
        Value::String(text) if text.contains(steers) || text.len() > 1 << 16 => {
            *text = printable(text, 1 << 16)
        }
        Value::Array(items) => items.iter_mut().for_each(make_printable),
        Value::Object(fields) => {
            fields.retain(|key, _| !key.contains(steers));
            fields.values_mut().for_each(make_printable);
        }
        _ => {}
    }
}
