//! The folder that `--out` names: the names of its files, and writing them whole or not at all.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::engine::custom::Rules;
use crate::entries::{Entry, PluginFile, RulesFile};
use crate::games::Info;
use crate::linux::accounts::is_users_own_file;
use crate::linux::staged::Staged;
use crate::runtimes;
use crate::text::{io_reason, shown};

/// What follows from the seed, the settings and the entries.
pub const RESULTS_FILE: &str = "results.json";
/// What varies from run to run.
pub const RUN_FILE: &str = "run.json";
/// The scores against the reference opponents, and the sample games.
pub const DETAILS_FILE: &str = "details.json";
/// The standings, for a spreadsheet.
pub const STANDINGS_FILE: &str = "standings.csv";
/// The marks.
pub const AUTHORS_FILE: &str = "authors.csv";
pub const REPORT_FILE: &str = "report.html";
/// The full report, while one with only the first ranks has its name.
pub(crate) const FULL_REPORT_FILE: &str = "report-full.html";
/// Each student's progress over several runs, of which this is the last.
pub(crate) const PROGRESS_FILE: &str = "progress.html";
/// What `evolve` leaves for the report.
pub const EVOLUTION_FILE: &str = "evolution.json";
/// The entries that `marks` has measured since the run.
pub(crate) const LATE_FILE: &str = "late.json";
/// The subfolder of the files that played, and of a teacher's rules, named by their hashes.
pub const ENTRIES_FOLDER: &str = "entries";

#[derive(Debug, thiserror::Error)]
#[error("can't write the results to {} ({}); {}", shown(.path), io_reason(.error), how_to_fix(.error))]
pub struct WriteError {
    path: PathBuf,
    error: io::Error,
}

fn how_to_fix(error: &io::Error) -> &'static str {
    match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            "free some space, or give --out another folder"
        }
        io::ErrorKind::FileTooLarge => "raise that limit",
        _ => "give --out a folder that you can write to",
    }
}

/// A folder that was writable when the run began.
pub struct OutFolder(PathBuf);

impl OutFolder {
    /// Makes the folder and tries a write, so that a wrong path fails before the long work.
    pub fn prepare(path: &Path) -> Result<Self, WriteError> {
        let folder = Self(path.to_owned());
        let tried = fs::create_dir_all(path.join(ENTRIES_FOLDER));
        folder.with_path(tried.and_then(|()| Staged::new(&path.join(RESULTS_FILE), b"{}")))?;
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Keeps a copy of each entry's file.
    pub fn keep<'a>(&self, entries: impl IntoIterator<Item = &'a Entry>) -> Result<(), WriteError> {
        self.with_path(entries.into_iter().filter_map(Entry::file).try_for_each(|file| self.keep_file(file)))
    }

    /// Keeps a copy of the game's rules, if it is a teacher's own.
    pub(crate) fn keep_rules(&self, game: &Info) -> Result<(), WriteError> {
        let keep = |(name, bytes): (String, Vec<u8>)| Staged::new(&self.0.join(name), &bytes)?.commit();
        self.with_path(copy_of_rules(game).and_then(|copy| copy.map_or(Ok(()), keep)))
    }

    fn keep_file(&self, file: &PluginFile) -> io::Result<()> {
        let path = path_to_keep(&self.0, file);
        let bytes = file.bytes()?;
        let is_there = || fs::read(&path).is_ok_and(|kept| kept == bytes);
        // Shards share the files that their snapshot has kept. A hard link to anyone else's file would let them change
        // the kept copy later.
        let can_share = file.path.file_name() == path.file_name() && is_users_own_file(&file.path);
        if is_there() || (can_share && fs::hard_link(&file.path, &path).is_ok() && is_there()) {
            return Ok(());
        }
        // Neither a closed entry nor anybody's source may become readable by being kept.
        let was_open = fs::metadata(&file.path).is_ok_and(|found| found.mode() & 0o044 != 0);
        if was_open && !runtimes::of_bytes(&bytes).shows_source {
            Staged::new(&path, &bytes)?.commit()
        } else {
            Staged::with_mode_from_the_start(&path, &bytes, 0o600)?.commit()
        }
    }

    /// Puts a file in place that only the user can read.
    pub fn replace_secret(&self, name: &str, bytes: &[u8]) -> Result<(), WriteError> {
        self.with_path(
            Staged::new(&self.0.join(name), bytes).and_then(|staged| staged.with_mode(0o600)?.commit()),
        )
    }

    /// Puts these files in place, all or none: until each is safely on the disk, the earlier ones stay.
    pub fn replace(&self, files: &[(&str, Vec<u8>)]) -> Result<(), WriteError> {
        let staged: io::Result<Vec<_>> =
            files.iter().map(|(name, bytes)| Staged::new(&self.0.join(name), bytes)).collect();
        self.with_path(staged.and_then(|staged| staged.into_iter().try_for_each(Staged::commit)))
    }

    fn with_path<T>(&self, outcome: io::Result<T>) -> Result<T, WriteError> {
        outcome.map_err(|error| WriteError { path: self.0.clone(), error })
    }
}

/// The path within a results folder and the bytes of a game's rules, if it is a teacher's own.
pub(crate) fn copy_of_rules(game: &Info) -> io::Result<Option<(String, Vec<u8>)>> {
    let copy =
        |file: &RulesFile| Ok((format!("{ENTRIES_FOLDER}/{}", file.copy_name(&file.hash)), file.bytes()?));
    Rules::of(game).map(|rules| copy(rules.file())).transpose()
}

/// Where a results folder will keep this file.
pub(crate) fn path_to_keep(folder: &Path, file: &PluginFile) -> PathBuf {
    folder.join(ENTRIES_FOLDER).join(runtimes::file_name(&file.hash, &file.snapshot))
}

/// Where a results folder has kept the file with this hash. If it has none, this is a path where it could be.
pub fn kept_file(folder: &Path, hash: &str) -> PathBuf {
    let paths = runtimes::possible_file_names(hash).map(|name| folder.join(ENTRIES_FOLDER).join(name));
    paths.min_by_key(|path| path.symlink_metadata().is_err()).expect("there is a runtime")
}
