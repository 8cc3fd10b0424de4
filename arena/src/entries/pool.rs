//! All that the command line points to, before any setting picks among it.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;
use std::{fs, io};

use super::intake::{Intake, ctime};
use super::names::{self, BUILTIN_PREFIX, RENAME, shown};
use super::{Entry, LeftOut, LeftOutKind, Recorded, Source};
use crate::games::{self, Info};
use crate::linux::staged::folder_of;
use crate::text::{listed, nearest, plain, quoted};

/// The subfolder of entries to practise against.
pub const SPARRING_FOLDER: &str = "sparring";
/// The file of a class's defaults.
pub const SETTINGS_FILE: &str = "arena.toml";

/// Past this many, refused files are counted and not listed.
const MAX_REFUSALS: usize = 2000;

/// Something on the command line can't be found.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct PoolError(String);

/// The entries that could play, and the files that can't.
#[derive(Default)]
pub struct Pool {
    pub(super) entries: Vec<Entry>,
    pub(super) left_out: Vec<LeftOut>,
    pub(super) intake: Intake,
    /// By name, where the entries are those of an earlier run.
    pub(super) recorded: HashMap<String, Recorded>,
}

impl Pool {
    /// Adds the files of a folder, and those of its `sparring/` if asked.
    pub fn add_folder(&mut self, folder: &Path, sparring: bool) -> Result<(), PoolError> {
        self.scan(folder, "").map_err(|error| {
            let cure = match error.kind() {
                io::ErrorKind::PermissionDenied => "ask its owner to let you in",
                _ => "check the path",
            };
            PoolError(format!("can't read the folder {} ({}); {cure}", shown(folder), plain(&error)))
        })?;
        if sparring {
            // Any student can make or break this subfolder, so it stops nothing.
            match self.scan(&folder.join(SPARRING_FOLDER), &format!("{SPARRING_FOLDER}/")) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => {
                    let reason =
                        format!("unreadable ({}); make it a folder that all can read", plain(&error));
                    self.refuse(SPARRING_FOLDER.into(), reason);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn scan(&mut self, folder: &Path, prefix: &str) -> io::Result<()> {
        let trusted = trusted_in(folder);
        let mut unlisted = 0;
        for path in in_fair_order(folder)? {
            let file_name = shown(path.file_name().unwrap_or_default());
            let is_library = names::library_stem(&file_name).is_some();
            if names::is_clutter(&file_name) || (!is_library && path.is_dir()) {
                continue;
            }
            let label = format!("{prefix}{file_name}");
            match self.intake.read(&path, &label, &trusted) {
                Ok(entry) if is_library => self.add_once(entry),
                _ if self.left_out.len() >= MAX_REFUSALS => unlisted += 1,
                Ok(_) => self.refuse(label, "a plugin whose name doesn't end in .so; rename it".into()),
                Err(reason) => self.refuse(label, reason),
            }
        }
        if unlisted > 0 {
            self.refuse(format!("{prefix}({unlisted} more)"), "too many to list; tidy the folder".into());
        }
        Ok(())
    }

    /// Adds an entry. A file that is here already stays here once.
    pub fn add_once(&mut self, entry: Entry) {
        if !self.entries.iter().any(|other| entry.name == other.name && entry.is_same_file(other)) {
            self.entries.push(entry);
        }
    }

    /// Forgets the entries that `is_unwanted` picks.
    pub fn remove(&mut self, is_unwanted: impl Fn(&Entry) -> bool) {
        self.entries.retain(|entry| !is_unwanted(entry));
    }

    /// Reads the plugin that a project has built. It goes by the project's folder and name.
    pub fn read_built(&mut self, built: &Path, folder: &Path, name: &str) -> Result<Entry, LeftOut> {
        let refused = |reason| LeftOut { file: name.to_owned(), reason, kind: LeftOutKind::Refused };
        let mut entry = self.intake.read(built, name, &[uzers::get_effective_uid()]).map_err(refused)?;
        if let Source::File(file) = &mut entry.source {
            let file = Arc::get_mut(file).expect("it was just read");
            (file.path, file.natural_name, file.arrived) =
                (folder.to_owned(), name.to_owned(), SystemTime::now());
        }
        Ok(Entry { name: name.to_owned(), ..entry })
    }

    /// Records a file that can't play.
    pub fn refuse(&mut self, file: String, reason: String) {
        self.left_out.push(LeftOut { file, reason, kind: LeftOutKind::Refused });
    }

    /// Takes an entry out, with the reason.
    pub fn strike(&mut self, entry: &Entry, kind: LeftOutKind, reason: String) {
        self.entries.retain(|other| !other.is(entry));
        self.left_out.push(LeftOut { file: entry.label().to_owned(), reason, kind });
    }

    /// The files that can't play, so far.
    pub fn left_out(&self) -> &[LeftOut] {
        &self.left_out
    }

    /// The entries so far.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The game that most of the plugins play, if any does.
    pub fn commonest_game(&self) -> Option<&'static Info> {
        let plugins = |game: &Info| {
            self.entries.iter().filter_map(Entry::file).filter(|file| file.game == game.name).count()
        };
        games::ALL.iter().copied().rev().max_by_key(|game| plugins(game)).filter(|game| plugins(game) > 0)
    }

    /// Finds a plugin by its path, or else by its name in one of `folders`. `None` means that
    /// there is no such file, and an error is a file that can't play.
    pub fn find_plugin(&mut self, argument: &OsStr, folders: &[PathBuf]) -> Option<Result<Entry, LeftOut>> {
        let (place, name) = split_rename(argument);
        if place.as_bytes().starts_with(BUILTIN_PREFIX.as_bytes()) {
            return None;
        }
        let mut read = |path: &Path| {
            let file = shown(path.file_name().unwrap_or(path.as_os_str()));
            let trusted = trusted_in(folder_of(path));
            let entry = self.intake.read(path, &file, &trusted);
            entry.map_err(|reason| LeftOut { file, reason, kind: LeftOutKind::Refused })
        };
        let wanted = shown(place);
        let found = if fs::symlink_metadata(place).is_ok_and(|found| !found.is_dir()) {
            read(Path::new(place))
        } else {
            let could_be = |path: &PathBuf| {
                let file_name = shown(path.file_name().unwrap_or_default());
                let stem = names::library_stem(&file_name).unwrap_or_default();
                file_name == wanted || stem == wanted || stem.strip_prefix("lib") == Some(&wanted)
            };
            let mut files = libraries_in(folders).filter(could_be).map(|path| read(&path));
            files.find(|found| {
                found.as_ref().map_or(true, |entry| entry.name == wanted || entry.label() == wanted)
            })?
        };
        Some(found.map(|entry| Entry { name: name.unwrap_or(entry.name), ..entry }))
    }

    /// Finds a built-in of `game`. The error suggests a name, from `folders` too.
    pub fn find_builtin(
        argument: &OsStr,
        game: &'static Info,
        folders: &[PathBuf],
    ) -> Result<Entry, PoolError> {
        let (place, name) = split_rename(argument);
        let typed = shown(place);
        let wanted = typed.strip_prefix(BUILTIN_PREFIX).unwrap_or(&typed);
        if let Some(builtin) = game.every_builtin().find(|builtin| builtin.name.eq_ignore_ascii_case(wanted))
        {
            let entry = Entry::builtin(builtin);
            return Ok(Entry { name: name.unwrap_or(entry.name), ..entry });
        }
        if typed.contains('/') {
            return Err(PoolError(no_such_path(Path::new(place))));
        }
        let builtins: Vec<&str> = game.every_builtin().map(|builtin| builtin.name).collect();
        let files = libraries_in(folders).map(|path| shown(path.file_name().unwrap_or_default()));
        let mut known: Vec<String> =
            files.filter_map(|file| names::library_stem(&file).map(str::to_owned)).collect();
        known.extend(
            paths_in(Path::new("."))
                .filter(|path| path.is_dir())
                .filter_map(|path| path.file_name().map(shown)),
        );
        let cure = match nearest(wanted, known.iter().map(String::as_str).chain(builtins.iter().copied())) {
            Some(meant) => format!("did you mean {meant}?"),
            None => format!("give a path, or one of {}", listed(&builtins, "and")),
        };
        Err(PoolError(format!("there is no folder, plugin or built-in called {}; {cure}", quoted(wanted))))
    }
}

fn no_such_path(path: &Path) -> String {
    if path.is_dir() {
        return format!("{} is a folder; name a plugin in it", shown(path));
    }
    let parent = path.parent().unwrap_or(path);
    let beside = paths_in(folder_of(path));
    let beside: Vec<String> = beside.filter_map(|path| path.file_name().map(shown)).collect();
    let cure = match nearest(&shown(path.file_name().unwrap_or_default()), beside.iter().map(String::as_str))
    {
        Some(meant) => format!("did you mean {}?", shown(parent.join(meant))),
        None => "check the path".to_owned(),
    };
    format!("there is no folder or file {}; {cure}", shown(path))
}

/// `ENTRY//as=NAME` as its two parts.
pub fn split_rename(argument: &OsStr) -> (&OsStr, Option<String>) {
    let bytes = argument.as_bytes();
    match bytes.windows(RENAME.len()).position(|window| window == RENAME.as_bytes()) {
        Some(at) => {
            (OsStr::from_bytes(&bytes[..at]), Some(shown(OsStr::from_bytes(&bytes[at + RENAME.len()..]))))
        }
        None => (argument, None),
    }
}

/// The user, and the folder's owner.
pub fn trusted_in(folder: &Path) -> Vec<u32> {
    let owner = fs::symlink_metadata(folder.components().as_path()).map(|found| found.uid());
    owner.into_iter().chain([uzers::get_effective_uid()]).collect()
}

fn paths_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|found| found.path()).collect();
    paths.sort();
    paths.into_iter()
}

