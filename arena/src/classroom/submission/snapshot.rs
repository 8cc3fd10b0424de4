//! Tells whether a class folder has changed by listing it again, since NFS sends no change events.

use std::fs::{self, DirEntry};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::accounts::open_without_blocking;
use super::shared_folder::ctime;
use crate::classroom::layout::SPARRING_FOLDER;

/// More files than a run reads.
const MAX_FILES: usize = 10_000;

/// A file's path, inode, size and ctime.
type FileState = (PathBuf, u64, u64, SystemTime);

/// The files of a folder and its `sparring/` at one moment. A folder that can't be read differs from an empty one.
#[derive(PartialEq)]
pub struct FolderSnapshot(Option<Vec<FileState>>);

impl FolderSnapshot {
    pub fn at(folder: &Path) -> Self {
        let Ok(own) = fs::read_dir(folder) else { return Self(None) };
        let sparring = fs::read_dir(folder.join(SPARRING_FOLDER)).into_iter().flatten();
        let mut files: Vec<_> = own.chain(sparring).flatten().take(MAX_FILES).filter_map(state_of).collect();
        files.sort();
        Self(Some(files))
    }
}

fn state_of(found: DirEntry) -> Option<FileState> {
    let path = found.path();
    // NFS answers `stat` from its cache for up to a minute, but asks the server on `open`.
    let current = if found.file_type().ok()?.is_file() {
        open_without_blocking(&path, false).and_then(|file| file.metadata())
    } else {
        fs::metadata(&path)
    };
    let metadata = current.or_else(|_| found.metadata()).ok()?;
    Some((path, metadata.ino(), metadata.len(), ctime(&metadata)))
}
