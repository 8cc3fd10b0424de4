//! What 1.0 had in `arena::entries`.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use crate::classroom::lookup::LookupError;
use crate::entries::{Entry, LeftOut};
use crate::games::Info;

#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub use crate::classroom::admission::Admission;
#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub use crate::classroom::deadline::{Deadline, Deadlines};
#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub use crate::classroom::layout::{SETTINGS_FILE, SPARRING_FOLDER, holds_plugins, is_class_file};
#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub use crate::classroom::pool::{Pool, PoolError, Recorded};
#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub use crate::classroom::submission::{FolderSnapshot as Glance, account_name, ctime, trusted_in};
#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub use crate::entries::Entrants as Roster;
#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub use crate::text::shown;

impl Pool {
    #[doc(hidden)]
    #[deprecated(note = "kept for programs written against 1.0")]
    pub fn roster(&self, game: &'static Info, seats: usize, admission: &Admission) -> Roster {
        self.entrants(game, seats, admission)
    }

    #[doc(hidden)]
    #[deprecated(note = "kept for programs written against 1.0")]
    pub fn find_plugin(&mut self, argument: &OsStr, folders: &[PathBuf]) -> Option<Result<Entry, LeftOut>> {
        match self.look_up(argument, folders) {
            Ok(entry) => Some(Ok(entry)),
            Err(LookupError::Refused(left_out)) => Some(Err(left_out)),
            Err(LookupError::NoSuchFile) => None,
        }
    }
}

impl Entry {
    #[doc(hidden)]
    #[deprecated(note = "kept for programs written against 1.0")]
    pub fn renamed(&self, place: OsString) -> OsString {
        self.argument_for(place)
    }
}
