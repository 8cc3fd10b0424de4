//! `late.json`: the entries that were measured after a run, so that their marks stay as they were published, and can
//! be verified. It reads that file.

use serde::{Deserialize, Serialize};

use super::class_record::Upload;
use super::login::Login;
use crate::analysis::latecomer::Measured;
use crate::entries::{Origin, digest};
use crate::store::folder::LATE_FILE;
use crate::store::read::{ReadError, read};
use crate::store::saved::Saved;
use crate::tournament::{EntryRecord, RESULTS_FORMAT};

#[derive(Serialize, Deserialize)]
pub(crate) struct LateRecord {
    format: u32,
    /// A digest of the run that they were measured against. A later run into the same folder has another.
    run: String,
    pub entries: Vec<LateEntry>,
}

/// A student's file that didn't play in the run.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct LateFile {
    pub login: Login,
    #[serde(flatten)]
    pub origin: Origin,
    pub upload: Option<Upload>,
    /// Whether the run saw it, and left it out as late.
    pub was_in_run: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct LateEntry {
    #[serde(flatten)]
    pub file: LateFile,
    pub name: String,
    pub measured: Measured,
}

impl LateRecord {
    /// It is empty if nothing has been measured against this run.
    pub fn of(saved: &Saved) -> Result<Self, ReadError> {
        let results = &saved.results;
        // Only what can't gain a field is hashed, so that a later version finds the same digest.
        let entries: Vec<_> = results.entries.iter().map(|entry| (&entry.name, &entry.sha256)).collect();
        let identity =
            serde_json::to_vec(&(&results.seed, results.games, entries, &results.settings.options));
        let run = digest(&identity.expect("results can be written"));
        let path = saved.folder.join(LATE_FILE);
        let stored: Option<Self> = (!saved.is_alone && path.exists()).then(|| read(&path)).transpose()?;
        Ok(stored.filter(|stored| stored.run == run).unwrap_or(Self {
            format: RESULTS_FORMAT,
            run,
            entries: Vec::new(),
        }))
    }
}

impl LateFile {
    /// By this, [`Saved::entry`] finds its kept file.
    pub fn record(&self, name: &str) -> EntryRecord {
        let Origin { file, sha256, .. } = self.origin.clone();
        EntryRecord { name: name.to_owned(), file: Some(file), sha256, ..EntryRecord::default() }
    }

    pub fn is(&self, other: &Self) -> bool {
        self.login == other.login && self.origin.sha256 == other.origin.sha256
    }
}
