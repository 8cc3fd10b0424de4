//! An existing project: recognising its folder, reading its sources, and building it.
//! It reads the disk, and has a runtime run the compiler.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use super::error::{BuildError, ProjectError};
use crate::classroom::layout::{holds_plugins, name_of};
use crate::classroom::pool::Pool;
use crate::classroom::submission::{have_same_owner, other_owner};
use crate::entries::Entry;
use crate::runtimes::{self, BuildJob, Built, tools};
use crate::text::{decoded, printable, shown};

/// The file in which a project remembers its class.
pub const PROJECT_FILE: &str = "arena-project.toml";
const MAX_SOURCE_BYTES: u64 = 64 << 20;

/// The contents of [`PROJECT_FILE`].
#[derive(Serialize, Deserialize)]
pub(super) struct ProjectSettings {
    pub class: Option<PathBuf>,
    /// The file of a teacher's own rules.
    pub game: Option<PathBuf>,
}

/// A folder of the user's own that builds a plugin.
pub struct Project {
    /// The path as the user gave it.
    pub folder: PathBuf,
    /// The folder's name, which is also the entry's.
    pub name: String,
    /// The class folder that it remembers.
    pub class: Option<PathBuf>,
}

impl Project {
    /// `None` if the folder isn't a project. One that is sticky, or that anyone can write to, never is.
    pub fn open(folder: &Path) -> Result<Option<Self>, ProjectError> {
        let metadata = fs::metadata(folder).ok().filter(|found| found.is_dir() && found.mode() & 0o1002 == 0);
        let Some(metadata) = metadata else { return Ok(None) };
        let read = |name: &str| {
            let found = fs::symlink_metadata(folder.join(name)).ok()?;
            let is_usable = found.is_file() && have_same_owner(&found, &metadata) && found.len() < 1 << 20;
            is_usable.then(|| fs::read(folder.join(name)).ok())?.map(|bytes| decoded(&bytes))
        };
        let settings = read(PROJECT_FILE);
        let is_recognised = || runtimes::ALL.iter().any(|runtime| (runtime.is_project)(&read));
        if settings.is_none() && (!is_recognised() || holds_plugins(folder)) {
            return Ok(None);
        }
        if let Some(owner) = other_owner(&metadata) {
            return Err(ProjectError(format!(
                "{} is {owner}'s project, and building it would run their code as you; use their {}, or a copy that you have read",
                shown(folder),
                runtimes::extensions()
            )));
        }
        let settings: ProjectSettings = toml::from_str(&settings.unwrap_or_default()).map_err(|error| {
            let file = shown(folder.join(PROJECT_FILE));
            let problem = printable(error.message(), 100);
            ProjectError(format!("{file}: {problem}; write it as class = \"/the/class/folder\""))
        })?;
        let name = name_of(&folder.canonicalize().map_err(|error| ProjectError::io("find", folder, &error))?);
        Ok(Some(Self {
            folder: folder.to_owned(),
            name,
            class: settings.class.map(|class| folder.join(class)),
        }))
    }

    /// The file of a teacher's own rules, if it was made for one that its class doesn't name.
    pub(crate) fn rules(&self) -> Option<PathBuf> {
        let file = self.folder.join(PROJECT_FILE);
        file.symlink_metadata()
            .ok()
            .filter(|found| found.is_file() && found.len() < 1 << 20 && other_owner(found).is_none())?;
        Some(self.folder.join(toml::from_str::<ProjectSettings>(&decoded(&fs::read(file).ok()?)).ok()?.game?))
    }

    /// The project that is the current folder, or one or two levels above it.
    pub fn here() -> Result<Option<Self>, ProjectError> {
        [".", "..", "../.."].iter().find_map(|folder| Self::open(Path::new(folder)).transpose()).transpose()
    }

    /// The author's own files, by their paths in the project: no dotfiles, no copy of the API and nothing built.
    pub fn sources(&self) -> Result<Vec<(PathBuf, Vec<u8>)>, ProjectError> {
        let mut files = self.files_to_build()?;
        files.retain(|(path, _)| !path.starts_with(runtimes::of_project(&self.folder).api_folder));
        Ok(files)
    }

    /// The author's own files and the copy of the API, which are all that it takes to build the project elsewhere.
    pub(super) fn files_to_build(&self) -> Result<Vec<(PathBuf, Vec<u8>)>, ProjectError> {
        let runtime = runtimes::of_project(&self.folder);
        let relative =
            |found: &DirEntry| found.path().strip_prefix(&self.folder).unwrap_or(found.path()).to_owned();
        let is_own = |found: &DirEntry| {
            let is_hidden = found.file_name().as_encoded_bytes().starts_with(b".");
            found.depth() == 0 || !(is_hidden || (runtime.is_generated)(&relative(found)))
        };
        let mut files = Vec::new();
        let mut total = 0;
        let walk = WalkDir::new(&self.folder).sort_by_file_name().into_iter().filter_entry(is_own);
        for found in walk.flatten().filter(|found| found.file_type().is_file()) {
            let unreadable = |error| ProjectError::io("read", found.path(), &error);
            // Each file counts for a KiB more than its size, which also limits the number of files.
            total += found.path().metadata().map_err(unreadable)?.len() + 1024;
            if total > MAX_SOURCE_BYTES {
                let problem = format!("{} holds over {} MiB", self.name, MAX_SOURCE_BYTES >> 20);
                return Err(ProjectError(format!(
                    "{problem}; move what the strategy doesn't need elsewhere"
                )));
            }
            files.push((relative(&found), fs::read(found.path()).map_err(unreadable)?));
        }
        Ok(files)
    }

    /// Builds it and reads the plugin, without adding it to the pool. The compiler's messages go to standard error.
    pub(crate) fn build_entry(&self, pool: &mut Pool, debug: bool) -> Result<Entry, BuildError> {
        let built = self.compile(debug).map_err(BuildError::Failed)?;
        pool.read_built(&built.plugin, &self.folder, &self.name).map_err(BuildError::Refused)
    }

    fn compile(&self, debug: bool) -> Result<Built, ProjectError> {
        let cache = &tools::build_cache().map_err(ProjectError)?;
        fs::create_dir_all(cache).map_err(|error| ProjectError::io("build in", cache, &error))?;
        let job =
            BuildJob { folder: &self.folder, name: &self.name, sources: &self.sources()?, cache, debug };
        (runtimes::of_project(&self.folder).build)(&job).map_err(ProjectError)
    }
}
