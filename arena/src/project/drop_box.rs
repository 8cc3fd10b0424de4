//! Writes an entry's sources as a tar file, and the copy of a closed entry, to the class folder's drop box, where only the teacher can find them.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::error::ProjectError;
use super::folder::Project;
use crate::classroom::layout::DROP_BOX;
use crate::classroom::submission::{closed, have_same_owner, is_roots, other_owner};
use crate::linux::staged::Staged;
use crate::text::shown;

/// `None` if the class has no drop box that is safe: anyone could have made a folder of that name, to read what is put there.
fn safe_drop_box(class: &Path) -> Option<PathBuf> {
    let drop_box = class.join(DROP_BOX);
    let found = drop_box.symlink_metadata().ok()?;
    let is_teachers = class.metadata().is_ok_and(|class| have_same_owner(&class, &found));
    (found.is_dir() && found.mode() & 0o044 == 0 && is_teachers).then_some(drop_box)
}

impl Project {
    /// Writes `NAME.HASH.SECRET.tar`. False if the class has no drop box that is safe.
    pub fn hand_in_source(&self, class: &Path, name: &str, hash: &str) -> Result<bool, ProjectError> {
        hand_in(|| self.files_to_build(), class, name, hash)
    }
}

/// The same for a source file that is in no project.
pub(crate) fn hand_in_source_file(
    path: &Path,
    class: &Path,
    name: &str,
    hash: &str,
) -> Result<bool, ProjectError> {
    let read = || fs::read(path).map_err(|error| ProjectError::io("read", path, &error));
    hand_in(|| Ok(vec![(path.file_name().unwrap_or_default().into(), read()?)]), class, name, hash)
}

fn hand_in(
    files: impl FnOnce() -> Result<Vec<(PathBuf, Vec<u8>)>, ProjectError>,
    class: &Path,
    name: &str,
    hash: &str,
) -> Result<bool, ProjectError> {
    let Some(drop_box) = safe_drop_box(class) else { return Ok(false) };
    let name = shortened(name, 120);
    let mut files = files()?;
    files.push(("entry.sha256".into(), format!("{hash}\n").into_bytes()));
    let path = drop_box.join(format!("{name}.{hash}.{:032x}.tar", rand::random::<u128>()));
    let written =
        archive(&name, &files).and_then(|bytes| Staged::new(&path, &bytes)?.with_mode(0o644)?.commit_new());
    written.map(|()| true).map_err(|error| ProjectError::io("put the source in", &drop_box, &error))
}

/// Gives the teacher a copy of a closed entry, which is about to be put in the class folder as `staged`.
pub(super) fn hand_in_copy(
    staged: &Staged,
    bytes: &[u8],
    class: &Path,
    name: &str,
) -> Result<(), ProjectError> {
    let Some(drop_box) = safe_drop_box(class) else {
        // The folder's owner can read their own files, and root can read all.
        let can_read = class.metadata().is_ok_and(|class| other_owner(&class).is_none() || is_roots(&class));
        let problem = format!(
            "your entry is closed, but {} has no drop box through which your teacher could read it",
            shown(class)
        );
        let fix = "ask them to run arena init on it, or to set entries = \"open\"";
        return if can_read { Ok(()) } else { Err(ProjectError(format!("{problem}; {fix}"))) };
    };
    let write = || {
        let path = drop_box.join(closed::name_for_copy(&shortened(name, 120), &staged.metadata()?));
        Staged::new(&path, bytes)?.with_mode(0o644)?.commit_new()
    };
    write().map_err(|error| ProjectError::io("write to", &drop_box, &error))
}

/// The characters that start within the first `bytes` bytes. A file's name can have only 255 bytes.
pub(super) fn shortened(text: &str, bytes: usize) -> String {
    text.char_indices().take_while(|&(index, _)| index < bytes).map(|(_, character)| character).collect()
}

fn archive(folder: &str, files: &[(PathBuf, Vec<u8>)]) -> io::Result<Vec<u8>> {
    let mut archive = tar::Builder::new(Vec::new());
    for (path, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        header.set_mode(0o644);
        header.set_mtime(jiff::Timestamp::now().as_second().max(0) as u64);
        archive.append_data(&mut header, Path::new(folder).join(path), &bytes[..])?;
    }
    archive.into_inner()
}
