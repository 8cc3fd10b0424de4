//! What a leaderboard is told. It is plain data.

use crate::entries::LeftOut;
use crate::games::Info;
use crate::report::slow::Flags;
use crate::tournament::Results;

/// News for a leaderboard.
pub(crate) enum Update {
    /// What the folder holds.
    Folder {
        game: &'static Info,
        /// Each entry's name, file and hash.
        present: Vec<(String, String, Option<String>)>,
        refused: Vec<LeftOut>,
        /// The files that are still being copied.
        arriving: Vec<String>,
        starts_again: bool,
    },
    /// Why nothing can be played.
    Problem(String),
    /// All the entries that have failed in play.
    Struck(Vec<LeftOut>),
    Standings {
        results: Box<Results>,
        flags: Flags,
        is_final: bool,
    },
}

pub(super) type Listener<'a> = &'a (dyn Fn(Update) + Sync);
