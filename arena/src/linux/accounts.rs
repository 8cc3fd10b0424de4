//! Looks up the machine's groups, and whether a file is the user's own. Who handed a file in is a question for
//! `classroom::submission`.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use crate::text::shown;

/// A group's id, from its name or its number.
pub(crate) fn group_id(name: &str) -> Option<u32> {
    uzers::get_group_by_name(name).map(|group| group.gid()).or(name.parse().ok())
}

/// A group's name, or its number if it has none.
pub(crate) fn group_name(gid: u32) -> String {
    uzers::get_group_by_gid(gid).map_or(gid.to_string(), |group| shown(group.name()))
}

/// Whether `path` is a plain file of the account that runs the arena. A link is not.
pub(crate) fn is_users_own_file(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|found| found.is_file() && found.uid() == uzers::get_effective_uid())
}
