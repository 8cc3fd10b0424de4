//! Closed entries, which only their author and the teacher can read. It lists the drop box.
//!
//! A file's mode can't name a second account, and many file systems have no access lists. So the file in the class
//! folder is its author's alone, and the teacher reads a copy in the drop box, whose name nobody can guess. That name has
//! the time and the size of the file that it stands for.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::accounts::{open_without_blocking, other_owner};
use super::shared_folder::ctime;
use crate::classroom::layout::{DROP_BOX, name_of, paths_in};
use crate::entries::CLOSED;

/// Unlike the mode that a strict umask gives, this is no accident.
pub(crate) const CLOSED_MODE: u32 = 0o400;

fn stamp(file: &Metadata) -> String {
    format!("{}-{}-{}", file.mtime(), file.mtime_nsec(), file.len())
}

/// A new name for the teacher's copy of `file`.
pub(crate) fn name_for_copy(name: &str, file: &Metadata) -> String {
    format!("{name}.{}.{:032x}.closed", stamp(file), rand::random::<u128>())
}

/// Whether a file is another account's closed entry.
pub(super) fn is_closed(path: &Path) -> bool {
    let has_mode = |found: Metadata| found.is_file() && found.mode() & 0o777 == CLOSED_MODE;
    fs::symlink_metadata(path).is_ok_and(has_mode) && open_without_blocking(path, false).is_err()
}

/// The copies in one drop box, by their owner and their stamp. `None` if the user isn't the teacher.
pub(super) struct Copies(Option<HashMap<(u32, String), PathBuf>>);

impl Copies {
    pub fn of_class(folder: &Path) -> Self {
        if folder.metadata().is_ok_and(|found| other_owner(&found).is_some()) {
            return Self(None);
        }
        let copies = paths_in(&folder.join(DROP_BOX)).into_iter().filter_map(|path| {
            let stamp = name_of(&path).strip_suffix(".closed")?.rsplit('.').nth(1)?.to_owned();
            let found = fs::symlink_metadata(&path).ok().filter(Metadata::is_file)?;
            Some((ctime(&found), (found.uid(), stamp), path))
        });
        let mut copies: Vec<_> = copies.collect();
        copies.sort();
        Self(Some(copies.into_iter().map(|(_, key, path)| (key, path)).collect()))
    }

    /// The copy of a closed file. The error is the reason why it can't play.
    pub fn of(&self, file: &Metadata) -> Result<&Path, String> {
        let copies = self.0.as_ref().ok_or(CLOSED)?;
        let missing =
            "closed, and the drop box has no copy of it as it is now; hand it in again with arena submit";
        Ok(copies.get(&(file.uid(), stamp(file))).ok_or(missing)?)
    }
}
