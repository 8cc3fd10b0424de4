//! Putting a plugin in the class folder, and taking it back.

use std::fs::{self, Permissions};
use std::io::ErrorKind;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::ProjectError;
use crate::entries::{Entry, PluginFile, Pool, SPARRING_FOLDER, account_name, ctime, shown};
use crate::linux::staged::Staged;

/// The proof of a submission.
pub struct Receipt {
    /// Where the file is now.
    pub path: PathBuf,
    /// Its ctime, which is what a deadline goes by.
    pub arrived: SystemTime,
    /// Whether it took the place of the author's earlier file.
    pub replaced: bool,
}

/// The name, without `.so`, under which an author's strategy is submitted.
pub fn submitted_name(author: &str, name: &str) -> String {
    let words = |text: &str, is_kept: fn(char) -> bool| {
        let words: Vec<&str> =
            text.split(|character| !is_kept(character)).filter(|word| !word.is_empty()).collect();
        let joined = words.join("-");
        joined
            .char_indices()
            .take_while(|&(index, _)| index < 100)
            .map(|(_, character)| character)
            .collect::<String>()
    };
    let author = words(&author.to_lowercase(), |character| character.is_alphanumeric() || character == '_');
    let author = if author.is_empty() { "anonymous".to_owned() } else { author };
    let name = words(name, |character| character.is_alphanumeric() || character == '_');
    if name.to_lowercase().starts_with(&format!("{author}-")) { name } else { format!("{author}-{name}") }
}

/// The part of a class folder that takes submissions: the folder itself, or its `sparring/`.
#[derive(Clone, Copy)]
pub struct Shelf<'a> {
    /// The class folder.
    pub class: &'a Path,
    /// Whether it is for practice only.
    pub sparring: bool,
}

impl Shelf<'_> {
    /// Where its files lie.
    pub fn folder(&self) -> PathBuf {
        if self.sparring { self.class.join(SPARRING_FOLDER) } else { self.class.to_owned() }
    }

    fn place(&self, author: &str, name: &str) -> PathBuf {
        self.folder().join(format!("{}.so", submitted_name(author, name)))
    }

    /// Puts `file` here, whole and readable by all. It replaces only the same author's own.
    pub fn submit(&self, file: &PluginFile, author: &str, name: &str) -> Result<Receipt, ProjectError> {
        let (folder, path) = (self.folder(), self.place(author, name));
        let failed = |error: std::io::Error| match error.kind() {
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
                "{} is no folder; ask your teacher to mend that",
                shown(&folder)
            )));
        }
        let replaced = fs::symlink_metadata(&path).is_ok();
        if let Some(holder) = other_holder(&path, author) {
            let path = shown(&path);
            return Err(ProjectError(format!(
                "{path} belongs to {holder}, and was left as it is; choose another name with --name"
            )));
        }
        let staged =
            file.bytes().and_then(|bytes| Staged::new(&path, &bytes)?.with_mode(0o644)).map_err(failed)?;
        if replaced { staged.commit() } else { staged.commit_new() }.map_err(failed)?;
        Ok(Receipt { arrived: ctime(&fs::metadata(&path).map_err(failed)?), path, replaced })
    }

    /// The user's own files that were submitted under `name`: by `author`, or else by any.
    pub fn find(&self, author: Option<&str>, name: &str) -> Vec<Entry> {
        let mut pool = Pool::default();
        let paths = fs::read_dir(self.folder()).into_iter().flatten().flatten().map(|found| found.path());
        let own = paths.filter(|path| {
            fs::symlink_metadata(path).is_ok_and(|found| found.uid() == uzers::get_effective_uid())
        });
        let entries = own.filter_map(|path| {
            let entry = pool.find_plugin(path.as_os_str(), &[])?.ok()?;
            let author = author.unwrap_or(&entry.author);
            (self.place(author, name) == path && other_holder(&path, author).is_none()).then_some(entry)
        });
        entries.collect()
    }

    /// Removes what [`Shelf::find`] finds, and returns the paths.
    pub fn withdraw(&self, author: Option<&str>, name: &str) -> Result<Vec<PathBuf>, ProjectError> {
        let paths: Vec<_> =
            self.find(author, name).iter().filter_map(Entry::file).map(|file| file.path.clone()).collect();
        paths.iter().try_for_each(|path| {
            fs::remove_file(path).map_err(|error| ProjectError::io("remove", path, &error))
        })?;
        Ok(paths)
    }
}

/// Whose the file at `path` is, unless it is missing or is this user's and this author's.
fn other_holder(path: &Path, author: &str) -> Option<String> {
    let owner = fs::symlink_metadata(path).ok()?.uid();
    if owner != uzers::get_effective_uid() {
        return Some(format!("another account ({})", account_name(owner)));
    }
    let theirs = Pool::default().find_plugin(path.as_os_str(), &[])?.ok()?.author;
    (theirs.to_lowercase() != author.to_lowercase()).then(|| format!("another author ({theirs})"))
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
