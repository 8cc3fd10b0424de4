//! One upload to the class server and what became of it, and the files that hold those. It reads and writes them.

use std::path::{Path, PathBuf};
use std::{fs, io};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::saving::{make_folder, read_json, save, save_json};
use crate::classroom::layout::{name_of, paths_in};
use crate::classroom::login::{Login, for_file_name};

const RECORD: &str = "json";

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Version {
    /// It is random, and so says nothing of other students' uploads.
    pub id: String,
    /// It is higher for each later upload of a student's, whatever the clock does.
    pub number: u64,
    pub kind: Kind,
    /// The student's name for the file, safe to show and to use.
    pub file: String,
    /// When the last byte came.
    pub arrived: Timestamp,
    /// Those of the upload, as its receipt says.
    pub sha256: String,
    pub bytes: u64,
    pub status: Status,
    pub message: String,
    /// What was built from it, while that is kept.
    pub plugin: Option<Plugin>,
    pub score: Option<Score>,
    /// Whether the work that follows its first answer is still to do.
    pub has_follow_up: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Submission,
    Try,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    Waiting,
    Accepted,
    Refused,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Plugin {
    pub file: String,
    pub sha256: String,
    pub bytes: u64,
}

/// How a version did against the class as it was then, in the form in which its student reads it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Score {
    pub score: String,
    pub margin: String,
    /// The next four are `None` where the leaderboard is hidden.
    pub place: Option<usize>,
    pub of: Option<usize>,
    /// The first and the last place that are too close to call.
    pub best: Option<usize>,
    pub worst: Option<usize>,
    pub note: String,
    /// Its worst opponent and its best, where they stand out.
    pub opponents: Vec<Opponent>,
}

/// The parts of a sentence. A classmate's name is put in when it is read, since the leaderboard's setting can change.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Opponent {
    /// Such as `does worst against`.
    pub heading: String,
    pub who: OpponentName,
    pub how: String,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OpponentName {
    Classmate(Login),
    /// Such as `the built-in hero`.
    Other(String),
}

impl Version {
    pub fn is(&self, kind: Kind, status: Status) -> bool {
        (self.kind, self.status) == (kind, status)
    }

    /// The room that it takes on the disk, without its details.
    pub fn stored_bytes(&self) -> u64 {
        self.bytes + self.plugin.as_ref().map_or(0, |plugin| plugin.bytes)
    }
}

/// The last part of a path from any system, as a short name that can't be a path, a flag or a hidden file's.
pub(crate) fn safe_file_name(given: &str) -> String {
    let name = given.rsplit(['/', '\\']).next().unwrap_or_default();
    match name.rsplit_once('.') {
        Some((stem, extension)) => format!("{}.{:.10}", for_file_name(stem), for_file_name(extension)),
        None => for_file_name(name),
    }
}

/// The paths of one version's files, in its student's folder.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct VersionFiles {
    pub folder: PathBuf,
    pub id: String,
}

impl VersionFiles {
    fn path(&self, extension: &str) -> PathBuf {
        self.folder.join(format!("{}.{extension}", self.id))
    }

    pub fn upload(&self) -> PathBuf {
        self.path("upload")
    }

    pub fn plugin(&self) -> PathBuf {
        self.path("plugin")
    }

    /// It holds the findings, the prints and the games to watch.
    pub fn details(&self) -> PathBuf {
        self.path("details")
    }

    /// Once this returns, both are on the disk. The record comes last, so that none is ever without its bytes.
    pub fn create(&self, version: &Version, bytes: &[u8]) -> io::Result<()> {
        let create = || {
            make_folder(&self.folder)?;
            save(&self.upload(), bytes)?;
            self.update(version)
        };
        create().inspect_err(|_| self.remove())
    }

    pub fn update(&self, version: &Version) -> io::Result<()> {
        save_json(&self.path(RECORD), version)
    }

    pub fn remove(&self) {
        // What can't be removed only takes room.
        for path in [self.path(RECORD), self.upload(), self.plugin(), self.details()] {
            let _ = fs::remove_file(path);
        }
    }

    /// Each version in a student's folder, from the oldest. An error has the cause and the fix.
    pub fn read_all(folder: &Path) -> Result<Vec<Version>, String> {
        let is_record = |path: &PathBuf| {
            let id =
                name_of(path).strip_suffix(RECORD).and_then(|rest| rest.strip_suffix('.')).map(str::to_owned);
            id.is_some_and(|id| id.chars().all(|digit| digit.is_ascii_hexdigit()))
        };
        let records = paths_in(folder).into_iter().filter(is_record);
        let mut versions =
            records.filter_map(|path| read_json(&path).transpose()).collect::<Result<Vec<Version>, _>>()?;
        for version in versions.iter_mut().filter(|version| version.is(Kind::Submission, Status::Accepted)) {
            // It is built again, since one lost file would else hold up the whole class folder.
            if !(Self { folder: folder.to_owned(), id: version.id.clone() }).plugin().exists() {
                (version.status, version.plugin) = (Status::Waiting, None);
            }
        }
        versions.sort_by_key(|version| version.number);
        Ok(versions)
    }
}
