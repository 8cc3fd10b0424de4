//! Whether a folder has changed, without change events, which NFS doesn't send.

use std::fs::{self, File};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{SPARRING_FOLDER, ctime};

/// More files than a run reads.
const MAX_FILES: usize = 10_000;

/// Each file's path, inode, size and ctime.
#[derive(PartialEq)]
pub struct Glance(Option<Vec<(PathBuf, u64, u64, SystemTime)>>);

impl Glance {
    /// At a folder and its `sparring/`.
    pub fn at(folder: &Path) -> Self {
        let found = fs::read_dir(folder)
            .ok()
            .map(|own| own.chain(fs::read_dir(folder.join(SPARRING_FOLDER)).into_iter().flatten()));
        Self(found.map(|found| {
            let mut files: Vec<_> = found
                .flatten()
                .take(MAX_FILES)
                .filter_map(|found| {
                    // NFS answers `stat` from its cache for up to a minute, and asks the server on `open`.
                    let open = || {
                        File::options()
                            .read(true)
                            .custom_flags(libc::O_NONBLOCK | libc::O_NOFOLLOW | libc::O_NOCTTY)
                            .open(found.path())?
                            .metadata()
                    };
                    let metadata =
                        if found.file_type().ok()?.is_file() { open() } else { fs::metadata(found.path()) }
                            .or_else(|_| found.metadata())
                            .ok()?;
                    Some((found.path(), metadata.ino(), metadata.len(), ctime(&metadata)))
                })
                .collect();
            files.sort();
            files
        }))
    }
}
