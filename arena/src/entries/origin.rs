//! The record in `run.json` of who handed in a file and when, whether or not the file plays.
//! It is plain data, which `classroom::submission` fills in, and touches nothing.

use std::time::SystemTime;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// The file's name within its folder, safe to show.
    pub file: String,
    /// The login of whoever handed it in.
    pub owner: String,
    pub arrived: Timestamp,
    /// The author that it declares, if it is a plugin.
    pub author: Option<String>,
    /// Its hash, if it is a plugin.
    pub sha256: Option<String>,
    /// Whether it is a shipped strategy, which is no student's work.
    pub shipped: bool,
    /// Whether the teacher put all the files there, so that only the declared author says whose each is.
    pub collected: bool,
}

impl Origin {
    /// The student that it counts for. A collected file that declares no author has only its name to go by.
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
