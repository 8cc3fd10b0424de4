//! A runtime knows one kind of plugin: how to recognise its files, read what they declare, build them and load them.
//! This file finds the runtime for a file or a project. A new runtime is one folder here, listed in [`ALL`].

pub(crate) mod native;
mod runtime;
pub(crate) mod tools;

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;

use plugin_api::abi::Calls;
pub(crate) use runtime::{
    BuildJob, Built, CUT_SHORT, CheckResult, Declaration, EMPTY, HEAD_BYTES, Language, Runtime,
    TOO_LARGE_TO_LOAD,
};

use crate::games::Info;
use crate::text::listed;

/// The first also takes the files and projects that none recognises, to say what is wrong with them.
pub(crate) static ALL: &[&Runtime] = &[&native::RUNTIME];

/// The runtime for a file that starts with `head`.
pub(crate) fn of_head(head: &[u8]) -> &'static Runtime {
    ALL.iter().find(|runtime| (runtime.recognises)(head)).unwrap_or(&ALL[0])
}

fn of_snapshot(snapshot: &File) -> &'static Runtime {
    let mut head = [0; HEAD_BYTES];
    let len = snapshot.read_at(&mut head, 0).unwrap_or(0);
    of_head(&head[..len])
}

pub(crate) fn of_project(folder: &Path) -> &'static Runtime {
    let has_main_file = |language: &Language| folder.join(language.main_file).exists();
    ALL.iter().find(|runtime| runtime.languages.iter().any(has_main_file)).unwrap_or(&ALL[0])
}

/// The first is the default for a new project.
pub(crate) fn languages() -> impl Iterator<Item = &'static Language> {
    ALL.iter().flat_map(|runtime| runtime.languages)
}

pub(crate) fn language(name: &str) -> Option<&'static Language> {
    languages().find(|language| language.name == name)
}

/// The name of the language that a plugin is written in.
#[cfg(feature = "spoilers")]
pub(crate) fn language_of(bytes: &[u8]) -> Option<&'static str> {
    Some((of_head(bytes).read_declaration)(bytes).ok()?.language)
}

/// See [`Runtime::may_have_own_luck`].
pub(crate) fn may_have_own_luck(bytes: &[u8]) -> bool {
    (of_head(bytes).may_have_own_luck)(bytes)
}

/// Makes a plugin ready to answer in this process, and so runs its code. The error is for its author.
pub(crate) fn load(snapshot: &File, game: &Info) -> Result<Calls, String> {
    (of_snapshot(snapshot).load)(snapshot, game)
}

/// See [`Runtime::seeks`].
pub(crate) fn seek(path: &[u8]) -> bool {
    ALL.iter().any(|runtime| (runtime.seeks)(path))
}

/// A file's name without its extension, or `None` if it isn't named like a plugin.
pub(crate) fn stem(file_name: &str) -> Option<&str> {
    ALL.iter().find_map(|runtime| (runtime.stem)(file_name))
}

pub(crate) fn is_source(file_name: &str) -> bool {
    ALL.iter().any(|runtime| (runtime.is_source)(file_name))
}

/// Whether someone who types `name` may mean this file. Only its declaration can settle that.
pub(crate) fn may_be_called(file_name: &str, name: &str) -> bool {
    let is_entry_name = ALL.iter().any(|runtime| (runtime.entry_name)(file_name, name) == name);
    file_name == name || stem(file_name) == Some(name) || is_entry_name
}

/// The extensions of plugins, as words for a message.
pub(crate) fn extensions() -> String {
    listed(&possible_file_names("").collect::<Vec<_>>(), "or")
}

/// The reason for refusing a plugin whose name has no plugin's extension.
pub(crate) fn misnamed() -> String {
    format!("a plugin whose name doesn't end in {}; rename it", extensions())
}

/// The name to write a copy of a plugin under: `stem`, and the extension that its bytes call for.
pub(crate) fn file_name(stem: &str, snapshot: &File) -> String {
    format!("{stem}.{}", of_snapshot(snapshot).extension)
}

/// Every name that [`file_name`] can give for `stem`, to find such a copy again.
pub(crate) fn possible_file_names(stem: &str) -> impl Iterator<Item = String> {
    ALL.iter().map(move |runtime| format!("{stem}.{}", runtime.extension))
}