/// Whether a folder has any file that is named like a plugin.
pub fn holds_plugins(folder: &Path) -> bool {
    libraries_in(&[folder.to_owned()]).next().is_some()
}

fn libraries_in(folders: &[PathBuf]) -> impl Iterator<Item = PathBuf> {
    let places = folders.iter().flat_map(|folder| [folder.clone(), folder.join(SPARRING_FOLDER)]);
    let is_library =
        |path: &PathBuf| names::library_stem(&shown(path.file_name().unwrap_or_default())).is_some();
    places.flat_map(|place| paths_in(&place)).filter(is_library)
}

/// Each owner's oldest file, then each one's second, and so on. So whoever floods the folder past
/// a limit crowds out only their own files.
fn in_fair_order(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for found in fs::read_dir(folder)? {
        let found = found?;
        match found.metadata() {
            Ok(metadata) => files.push((ctime(&metadata), found.path(), metadata.uid())),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => return Err(error),
        }
    }
    files.sort();
    let mut counts: HashMap<u32, usize> = HashMap::new();
    let turn = |(_, path, owner)| (*counts.entry(owner).and_modify(|count| *count += 1).or_default(), path);
    let mut turns: Vec<_> = files.into_iter().map(turn).collect();
    turns.sort();
    Ok(turns.into_iter().map(|(_, path)| path).collect())
}
