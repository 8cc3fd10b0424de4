//! Which account owns a file, and whose files are trusted in a folder that many can write to.
//! It looks up accounts, and opens files for reading.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;

use uzers::get_effective_uid;

use crate::linux::staged::folder_of;
use crate::text::shown;

/// An account's login, or its number if it has none.
pub fn account_name(uid: u32) -> String {
    uzers::get_user_by_uid(uid).map_or(uid.to_string(), |user| shown(user.name()))
}

/// The login of the account that runs the arena.
pub(crate) fn user_login() -> String {
    account_name(get_effective_uid())
}

/// The login of a file's owner, or `None` if that is the user.
pub(crate) fn other_owner(file: &Metadata) -> Option<String> {
    (file.uid() != get_effective_uid()).then(|| account_name(file.uid()))
}

pub(crate) fn is_roots(file: &Metadata) -> bool {
    file.uid() == 0
}

pub(crate) fn have_same_owner(a: &Metadata, b: &Metadata) -> bool {
    a.uid() == b.uid()
}

/// The accounts whose files are trusted in `folder`: its owner's and the user's.
pub fn trusted_in(folder: &Path) -> Vec<u32> {
    // Without its trailing slash, a link to a folder gives the link's owner and not the target's.
    let owner = fs::symlink_metadata(folder.components().as_path()).map(|found| found.uid());
    owner.into_iter().chain([get_effective_uid()]).collect()
}

/// Whether a file belongs to the owner of `folder`. If it is a link, that must hold for its target too.
pub(crate) fn is_folder_owners(path: &Path, folder: &Path) -> bool {
    let owners = [fs::metadata(folder), fs::symlink_metadata(path), fs::metadata(path)];
    matches!(owners.map(|found| Some(found.ok()?.uid())), [Some(a), Some(b), Some(c)] if a == b && b == c)
}

pub(crate) enum TrustedFile {
    Missing,
    /// Anyone can write to a class folder, so another account's file doesn't count.
    Untrusted,
    /// It may be of any kind and size.
    Open(File),
}

/// Opens a file if its folder's owner or the user owns it. If it is a link, that must hold for its target too.
pub(crate) fn open_if_trusted(path: &Path) -> io::Result<TrustedFile> {
    let trusted = trusted_in(folder_of(path));
    let Ok(found) = fs::symlink_metadata(path) else { return Ok(TrustedFile::Missing) };
    if !trusted.contains(&found.uid()) {
        return Ok(TrustedFile::Untrusted);
    }
    let file = open_without_blocking(path, true)?;
    Ok(if trusted.contains(&file.metadata()?.uid()) {
        TrustedFile::Open(file)
    } else {
        TrustedFile::Untrusted
    })
}

/// A plain `open` would wait for ever on a FIFO, and could make a terminal the process's own.
pub(crate) fn open_without_blocking(path: &Path, follow_link: bool) -> io::Result<File> {
    let follow = if follow_link { 0 } else { libc::O_NOFOLLOW };
    File::options().read(true).custom_flags(libc::O_NONBLOCK | libc::O_NOCTTY | follow).open(path)
}
