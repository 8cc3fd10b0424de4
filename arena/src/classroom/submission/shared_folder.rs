//! Handing in by copying a file to a shared folder: the file's owner handed it in, and it arrived at its ctime.
//! It lists and opens files in a folder where any student may have put anything.

use std::collections::HashMap;
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::accounts::{account_name, open_without_blocking};
use super::record::Delivery;
use crate::entries::{MAX_FILE_BYTES, digest, unreadable};
use crate::runtimes;

/// When a file arrived or last changed. Unlike its other times, this can't be set.
pub fn ctime(metadata: &Metadata) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32)
}

/// When the file at `path` arrived, which is what a deadline goes by.
pub(crate) fn arrival(path: &Path) -> io::Result<SystemTime> {
    Ok(ctime(&fs::metadata(path)?))
}

pub(super) fn delivery(file: &Metadata, trusted: &[u32]) -> Delivery {
    Delivery {
        login: account_name(file.uid()),
        arrived: ctime(file),
        is_trusted: trusted.contains(&file.uid()),
    }
}

/// Opens a regular file, or says why it is refused. Only a `trusted` account's link may lead to another
/// account's file. A linked file arrived when the link or its target did, whichever was later.
pub(super) fn open(path: &Path, trusted: &[u32]) -> Result<(File, Metadata, Delivery), String> {
    let found = fs::symlink_metadata(path).map_err(unreadable)?;
    let check = |target: &Metadata| {
        if found.is_symlink() && found.uid() != target.uid() && !trusted.contains(&found.uid()) {
            return Err("a link to a file that isn't its owner's; copy your own file here".to_owned());
        }
        check_regular(target)
    };
    check(&fs::metadata(path).map_err(|error| match error.raw_os_error() {
        Some(libc::ENOENT | libc::ELOOP) if found.is_symlink() => {
            "a link that leads nowhere; copy the file itself".into()
        }
        _ => unreadable(error),
    })?)?;
    let file = open_without_blocking(path, found.is_symlink()).map_err(unreadable)?;
    // The file may have been swapped since it was checked.
    let opened = file.metadata().map_err(unreadable)?;
    check(&opened)?;
    let delivery = Delivery { arrived: ctime(&found).max(ctime(&opened)), ..delivery(&opened, trusted) };
    Ok((file, opened, delivery))
}

/// The hash of a regular file that isn't too large for a plugin.
pub(crate) fn hash_of(path: &Path, trusted: &[u32]) -> Option<String> {
    let mut bytes = Vec::new();
    open(path, trusted).ok()?.0.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).ok()?;
    Some(digest(&bytes))
}

fn check_regular(file: &Metadata) -> Result<(), String> {
    let what = match file.file_type() {
        kind if kind.is_file() => return Ok(()),
        kind if kind.is_dir() => "a folder",
        kind if kind.is_fifo() => "a FIFO",
        kind if kind.is_socket() => "a socket",
        _ => "a device",
    };
    Err(format!("{what}, not a file; put the {} file itself here", runtimes::extensions()))
}

/// Lists each owner's oldest file, then each one's second, and so on. So whoever floods the folder past
/// one of the run's limits crowds out only their own files.
pub(crate) fn in_fair_order(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for found in fs::read_dir(folder)? {
        let found = found?;
        match found.metadata() {
            Ok(metadata) => files.push((ctime(&metadata), found.path(), metadata.uid())),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
    }
    files.sort();
    let mut counts: HashMap<u32, usize> = HashMap::new();
    let turn = |(_, path, owner)| (*counts.entry(owner).and_modify(|count| *count += 1).or_default(), path);
    let mut turns: Vec<_> = files.into_iter().map(turn).collect();
    turns.sort();
    Ok(turns.into_iter().map(|(_, path)| path).collect())
}
