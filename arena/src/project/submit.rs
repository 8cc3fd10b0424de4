//! Copies the user's plugin into a class folder, and takes it out again. It never changes anybody else's file.

use std::fs::{self, Permissions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::drop_box::{hand_in_copy, shortened};
use super::error::ProjectError;
use crate::classroom::layout::{SPARRING_FOLDER, name_of, paths_in};
use crate::classroom::login::Login;
use crate::classroom::pool::Pool;
use crate::classroom::submission::closed::CLOSED_MODE;
use crate::classroom::submission::{arrival, other_owner, user_login};
use crate::entries::{Entry, PluginFile};
use crate::linux::staged::Staged;
use crate::runtimes::{self, Runtime};
use crate::text::shown;

pub struct Receipt {
    pub path: PathBuf,
    /// The time that a deadline goes by.
    pub arrived: SystemTime,
    /// Whether it took the place of the author's earlier file.
    pub replaced: bool,
}

/// The file name, without its extension, under which an author's strategy is submitted.
pub fn submitted_name(author: &str, name: &str) -> String {
    let author = hyphenated(&author.to_lowercase());
    let prefix = if author.is_empty() { "anonymous-".to_owned() } else { format!("{author}-") };
    let name = hyphenated(name);
    if name.to_lowercase().starts_with(&prefix) { name } else { prefix + &name }
}

fn hyphenated(text: &str) -> String {
    let words = text.split(|character: char| !character.is_alphanumeric() && character != '_');
    shortened(&words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-"), 100)
}

/// Where submissions go: the class folder itself, or its `sparring/` if they are for practice only.
#[derive(Clone, Copy)]
pub struct SubmissionFolder<'a> {
    pub class: &'a Path,
    pub sparring: bool,
}

impl SubmissionFolder<'_> {
    pub fn folder(&self) -> PathBuf {
        if self.sparring { self.class.join(SPARRING_FOLDER) } else { self.class.to_owned() }
    }

    /// What the user's files are named by. It is their login, since a declared author may be a classmate's. The
    /// folder's owner hands in other people's work, and that goes by its `author`.
    pub(crate) fn filed_under(&self, author: &str) -> String {
        let is_student = fs::metadata(self.class).is_ok_and(|class| other_owner(&class).is_some());
        if is_student { Login::new(&user_login()).to_string() } else { author.to_owned() }
    }

    fn path_for(&self, runtime: &Runtime, prefix: &str, name: &str) -> PathBuf {
        self.folder().join(format!("{}.{}", submitted_name(prefix, name), runtime.extension))
    }

    /// Puts `file` here, whole and readable by all. It replaces only what [`Self::find`] finds.
    pub fn submit(&self, file: &PluginFile, author: &str, name: &str) -> Result<Receipt, ProjectError> {
        self.put(&bytes_to_hand_in(file)?, author, name, false)
    }

    /// The same for what [`bytes_to_hand_in`] gives. If it `is_closed`, only the user and the teacher can read it.
    pub(crate) fn put(
        &self,
        bytes: &[u8],
        author: &str,
        name: &str,
        is_closed: bool,
    ) -> Result<Receipt, ProjectError> {
        let folder = self.folder();
        let path = self.path_for(runtimes::of_bytes(bytes), &self.filed_under(author), name);
        let failed = |error: io::Error| match error.kind() {
            ErrorKind::PermissionDenied => ProjectError(format!(
                "you may not write to {}; ask your teacher to let you in",
                shown(&folder)
            )),
            ErrorKind::AlreadyExists => {
                ProjectError(format!("{} has just appeared; submit again", shown(&path)))
            }
            _ => ProjectError::io("write to", &folder, &error),
        };
        if self.sparring && fs::create_dir(&folder).is_ok() {
            let like_the_class = Permissions::from_mode(fs::metadata(self.class).map_err(failed)?.mode());
            fs::set_permissions(&folder, like_the_class).map_err(failed)?;
        }
        // A classmate's link in its place could lead into the user's own files.
        if self.sparring && !fs::symlink_metadata(&folder).map_err(failed)?.is_dir() {
            return Err(ProjectError(format!(
                "{} is no folder; ask your teacher to fix that",
                shown(&folder)
            )));
        }
        let replaced = fs::symlink_metadata(&path).is_ok();
        if let Some(holder) = self.other_holder(&path, author) {
            let problem = format!("{} belongs to {holder}, and was left as it is", shown(&path));
            return Err(ProjectError(format!("{problem}; choose another name with --name")));
        }
        let staged =
            Staged::with_mode_from_the_start(&path, bytes, if is_closed { CLOSED_MODE } else { 0o644 });
        let staged = staged.map_err(failed)?;
        if is_closed {
            hand_in_copy(&staged, bytes, self.class, &name_of(&path))?;
        }
        if replaced { staged.commit() } else { staged.commit_new() }.map_err(failed)?;
        let arrived = arrival(&path).map_err(failed)?;
        let earlier = self.find(Some(author), name);
        let under_other_names = earlier.iter().filter_map(Entry::file).filter(|earlier| earlier.path != path);
        let removed = under_other_names.map(remove).collect::<Result<Vec<_>, _>>()?;
        Ok(Receipt { arrived, path, replaced: replaced || !removed.is_empty() })
    }

    /// The user's own files that were submitted under `name`. Without an `author`, those of any author count.
    pub fn find(&self, author: Option<&str>, name: &str) -> Vec<Entry> {
        let mut pool = Pool::default();
        let is_own =
            |path: &PathBuf| fs::symlink_metadata(path).is_ok_and(|found| other_owner(&found).is_none());
        let entries = paths_in(&self.folder()).into_iter().filter(is_own).filter_map(|path| {
            let entry = pool.look_up(path.as_os_str(), &[]).ok()?;
            let author = author.unwrap_or(&entry.author);
            // Release 1.0 named every file by its declared author.
            let prefixes = [self.filed_under(author), entry.author.clone()];
            let runtime = entry.runtime()?;
            let has_name = prefixes.iter().any(|prefix| self.path_for(runtime, prefix, name) == path);
            (has_name && self.is_by(&entry, author)).then_some(entry)
        });
        entries.collect()
    }

    /// Removes what [`Self::find`] finds, and returns the paths.
    pub fn withdraw(&self, author: Option<&str>, name: &str) -> Result<Vec<PathBuf>, ProjectError> {
        self.find(author, name).iter().filter_map(Entry::file).map(remove).collect()
    }

    /// For a file of the user's own account.
    fn is_by(&self, entry: &Entry, author: &str) -> bool {
        self.filed_under(&entry.author).to_lowercase() == self.filed_under(author).to_lowercase()
    }

    /// Whose the file at `path` is, unless it is missing or may be replaced.
    fn other_holder(&self, path: &Path, author: &str) -> Option<String> {
        if let Some(owner) = other_owner(&fs::symlink_metadata(path).ok()?) {
            return Some(format!("another account ({owner})"));
        }
        let theirs = Pool::default().look_up(path.as_os_str(), &[]).ok()?;
        (!self.is_by(&theirs, author)).then(|| format!("another author ({})", theirs.author))
    }
}

pub(crate) fn bytes_to_hand_in(file: &PluginFile) -> Result<Vec<u8>, ProjectError> {
    file.bytes().map(runtimes::java::to_hand_in).map_err(|error| ProjectError::io("read", &file.path, &error))
}

fn remove(PluginFile { path, .. }: &PluginFile) -> Result<PathBuf, ProjectError> {
    fs::remove_file(path).map(|()| path.clone()).map_err(|error| ProjectError::io("remove", path, &error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_submitted_name_has_the_author_once_and_is_no_path() {
        assert_eq!(submitted_name("Zoë O'Neil", "patient"), "zoë-o-neil-patient");
        assert_eq!(submitted_name("s07", "s07-patient"), "s07-patient");
        assert_eq!(submitted_name("../..", "/etc/x"), "anonymous-etc-x");
        assert!(submitted_name(&"é".repeat(200), &"é".repeat(200)).len() < 250);
    }
}
