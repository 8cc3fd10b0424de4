//! What a run records of its class, under the key `class` of `run.json` and of a checkpoint: the facts from which
//! the marks can be made later. It is plain data, and can be read from a results folder.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::deadline::Deadline;
use super::login::Login;
use crate::analysis::recording::KeptGame;
use crate::store::folder::RUN_FILE;
use crate::store::run_record::RunRecord;
use crate::store::saved::Saved;

/// Results of release 1.0 have none, and then this is empty. Each map's key is a file's name in the results.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ClassRecord {
    /// With its offset from UTC.
    pub deadline: Option<String>,
    /// The run's patterns, which hold for work that comes after it too.
    pub exclude: Vec<String>,
    pub disqualify: Vec<String>,
    pub files: BTreeMap<String, FileFacts>,
    /// Whose each file was taken to be, by the roster that the run had.
    pub whose: BTreeMap<String, Whose>,
    /// Why the teacher disqualified a file.
    pub reasons: BTreeMap<String, String>,
    /// The game in which a file disqualified itself.
    pub last_games: BTreeMap<String, KeptGame>,
}

/// What is known of a file besides its [`Origin`](crate::entries::Origin).
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct FileFacts {
    /// The name of the folder that it was in, which may be a student's login.
    pub folder: String,
    /// Its line in the class folder's ledger.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upload: Option<Upload>,
}

/// Who handed a file in on a course platform or on the class server, and when.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Upload {
    pub login: Login,
    /// Many downloads don't say.
    pub time: Option<Timestamp>,
    pub marked_late: bool,
    /// The student's own deadline, as the class server knows it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extension: Option<Timestamp>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Whose {
    /// The login needn't be on the roster.
    Student(Login),
    /// It could be any of these students', so it counts for none. `why` is a clause, with the fix.
    Unsure { candidates: Vec<Login>, why: String },
}

/// The contents of `run.json`. [`RunRecord`] is public, and so can't gain a field.
#[derive(Serialize)]
pub(crate) struct RunFile<'a> {
    #[serde(flatten)]
    pub record: &'a RunRecord,
    pub class: &'a ClassRecord,
}

impl ClassRecord {
    pub fn of(saved: &Saved) -> Self {
        #[derive(Deserialize)]
        struct Section {
            class: ClassRecord,
        }
        saved.beside(RUN_FILE).map(|Section { class }| class).unwrap_or_default()
    }

    pub fn deadline(&self) -> Option<Deadline> {
        Deadline::parse(self.deadline.as_ref()?, &TimeZone::UTC).ok()
    }

    pub fn upload(&self, file: &str) -> Option<&Upload> {
        self.files.get(file)?.upload.as_ref()
    }
}
