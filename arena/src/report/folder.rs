//! The folder that `--out` names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::entries::{Entry, Origin, shown, timestamp};
use crate::linux::confine::Layers;
use crate::linux::staged::Staged;
use crate::text::plain;
use crate::tournament::{Ending, Run};
use crate::worker::Isolation;

/// What follows from the seed, the settings and the entries.
pub const RESULTS_FILE: &str = "results.json";
/// What varies from run to run.
pub const RUN_FILE: &str = "run.json";
/// A closer look, for the marks and the report.
pub const DETAILS_FILE: &str = "details.json";
/// The standings, for a spreadsheet.
pub const STANDINGS_FILE: &str = "standings.csv";
/// The marks.
pub const AUTHORS_FILE: &str = "authors.csv";
/// The page.
pub const REPORT_FILE: &str = "report.html";
/// What `evolve` leaves for the page.
pub const EVOLUTION_FILE: &str = "evolution.json";
/// The subfolder of the files that played, named by their hashes.
pub const ENTRIES_FOLDER: &str = "entries";

/// A results folder can't be written.
#[derive(Debug, thiserror::Error)]
#[error("can't write the results to {} ({}); {}", shown(.path), plain(.error), cure(.error))]
pub struct WriteError {
    path: PathBuf,
    error: io::Error,
}

fn cure(error: &io::Error) -> &'static str {
    match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            "free some space, or give --out another folder"
        }
        _ => "give --out a folder that you can write to",
    }
}

/// A folder that was writable when the run began.
pub struct OutFolder(PathBuf);

impl OutFolder {
    /// Makes the folder and tries it, so that a slip fails before the long work.
    pub fn prepare(path: &Path) -> Result<Self, WriteError> {
        let folder = Self(path.to_owned());
        let tried = fs::create_dir_all(path.join(ENTRIES_FOLDER));
        folder.blame(tried.and_then(|()| Staged::new(&path.join(RESULTS_FILE), b"{}")))?;
        Ok(folder)
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Keeps a copy of each entry's file.
    pub fn keep<'a>(&self, entries: impl IntoIterator<Item = &'a Entry>) -> Result<(), WriteError> {
        self.blame(entries.into_iter().filter_map(Entry::file).try_for_each(|file| {
            let (path, bytes) = (kept_file(&self.0, &file.hash), file.bytes()?);
            let is_there = || fs::read(&path).is_ok_and(|kept| kept == bytes);
            // Shards share the files that their snapshot has kept.
            let is_kept_elsewhere =
                file.path.file_name() == path.file_name() && file.owner == uzers::get_effective_uid();
            if is_there() || (is_kept_elsewhere && fs::hard_link(&file.path, &path).is_ok() && is_there()) {
                Ok(())
            } else {
                Staged::new(&path, &bytes)?.commit()
            }
        }))
    }

    /// Puts a file in place that only the user can read.
    pub fn replace_secret(&self, name: &str, bytes: &[u8]) -> Result<(), WriteError> {
        self.blame(
            Staged::new(&self.0.join(name), bytes).and_then(|staged| staged.with_mode(0o600)?.commit()),
        )
    }

    /// Puts these files in place, all or none: until each is safely on the disk, the earlier ones stay.
    pub fn replace(&self, files: &[(&str, Vec<u8>)]) -> Result<(), WriteError> {
        let staged: io::Result<Vec<_>> =
            files.iter().map(|(name, bytes)| Staged::new(&self.0.join(name), bytes)).collect();
        self.blame(staged.and_then(|staged| staged.into_iter().try_for_each(Staged::commit)))
    }

    fn blame<T>(&self, outcome: io::Result<T>) -> Result<T, WriteError> {
        outcome.map_err(|error| WriteError { path: self.0.clone(), error })
    }
}

/// Where a results folder keeps the file with this hash.
pub fn kept_file(folder: &Path, hash: &str) -> PathBuf {
    folder.join(ENTRIES_FOLDER).join(format!("{hash}.so"))
}

/// `run.json`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RunRecord {
    /// The arena's version.
    pub arena: String,
    /// The command that gives the same results again.
    pub command: String,
    /// When the run ended.
    pub finished: jiff::Timestamp,
    /// How long it took.
    pub seconds: f64,
    /// Why it stopped.
    pub ending: Ending,
    /// Referee threads.
    pub jobs: usize,
    /// The kernel and the processor's family.
    pub machine: String,
    /// The layers of confinement, or none under `--in-process`.
    pub confinement: Option<Layers>,
    /// The entries that answer differently in the same game.
    pub impure: Vec<String>,
    /// In the order of their names.
    pub entries: Vec<EntryRun>,
    /// Every file that was read, whether or not it played.
    pub files: Vec<Origin>,
    /// The roster's logins.
    pub enrolled: Vec<String>,
    /// By a disqualified file's name: the command that shows why.
    pub culprits: BTreeMap<String, String>,
    /// The hashes of the files beside this one that can't be made from the results alone.
    pub written: BTreeMap<String, String>,
}

/// What an entry used.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct EntryRun {
    /// Its name.
    pub name: String,
    /// The calls that its workers answered.
    pub calls: u64,
    /// The time that those took, running or blocked.
    pub seconds: f64,
    /// The first few KiB that it printed.
    pub printed: Vec<String>,
}

impl RunRecord {
    /// For a run that has just ended.
    pub fn new(run: &Run, command: String, files: Vec<Origin>, jobs: usize, isolation: &Isolation) -> Self {
        let kernel = rustix::system::uname();
        let entries = run.entries.iter().zip(&run.usage).map(|(entry, usage)| EntryRun {
            name: entry.name.clone(),
            calls: usage.calls,
            seconds: usage.seconds,
            printed: entry.prints.lines(),
        });
        Self {
            arena: env!("CARGO_PKG_VERSION").to_owned(),
            command,
            finished: timestamp(SystemTime::now()),
            seconds: run.time.as_secs_f64(),
            ending: run.ending,
            jobs,
            machine: format!("Linux {} on {}", kernel.release().to_string_lossy(), std::env::consts::ARCH),
            confinement: match isolation {
                Isolation::InProcess => None,
                Isolation::Workers { layers, .. } => Some(*layers),
            },
            impure: run.impure.clone(),
            entries: entries.collect(),
            files,
            ..Default::default()
        }
    }

    /// Where the file with this name and, if one is known, this hash came from.
    pub fn origin(&self, file: Option<&str>, hash: Option<&str>) -> Option<&Origin> {
        self.files.iter().find(|origin| file.is_some_and(|file| origin.is(file, hash)))
    }
}
