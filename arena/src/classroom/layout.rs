//! The names that a class folder holds, and which of them may be entries. It only lists folders.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::store::folder::ENTRIES_FOLDER;
use crate::text::shown;
use crate::{games, runtimes};

/// The subfolder of entries to practise against.
pub const SPARRING_FOLDER: &str = "sparring";
pub const SETTINGS_FILE: &str = "arena.toml";
/// What `arena collect` or `arena serve` knows of each file.
pub(crate) const LEDGER_FILE: &str = "ledger.json";
/// The subfolder to which `arena collect` moves a file when a newer one has come.
pub(crate) const REPLACED_FOLDER: &str = "replaced";
/// The subfolder in which `arena serve` keeps links, uploads and the final run.
pub(crate) const SERVER_FOLDER: &str = "server";
/// Students can add to this subfolder, and only its owner can list it. Its files have names that can't be guessed.
pub(crate) const DROP_BOX: &str = "dropbox";
/// How many files of a subfolder are looked at, to say how many entries it has.
const MAX_LOOKED_AT: usize = 5000;

/// Whether the file with this label in a run is in a sparring folder, and so only for practice.
pub(crate) fn is_for_practice(label: &str) -> bool {
    label.rsplit('/').nth(1) == Some(SPARRING_FOLDER)
}

/// A label is a file's name, after as many of its folders as it takes to tell it from the others.
fn file_name_in(label: &str) -> &str {
    label.rsplit('/').next().unwrap_or(label)
}

/// The name that the entry in the file with this label would probably have.
pub(crate) fn entry_name_in(label: &str) -> &str {
    runtimes::stem(file_name_in(label)).unwrap_or(file_name_in(label))
}

/// The label that a file would have if no other had its name.
pub(super) fn short_label(label: &str) -> String {
    let name = file_name_in(label);
    if is_for_practice(label) { format!("{SPARRING_FOLDER}/{name}") } else { name.to_owned() }
}

/// How many entries a run passes over because they are in subfolders, and in how many. Those that the arena makes
/// itself, such as a game's, a class's or a run's, don't count.
pub(crate) fn entries_in_subfolders(folder: &Path) -> (usize, usize) {
    let is_ours = |path: &Path| {
        let name = name_of(path);
        [SPARRING_FOLDER, REPLACED_FOLDER, DROP_BOX, SERVER_FOLDER].contains(&&*name)
            || games::by_name(&name).is_some()
            || is_clutter(&name)
            || runtimes::ALL.iter().any(|runtime| runtime.api_folder == name)
            || path.join(SETTINGS_FILE).is_file()
            || path.join(ENTRIES_FOLDER).is_dir()
    };
    let entries_in = |path: PathBuf| {
        let inside = WalkDir::new(path).follow_root_links(false).min_depth(1).max_depth(4).into_iter();
        inside
            .take(MAX_LOOKED_AT)
            .flatten()
            .filter(|found| runtimes::stem(&name_of(found.path())).is_some())
            .count()
    };
    let subfolders = paths_in(folder).into_iter().filter(|path| path.is_dir() && !is_ours(path));
    let counts: Vec<usize> =
        subfolders.take(MAX_LOOKED_AT).map(entries_in).filter(|&count| count > 0).collect();
    (counts.iter().sum(), counts.len())
}

/// Whether nobody would take this file for an entry, so that leaving it out needs no explanation.
pub(super) fn is_clutter(file_name: &str) -> bool {
    let name = file_name.to_lowercase();
    let is_note = ["readme", "license", "licence"].iter().any(|start| name.starts_with(start));
    name.starts_with('.')
        || (name.starts_with('#') && name.ends_with('#'))
        || ["~", ".bak", ".orig", ".swp", ".swo", ".d"].iter().any(|end| name.ends_with(end))
        || (is_note && runtimes::stem(&name).is_none())
        || ["thumbs.db", "desktop.ini", "__macosx", SETTINGS_FILE].contains(&&*name)
}

/// Whether a file of this name is to be expected in a class folder.
pub fn is_class_file(file_name: &str) -> bool {
    runtimes::stem(file_name).is_some()
        || [SPARRING_FOLDER, REPLACED_FOLDER, LEDGER_FILE].contains(&file_name)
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
