//! The names that a class folder holds, and which of them may be entries. It only lists folders.

use std::fs;
use std::path::{Path, PathBuf};

use crate::runtimes;
use crate::text::shown;

/// The subfolder of entries to practise against.
pub const SPARRING_FOLDER: &str = "sparring";
pub const SETTINGS_FILE: &str = "arena.toml";

/// Whether the file with this label in a run is in the sparring folder, and so only for practice.
pub(super) fn is_for_practice(label: &str) -> bool {
    label.starts_with(&format!("{SPARRING_FOLDER}/"))
}

/// Whether nobody would take this file for an entry, so that leaving it out needs no explanation.
pub(super) fn is_clutter(file_name: &str) -> bool {
    let name = file_name.to_lowercase();
    let is_note = ["readme", "license", "licence"].iter().any(|start| name.starts_with(start));
    name.starts_with('.')
        || (name.starts_with('#') && name.ends_with('#'))
        || ["~", ".bak", ".orig", ".swp", ".swo", ".d"].iter().any(|end| name.ends_with(end))
        || (is_note && runtimes::stem(&name).is_none())
        || name == SETTINGS_FILE
}

/// Whether a file of this name is to be expected in a class folder.
pub fn is_class_file(file_name: &str) -> bool {
    runtimes::stem(file_name).is_some()
        || file_name == SPARRING_FOLDER
        || (is_clutter(file_name) && !file_name.starts_with('.'))
}

/// Whether a folder has any file that is named like a plugin.
pub fn holds_plugins(folder: &Path) -> bool {
    plugins_in(&[folder.to_owned()]).next().is_some()
}

/// The files that are named like plugins, in each of `folders` and then in its `sparring/`.
pub(super) fn plugins_in(folders: &[PathBuf]) -> impl Iterator<Item = PathBuf> {
    let places = folders.iter().flat_map(|folder| [folder.clone(), folder.join(SPARRING_FOLDER)]);
    places.flat_map(|place| paths_in(&place)).filter(|path| runtimes::stem(&name_of(path)).is_some())
}

/// All that a folder holds, sorted. It is empty if the folder can't be read.
pub(crate) fn paths_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|found| found.path()).collect();
    paths.sort();
    paths
}

/// The last part of a path, safe to show.
pub(crate) fn name_of(path: &Path) -> String {
    shown(path.file_name().unwrap_or_default())
}
