//! The record of a file that doesn't play, as it is stored in a run's results. It touches nothing.

use serde::{Deserialize, Serialize};

use crate::runtimes::{CUT_SHORT, EMPTY};

/// Begins the reason of a file that is refused for the machine's limits, and for nothing in it.
pub(super) const NO_ROOM: &str = "this machine has no room for it: ";

/// Begins the reason of a source file that is refused for want of a compiler.
pub(crate) const CANNOT_BUILD: &str = "this machine can't build it: ";
/// The reason that a student gets for a classmate's closed entry.
pub(crate) const CLOSED: &str = "closed: only its author and the class folder's owner can read it";

/// The reason for leaving an entry out of a look. It has no figure, so that the same look can give it again.
pub(crate) const NOT_MEASURED: &str =
    "not measured yet: it is too slow for a quick look; a run with --games or --precision waits for it";

/// Both texts are safe to show.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LeftOut {
    /// The file's name within its folder.
    pub file: String,
    /// The cause, and how to fix it.
    pub reason: String,
    #[serde(default)]
    pub kind: LeftOutKind,
}

impl LeftOut {
    pub(crate) fn refused(file: String, reason: String) -> Self {
        Self { file, reason, kind: LeftOutKind::Refused }
    }

    /// No run may go on without such a file, or its author would pay for the machine.
    pub(crate) fn is_the_machines_doing(&self) -> bool {
        self.reason.starts_with(NO_ROOM) || self.reason.starts_with(CANNOT_BUILD)
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.reason == CLOSED
    }

    /// The error for a file that the machine had no room for.
    pub(crate) fn as_trouble(&self) -> String {
        format!("can't read {}, since {}", self.file, self.reason)
    }

    pub(crate) fn is_unmeasured(&self) -> bool {
        self.reason == NOT_MEASURED
    }

    /// Whether the file is empty or cut short, as it would be while it is still being copied.
    pub fn is_unfinished(&self) -> bool {
        [EMPTY, CUT_SHORT].contains(&&*self.reason)
    }
}

/// The order matters: of a student's files that are left out, the kind that comes last here gives their status.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LeftOutKind {
    /// It isn't a plugin for the game, or doesn't load.
    #[default]
    Refused,
    /// The settings keep it out.
    Excluded,
    Late,
    /// It played and broke the limits, or `--disqualify` names it.
    Disqualified,
}

impl LeftOutKind {
    /// As a student's status.
    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Refused => "refused",
            Self::Excluded => "excluded",
            Self::Late => "late",
            Self::Disqualified => "disqualified",
        }
    }
}
