//! The record in `run.json` of who handed in a file and when, whether or not the file plays.
//! It is plain data, which `classroom::submission` fills in, and touches nothing.

use std::time::SystemTime;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// The file's name, after as many of its folders as tell it from the run's other files. It is safe to show.
    pub file: String,
    /// The login of whoever handed it in.
    pub owner: String,
    /// It is the start of 1970 for a file from a course platform that gave no time.
    pub arrived: Timestamp,
    /// The author that it declares, if it is a plugin that declares one.
    pub author: Option<String>,
    /// Its hash, if it is a plugin.
    pub sha256: Option<String>,
    /// Whether it is a shipped strategy, which is no student's work.
    pub shipped: bool,
    /// Whether the teacher put it there, so that its owner doesn't say whose it is.
    pub collected: bool,
}

impl Origin {
    /// When it arrived, if that is known.
    pub(crate) fn arrival(&self) -> Option<Timestamp> {
        Some(self.arrived).filter(|&time| time != Timestamp::UNIX_EPOCH)
    }

    /// The student that it counts for, by this record alone. A collected file that declares no author has only its
    /// name to go by.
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

/// A time in the form that is stored. One that is out of range becomes the latest possible.
pub fn timestamp(time: SystemTime) -> Timestamp {
    time.try_into().unwrap_or(Timestamp::MAX)
}
