//! Sets up a class folder that students can hand in to. It makes folders, and sets their group and permissions.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use super::error::ProjectError;
use crate::classroom::layout::{DROP_BOX, SETTINGS_FILE, SPARRING_FOLDER, is_class_file, name_of, paths_in};
use crate::classroom::submission::other_owner;
use crate::linux::accounts::{group_id, group_name};
use crate::linux::file_system::{self, Unusual};
use crate::linux::staged::Staged;
use crate::text::{quoted, shell_word, shown};

/// A class folder that has been set up.
pub struct ClassFolder {
    /// The absolute path, as students will type it.
    pub path: PathBuf,
    /// The group that may use it, unless every account may.
    pub group: Option<String>,
    /// Whether an `arena.toml` was there, and was left as it was.
    pub kept_settings: bool,
    /// What keeps students out, each with how to fix it.
    pub obstacles: Vec<String>,
}

impl ClassFolder {
    /// Makes the folder, or fixes the permissions of one that is there. Without a `group`, it is open to all accounts.
    pub fn set_up(folder: &Path, group: Option<&str>, settings: &str) -> Result<Self, ProjectError> {
        // A class that was set up for a group stays that group's.
        let set_up_for_group = folder.metadata().ok().filter(|found| found.mode() & 0o3007 == 0o3000);
        let unknown =
            |name| ProjectError(format!("there is no group {}; the command id lists yours", quoted(name)));
        let given = group.map(|name| group_id(name).ok_or_else(|| unknown(name))).transpose()?;
        let gid = given.or(set_up_for_group.map(|found| found.gid()));
        let stray =
            paths_in(folder).iter().map(|path| name_of(path)).filter(|name| !is_class_file(name)).min();
        if let Some(name) = stray.filter(|_| !folder.join(DROP_BOX).exists()) {
            let problem = format!("{} holds {name}, and would be opened to the whole class", shown(folder));
            return Err(ProjectError(format!("{problem}; name a new folder")));
        }
        fs::create_dir_all(folder).map_err(|error| ProjectError::io("make", folder, &error))?;
        let path = folder.canonicalize().map_err(|error| ProjectError::io("find", folder, &error))?;
        let kept_settings = path.join(SETTINGS_FILE).symlink_metadata().is_ok();
        if !kept_settings {
            Staged::new(&path.join(SETTINGS_FILE), settings.as_bytes())
                .and_then(|staged| staged.with_mode(0o644)?.commit_new())
                .map_err(|error| ProjectError::io("write to", folder, &error))?;
        }
        // With the sticky bit, nobody can remove another's file.
        let (shared, unlistable) = if gid.is_some() { (0o3770, 0o3730) } else { (0o1777, 0o1733) };
        share(&path.join(DROP_BOX), gid, unlistable)?;
        share(&path.join(SPARRING_FOLDER), gid, shared)?;
        // The class folder is shared last, so that nobody else can make the other two.
        share(&path, gid, shared)?;
        let mut obstacles = obstacles(&path, gid);
        obstacles.extend(file_system_gap(&path).map(|(gap, fix)| format!("{gap}; {fix}")));
        Ok(Self { group: gid.map(group_name), obstacles, path, kept_settings })
    }
}

fn share(folder: &Path, gid: Option<u32>, mode: u32) -> Result<(), ProjectError> {
    let name = shown(folder);
    let failed = |error| ProjectError::io("set up", folder, &error);
    let found = fs::create_dir_all(folder).and_then(|()| folder.symlink_metadata()).map_err(failed)?;
    if !found.is_dir() || other_owner(&found).is_some() {
        return Err(ProjectError(format!(
            "{name} isn't a folder of your own; move it away, or name a new folder"
        )));
    }
    std::os::unix::fs::chown(folder, None, gid).map_err(|_| {
        let fix = "ask to be added, or leave out --group";
        ProjectError(format!("you can't give {name} to that group, since you aren't in it; {fix}"))
    })?;
    fs::set_permissions(folder, Permissions::from_mode(mode)).map_err(failed)
}

/// What a class folder can't promise on its file system, and what to do about it.
pub(super) fn file_system_gap(folder: &Path) -> Option<(String, String)> {
    let gap = match file_system::unusual(folder)? {
        Unusual::Afs => {
            "AFS, which goes by its own access lists and not by modes: students may be able to replace each \
             other's files and read the drop box, and touch can set the time that a deadline goes by"
                .to_owned()
        }
        Unusual::WithoutOwners(name) => format!(
            "{name}, where a file's owner, mode and time may not be its own: students may be able to replace each \
             other's files, and neither who handed a file in nor when is sure"
        ),
    };
    let fix = "use a folder on a local disk or on NFS, or take the work from your course platform with arena collect";
    Some((format!("{} is on {gap}", shown(folder)), fix.to_owned()))
}

/// A message for each folder above `path` that a student can't pass through.
pub fn obstacles(path: &Path, gid: Option<u32>) -> Vec<String> {
    let obstacle = |folder: &Path| {
        let found = folder.metadata().ok()?;
        let (whom, may_enter) = if Some(found.gid()) == gid { ('g', 0o010) } else { ('o', 0o001) };
        let problem = format!("students can't pass through {} to reach {}", shown(folder), shown(path));
        let fix = format!("let them with: chmod {whom}+x {}", shell_word(folder));
        (found.mode() & may_enter == 0).then(|| format!("{problem}; {fix}"))
    };
    path.ancestors().skip(1).filter_map(obstacle).collect()
}
