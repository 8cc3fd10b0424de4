//! The special spellings of an entry on the command line. It touches nothing.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use crate::text::shown;

/// `builtin:NAME` means the built-in, even where a file has that name.
pub const BUILTIN_PREFIX: &str = "builtin:";
/// The name of a seat that a person plays at the keyboard.
pub const HUMAN: &str = "human";
/// `ENTRY//as=NAME` plays an entry under another name, and so with that name's dice. No file's name
/// can hold a slash, so this is never ambiguous.
pub(super) const RENAME: &str = "//as=";

/// Splits `ENTRY//as=NAME` into its two parts.
pub fn split_rename(argument: &OsStr) -> (&OsStr, Option<String>) {
    let bytes = argument.as_bytes();
    let at = bytes.windows(RENAME.len()).position(|window| window == RENAME.as_bytes());
    let name = at.map(|at| shown(OsStr::from_bytes(&bytes[at + RENAME.len()..])));
    (OsStr::from_bytes(&bytes[..at.unwrap_or(bytes.len())]), name)
}
