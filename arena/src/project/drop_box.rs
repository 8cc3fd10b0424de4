//! Writes a project's sources, as a tar file, to the class folder's drop box, where only the teacher can find them.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::error::ProjectError;
use super::folder::Project;
use super::submit::shortened;
use crate::classroom::layout::DROP_BOX;
use crate::classroom::submission::have_same_owner;
use crate::linux::staged::Staged;

impl Project {
    /// Writes `NAME.HASH.SECRET.tar`. False if the class has no drop box that is safe: anyone could have
    /// made a folder of that name, to read what is put there.
    pub fn hand_in_source(&self, class: &Path, name: &str, hash: &str) -> Result<bool, ProjectError> {
        let drop_box = class.join(DROP_BOX);
        let is_safe = |found: fs::Metadata| {
            let is_teachers = class.metadata().is_ok_and(|class| have_same_owner(&class, &found));
            found.is_dir() && found.mode() & 0o044 == 0 && is_teachers
        };
        if !drop_box.symlink_metadata().is_ok_and(is_safe) {
            return Ok(false);
        }
        let name = shortened(name, 120);
        let mut files = self.files_to_build()?;
        files.push(("entry.sha256".into(), format!("{hash}\n").into_bytes()));
        let path = drop_box.join(format!("{name}.{hash}.{:032x}.tar", rand::random::<u128>()));
        let written = archive(&name, &files)
            .and_then(|bytes| Staged::new(&path, &bytes)?.with_mode(0o644)?.commit_new());
        written.map(|()| true).map_err(|error| ProjectError::io("put the source in", &drop_box, &error))
    }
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
