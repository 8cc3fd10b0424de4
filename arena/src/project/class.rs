//! Setting up a class folder, and its drop box for sources.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use super::{Project, ProjectError};
use crate::entries::{SETTINGS_FILE, SPARRING_FOLDER, is_class_file, shown};
use crate::linux::staged::Staged;
use crate::text::{quoted, shell_word};

/// Students can add to it, and only its owner can list it. Its files have names that can't be guessed.
const DROP_BOX: &str = "dropbox";

/// A class folder that is ready.
pub struct ClassFolder {
    /// From the root, as students will type it.
    pub path: PathBuf,
    /// The group that may use it, unless every account may.
    pub group: Option<String>,
    /// Whether an `arena.toml` was there, and was left as it was.
    pub kept_settings: bool,
    /// What keeps students out, each with its cure.
    pub obstacles: Vec<String>,
}

impl ClassFolder {
    /// Makes the folder, or mends the permissions of one that is there. Without a `group`, it is open to all accounts.
    pub fn set_up(folder: &Path, group: Option<&str>, settings: &str) -> Result<Self, ProjectError> {
        let gid = group
            .map(|name| {
                let gid = uzers::get_group_by_name(name).map(|group| group.gid()).or(name.parse().ok());
                gid.ok_or_else(|| {
                    ProjectError(format!("there is no group {}; the command id lists yours", quoted(name)))
                })
            })
            .transpose()?;
        // A class that was set up for a group stays that group's.
        let gid = gid.or(folder
            .metadata()
            .ok()
            .filter(|found| found.mode() & 0o3007 == 0o3000)
            .map(|found| found.gid()));
        let names =
            fs::read_dir(folder).into_iter().flatten().flatten().map(|found| shown(found.file_name()));
        let is_new = !folder.join(DROP_BOX).exists();
        if let Some(name) = names.filter(|name| is_new && !is_class_file(name)).min() {
            return Err(ProjectError(format!(
                "{} holds {name}, and would be opened to the whole class; name a new folder",
                shown(folder)
            )));
        }
        // The sticky bit lets nobody remove another's file.
        let (shared, blind) = if gid.is_some() { (0o3770, 0o3730) } else { (0o1777, 0o1733) };
        fs::create_dir_all(folder).map_err(|error| ProjectError::io("make", folder, &error))?;
        let path = folder.canonicalize().map_err(|error| ProjectError::io("find", folder, &error))?;
        let kept_settings = path.join(SETTINGS_FILE).symlink_metadata().is_ok();
        if !kept_settings {
            let staged = Staged::new(&path.join(SETTINGS_FILE), settings.as_bytes());
            staged
                .and_then(|staged| staged.with_mode(0o644)?.commit_new())
                .map_err(|error| ProjectError::io("write to", folder, &error))?;
        }
        // The folder itself is opened last, so that nobody else can make the other two.
        for (folder, mode) in
            [(path.join(DROP_BOX), blind), (path.join(SPARRING_FOLDER), shared), (path.clone(), shared)]
        {
            open_up(&folder, gid, mode)?;
        }
        let group =
            gid.map(|gid| uzers::get_group_by_gid(gid).map_or(gid.to_string(), |group| shown(group.name())));
        Ok(Self { group, obstacles: obstacles(&path, gid), path, kept_settings })
    }
}

fn open_up(folder: &Path, gid: Option<u32>, mode: u32) -> Result<(), ProjectError> {
    let failed = |error| ProjectError::io("set up", folder, &error);
    let found = fs::create_dir_all(folder).and_then(|()| folder.symlink_metadata()).map_err(failed)?;
    if !found.is_dir() || found.uid() != uzers::get_effective_uid() {
        return Err(ProjectError(format!(
            "{} isn't a folder of your own; move it away, or name a new folder",
            shown(folder)
        )));
    }
    std::os::unix::fs::chown(folder, None, gid).map_err(|_| {
        ProjectError(format!(
            "you can't give {} to that group, since you aren't in it; ask to be added, or leave out --group",
            shown(folder)
        ))
    })?;
    fs::set_permissions(folder, Permissions::from_mode(mode)).map_err(failed)
}

/// The folders above `path` that a student can't pass through.
pub fn obstacles(path: &Path, gid: Option<u32>) -> Vec<String> {
    let is_closed = |folder: &&Path| {
        folder
            .metadata()
            .is_ok_and(|found| found.mode() & if Some(found.gid()) == gid { 0o010 } else { 0o001 } == 0)
    };
    let cure = |folder: &Path| {
        let whom = if folder.metadata().is_ok_and(|found| Some(found.gid()) == gid) { 'g' } else { 'o' };
        format!(
            "students can't pass through {} to reach {}; let them with: chmod {whom}+x {}",
            shown(folder),
            shown(path),
            shell_word(folder)
        )
    };
    path.ancestors().skip(1).filter(is_closed).map(cure).collect()
}

impl Project {
    /// Puts its source in the class's drop box, as `NAME.HASH.SECRET.tar`. False if the class has none that
    /// is safe: anyone could have made a folder of that name, to read what is put there.
    pub fn hand_in_source(&self, class: &Path, name: &str, hash: &str) -> Result<bool, ProjectError> {
        let drop_box = class.join(DROP_BOX);
        let is_safe = |found: fs::Metadata| {
            found.is_dir()
                && found.mode() & 0o044 == 0
                && class.metadata().is_ok_and(|class| class.uid() == found.uid())
        };
        if !drop_box.symlink_metadata().is_ok_and(is_safe) {
            return Ok(false);
        }
        let name: String = name
            .char_indices()
            .take_while(|&(index, _)| index < 120)
            .map(|(_, character)| character)
            .collect();
        let mut files = self.sources()?;
        files.push(("entry.sha256".into(), format!("{hash}\n").into_bytes()));
        let path = drop_box.join(format!("{name}.{hash}.{:032x}.tar", rand::random::<u128>()));
        let staged = archive(&name, &files)
            .and_then(|bytes| Staged::new(&path, &bytes)?.with_mode(0o644)?.commit_new());
        staged.map(|()| true).map_err(|error| ProjectError::io("put the source in", &drop_box, &error))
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
