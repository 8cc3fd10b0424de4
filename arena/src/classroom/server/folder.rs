//! Makes a class folder the server's own, and knows what lies where in its `server/`.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use rustix::fs::{FlockOperation, flock};

use super::version::{Kind, Status, VersionFiles};
use crate::classroom::layout::{DROP_BOX, SERVER_FOLDER, is_class_file, name_of, paths_in};
use crate::classroom::submission::other_owner;
use crate::linux::staged;
use crate::runtimes::compiler::tool_folder_around;
use crate::runtimes::tools::io_message;
use crate::text::shown;

const STUDENTS: &str = "students";

/// A class folder that one server has to itself for as long as this lives.
pub(crate) struct ServerFolder {
    /// The whole path of the class folder.
    pub class: PathBuf,
    /// Whether other accounts could get into it before.
    pub was_shared: bool,
    _lock: File,
}

impl ServerFolder {
    /// Makes the folder if need be, and closes it to other accounts. `expected` are files that may lie in it although
    /// they are no part of a class. An error has the cause and the fix.
    pub fn open(folder: &Path, expected: &[&Path]) -> Result<Self, String> {
        let failed = |error| io_message("set up", folder, &error);
        let has_files = !paths_in(folder).is_empty();
        fs::create_dir_all(folder).map_err(failed)?;
        let class = folder.canonicalize().map_err(failed)?;
        Self::check_is_hidden_from_entries(&class)?;
        let found = class.metadata().map_err(failed)?;
        if let Some(owner) = other_owner(&found) {
            return Err(format!(
                "{} belongs to {owner}; name a new folder, or run this as {owner}",
                shown(folder)
            ));
        }
        if !class.join(SERVER_FOLDER).join(STUDENTS).exists() {
            check_contents(&class, expected)?;
        }
        fs::set_permissions(&class, Permissions::from_mode(0o700)).map_err(failed)?;
        if class.metadata().map_err(failed)?.permissions().mode() & 0o077 != 0 {
            return Err(format!(
                "{} can't be closed to other accounts; name a folder on a local disk",
                shown(folder)
            ));
        }
        fs::create_dir_all(class.join(SERVER_FOLDER).join(STUDENTS)).map_err(failed)?;
        let lock = File::create(class.join(SERVER_FOLDER).join("lock")).map_err(failed)?;
        flock(&lock, FlockOperation::NonBlockingLockExclusive)
            .map_err(|_| format!("another arena serves {} already; stop that one first", shown(folder)))?;
        let was_shared = has_files && found.permissions().mode() & 0o022 != 0;
        let opened = Self { class, was_shared, _lock: lock };
        opened.remove_leftovers();
        staged::sync_all_in(&opened.class).map_err(failed)?;
        Ok(opened)
    }

    /// `path` is whole, and has no links in it.
    pub fn check_is_hidden_from_entries(path: &Path) -> Result<(), String> {
        tool_folder_around(path).map_or(Ok(()), |tools| {
            let problem = format!("{} lies in {}, which students' code may read", shown(path), shown(tools));
            Err(format!("{problem}; name a place such as your home folder or /srv"))
        })
    }

    /// What a server that was killed may have left.
    fn remove_leftovers(&self) {
        let _ = fs::remove_dir_all(self.scratch());
        let folders = paths_in(&self.path(STUDENTS)).into_iter().chain([self.class.clone(), self.path("")]);
        for path in
            folders.flat_map(|folder| paths_in(&folder)).filter(|path| staged::is_leftover(&name_of(path)))
        {
            let _ = fs::remove_file(path);
        }
    }

    /// A file or a folder in `server/`.
    pub fn path(&self, name: &str) -> PathBuf {
        self.class.join(SERVER_FOLDER).join(name)
    }

    /// Where builds take place.
    pub fn scratch(&self) -> PathBuf {
        self.path("tmp")
    }

    pub fn student(&self, name_on_disk: &str) -> PathBuf {
        self.path(STUDENTS).join(name_on_disk)
    }

    pub fn has_uploads(&self) -> bool {
        !paths_in(&self.path(STUDENTS)).is_empty()
    }

    /// It is the most there could be if the disk doesn't say.
    pub fn free_bytes(&self) -> u64 {
        rustix::fs::statvfs(&self.class).map_or(u64::MAX, |disk| disk.f_bavail.saturating_mul(disk.f_frsize))
    }
}

/// A slip in the path mustn't close a folder that is used for something else.
fn check_contents(class: &Path, expected: &[&Path]) -> Result<(), String> {
    let expected: Vec<PathBuf> = expected.iter().filter_map(|path| path.canonicalize().ok()).collect();
    for path in paths_in(class).into_iter().filter(|path| !expected.contains(path)) {
        let name = name_of(&path);
        if let Some(owner) = path.symlink_metadata().ok().and_then(|found| other_owner(&found)) {
            let problem =
                format!("{} holds {name} from the account {owner}, who would be locked out", shown(class));
            return Err(format!("{problem}; name a new folder"));
        }
        if !is_class_file(&name) && ![DROP_BOX, SERVER_FOLDER].contains(&&*name) {
            return Err(format!(
                "{} holds {name}, and so is no class folder; name a new folder",
                shown(class)
            ));
        }
    }
    Ok(())
}

/// The names on disk of the students who have a receipt for work that isn't in the class folder yet.
pub(crate) fn unchecked_submissions(class: &Path) -> Vec<String> {
    let is_waiting = |folder: &PathBuf| {
        VersionFiles::read_all(folder)
            .iter()
            .flatten()
            .any(|version| version.is(Kind::Submission, Status::Waiting))
    };
    let server = class.join(SERVER_FOLDER);
    // In a shared folder, a student could have made one.
    let is_own = server.symlink_metadata().is_ok_and(|found| other_owner(&found).is_none());
    let folders = if is_own { paths_in(&server.join(STUDENTS)) } else { Vec::new() };
    folders.into_iter().filter(is_waiting).map(|folder| name_of(&folder)).collect()
}
