//! Where each file came from, whether or not it plays.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::SystemTime;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Entry, account_name, ctime};

/// The facts about a file that its bytes don't hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// Its name within its folder, safe to show.
    pub file: String,
    /// The account that owns it.
    pub owner: String,
    /// Its ctime.
    pub arrived: Timestamp,
    /// The author that it declares, if it is a plugin.
    pub author: Option<String>,
    /// Its hash, if it is a plugin.
    pub sha256: Option<String>,
    /// Whether it is a shipped strategy, which is nobody's work.
    pub shipped: bool,
    /// Whether the teacher has collected all the files, so that only the declared author says whose it is.
    pub collected: bool,
}

impl Origin {
    /// `read` is the entry, if the file is one. `collected` starts as whether its owner is trusted.
    pub(super) fn new(path: &Path, label: &str, read: Option<&Entry>, trusted: &[u32]) -> Option<Self> {
        let file = read.and_then(Entry::file);
        let (owner, arrived) = match file {
            Some(file) => (file.owner, file.arrived),
            None => path.symlink_metadata().ok().map(|found| (found.uid(), ctime(&found)))?,
        };
        Some(Self {
            file: label.to_owned(),
            owner: account_name(owner),
            arrived: timestamp(arrived),
            author: read.map(|entry| entry.author.clone()),
            sha256: file.map(|file| file.hash.clone()),
            shipped: file.is_some_and(|file| file.shipped.is_some()),
            collected: trusted.contains(&owner),
        })
    }

    /// Whom it counts for. A collected file that declares no author has only its own name to go by.
    pub fn login(&self) -> &str {
        match (&self.author, self.collected) {
            (_, false) => &self.owner,
            (Some(author), true) => author,
            (None, true) => self.file.split(['-', '.']).next().unwrap_or_default(),
        }
    }

    /// Whether it is the file with this name and, if one is known, this hash.
    pub fn is(&self, file: &str, hash: Option<&str>) -> bool {
        self.file == file && hash.is_none_or(|hash| self.sha256.as_deref() == Some(hash))
    }
}

/// Leaves `collected` true only where one trusted account owns every file.
pub(super) fn settled(mut origins: Vec<Origin>) -> Vec<Origin> {
    let is_collected = origins.iter().all(|origin| origin.collected && origin.owner == origins[0].owner);
    origins.iter_mut().for_each(|origin| origin.collected = is_collected);
    origins.sort_by(|a, b| a.file.cmp(&b.file));
    origins
}

/// A time of the file system's or the clock's.
pub fn timestamp(time: SystemTime) -> Timestamp {
    time.try_into().unwrap_or(Timestamp::MAX)
}
