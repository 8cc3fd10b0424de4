//! A strategy's project: making one, building it, and handing it in.
//!
//! Building runs the project's own code unconfined, so only the user's own folders are ever built.

mod build;
mod class;
mod create;
pub mod doctor;
mod submit;
pub mod tools;

use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

pub use class::{ClassFolder, obstacles};
pub use create::{Blueprint, Language};
use serde::{Deserialize, Serialize};
pub use submit::{Receipt, Shelf, submitted_name};

use crate::entries::{account_name, holds_plugins, shown};
use crate::text::{decoded, plain, printable};

/// The file in which a project remembers its class.
pub const PROJECT_FILE: &str = "arena-project.toml";
/// The subfolder with a project's copy of the API.
const API_FOLDER: &str = "arena-api";
/// The most that a project's own files may hold.
const MAX_SOURCE_BYTES: u64 = 64 << 20;

/// The cause and the cure.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ProjectError(String);

impl ProjectError {
    fn io(doing: &str, path: &Path, error: &io::Error) -> Self {
        let cure = match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "free some space",
            io::ErrorKind::PermissionDenied => "check its permissions",
            _ => "check the path",
        };
        Self(format!("can't {doing} {} ({}); {cure}", shown(path), plain(error)))
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Memory {
    class: Option<PathBuf>,
}

/// A folder of the user's own that builds a plugin.
pub struct Project {
    /// As the user named it.
    pub folder: PathBuf,
    /// Its name as an entry: the folder's own.
    pub name: String,
    /// The class folder that it remembers.
    pub class: Option<PathBuf>,
}

impl Project {
    /// `None` if this is no project. A folder that anyone can write to never is, whatever lies in it.
    pub fn open(folder: &Path) -> Result<Option<Self>, ProjectError> {
        let Some(owner) = fs::metadata(folder)
            .ok()
            .filter(|found| found.is_dir() && found.mode() & 0o1002 == 0)
            .map(|found| found.uid())
        else {
            return Ok(None);
        };
        let text_of = |name: &str| {
            let is_owners = fs::symlink_metadata(folder.join(name))
                .is_ok_and(|found| found.is_file() && found.uid() == owner && found.len() < 1 << 20);
            is_owners.then(|| fs::read(folder.join(name)).ok())?.map(|bytes| decoded(&bytes))
        };
        let is_plugin_crate =
            |manifest: String| manifest.contains("[package]") && manifest.contains("plugin-api");
        let memory = match text_of(PROJECT_FILE) {
            Some(text) => text,
            None if text_of("Cargo.toml").is_some_and(is_plugin_crate) && !holds_plugins(folder) => {
                String::new()
            }
            None => return Ok(None),
        };
        if owner != uzers::get_effective_uid() {
            return Err(ProjectError(format!(
                "{} is {}'s project, and building it would run their code as you; use their .so, or a copy that you have read",
                shown(folder),
                account_name(owner)
            )));
        }
        let memory: Memory = toml::from_str(&memory).map_err(|error| {
            let (file, problem) = (shown(folder.join(PROJECT_FILE)), printable(error.message(), 100));
            ProjectError(format!("{file}: {problem}; write it as class = \"/the/class/folder\""))
        })?;
        let whole = folder.canonicalize().map_err(|error| ProjectError::io("find", folder, &error))?;
        let name = shown(whole.file_name().unwrap_or_default());
        Ok(Some(Self {
            folder: folder.to_owned(),
            name,
            class: memory.class.map(|class| folder.join(class)),
        }))
    }

    /// The project that holds the current folder.
    pub fn here() -> Result<Option<Self>, ProjectError> {
        [".", "..", "../.."].iter().find_map(|folder| Self::open(Path::new(folder)).transpose()).transpose()
    }

    /// The author's own files, by their paths in the project: no dotfiles, no API and nothing built.
    pub fn sources(&self) -> Result<Vec<(PathBuf, Vec<u8>)>, ProjectError> {
        let is_own = |found: &walkdir::DirEntry| {
            let name = found.file_name().to_string_lossy();
            let is_made =
                name.ends_with(".so") || (found.depth() == 1 && ["target", API_FOLDER].contains(&&*name));
            found.depth() == 0 || !(name.starts_with('.') || is_made)
        };
        let (mut files, mut total) = (Vec::new(), 0);
        let walk = walkdir::WalkDir::new(&self.folder).sort_by_file_name().into_iter().filter_entry(is_own);
        for path in
            walk.flatten().filter(|found| found.file_type().is_file()).map(walkdir::DirEntry::into_path)
        {
            let unreadable = |error| ProjectError::io("read", &path, &error);
            total += path.metadata().map_err(unreadable)?.len() + 1024;
            if total > MAX_SOURCE_BYTES {
                let limit = MAX_SOURCE_BYTES >> 20;
                return Err(ProjectError(format!(
                    "{} holds over {limit} MiB; move what the strategy doesn't need elsewhere",
                    self.name
                )));
            }
            files.push((
                path.strip_prefix(&self.folder).unwrap_or(&path).to_owned(),
                fs::read(&path).map_err(unreadable)?,
            ));
        }
        Ok(files)
    }
}
