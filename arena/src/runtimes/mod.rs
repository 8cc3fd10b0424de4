//! A runtime knows one kind of plugin: how to recognise its files, read what they declare, build them and load them.
//! This file finds the runtime for a file or a project. A new runtime is one folder here, listed in [`ALL`].

mod cache;
pub(crate) mod compiler;
pub(crate) mod java;
mod loader;
pub(crate) mod native;
mod python;
mod runtime;
mod starter;
pub(crate) mod tools;

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::Path;

use compiler::{Compiler, SourceFile, Sources};
pub(crate) use loader::{Installed, Loader, Start, StartMachine};
pub(crate) use native::API_FOLDER;
use plugin_api::abi::Calls;
pub(crate) use runtime::{
    BuildJob, Built, CUT_SHORT, CheckResult, Declaration, EMPTY, HEAD_BYTES, Language, NO_STRATEGY,
    RulesStarter, Runtime, TOO_LARGE_TO_LOAD, ToolCheck,
};

use crate::games::Info;
use crate::text::listed;

/// The first also takes the files and projects that none recognises, to say what is wrong with them. The last knows its
/// files by their names alone.
pub(crate) static ALL: &[&Runtime] = &[&native::RUNTIME, &java::CLASS, &java::JAR, &python::RUNTIME];

/// The runtime for a file of this name that starts with `head`.
pub(crate) fn of_file(head: &[u8], file_name: &str) -> &'static Runtime {
    ALL.iter().find(|runtime| (runtime.recognises)(head, file_name)).unwrap_or(&ALL[0])
}

/// The runtime for a plugin that has been accepted, and so had a name that fits it.
pub(crate) fn of_bytes(bytes: &[u8]) -> &'static Runtime {
    let fits = |runtime: &&&Runtime| (runtime.recognises)(bytes, &format!("x.{}", runtime.extension));
    ALL.iter().find(fits).unwrap_or(&ALL[0])
}

pub(crate) fn of_snapshot(snapshot: &File) -> &'static Runtime {
    let mut head = [0; HEAD_BYTES];
    let len = snapshot.read_at(&mut head, 0).unwrap_or(0);
    of_bytes(&head[..len])
}

/// The language of a project's main file, or else of any source file at its top, or else the first.
pub(crate) fn language_of_project(folder: &Path) -> &'static Language {
    let has_source = |language: &&Language| {
        let mut files = folder.read_dir().into_iter().flatten().flatten();
        files.any(|file| tools::has_extension(&file.file_name().to_string_lossy(), language.extensions))
    };
    let found = languages().find(|language| folder.join(language.main_file).exists());
    let other = || languages().find(has_source).filter(|_| !folder.join("Cargo.toml").exists());
    found.or_else(other).unwrap_or(&ALL[0].languages[0])
}

pub(crate) fn of_project(folder: &Path) -> &'static Runtime {
    let name = language_of_project(folder).name;
    ALL.iter()
        .find(|runtime| runtime.languages.iter().any(|own| own.name == name))
        .expect("it is one of theirs")
}

pub(crate) fn compilers() -> impl Iterator<Item = &'static Compiler> {
    ALL.iter().flat_map(|runtime| runtime.compilers)
}

/// Does what the first build of a file with this name would have to do first. An error says what is missing.
pub(crate) fn prepare_compiler(file_name: &str) -> Result<(), String> {
    let sources = Sources { files: vec![SourceFile::new(file_name, b"")], debug: false };
    compilers()
        .filter(|compiler| (compiler.takes)(file_name))
        .try_for_each(|compiler| (compiler.version)(&sources).map(drop))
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
    Some((of_bytes(bytes).read_declaration)(bytes).ok()?.language)
}

/// See [`Runtime::may_have_own_luck`].
pub(crate) fn may_have_own_luck(bytes: &[u8]) -> bool {
    (of_bytes(bytes).may_have_own_luck)(bytes)
}

/// Makes a plugin ready to answer in this process, and so runs its code. The error is for its author.
pub(crate) fn load(snapshot: &File, game: &Info, view: &str) -> Result<Calls, String> {
    match of_snapshot(snapshot).loader {
        Loader::Library(load) | Loader::Machine { load, .. } => load(snapshot, game, view),
        Loader::Interpreter { .. } => Err("needs an interpreter, which only a worker can become".into()),
    }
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
    language_of_source(file_name).is_some()
}

pub(crate) fn language_of_source(file_name: &str) -> Option<&'static Language> {
    languages().find(|language| tools::has_extension(file_name, language.extensions))
}

/// Whether a handed-in file, which its author called `file_name`, belongs to their tests.
pub(crate) fn is_test(path: &str, file_name: &str) -> bool {
    let is_in_test_folder = path.rsplit('/').skip(1).any(|folder| ["test", "tests"].contains(&folder));
    ALL.iter().any(|runtime| (runtime.is_test)(file_name, is_in_test_folder))
}

/// Whether someone who types `name` may mean this file. Only its declaration can settle that.
pub(crate) fn may_be_called(file_name: &str, name: &str) -> bool {
    let is_entry_name = ALL.iter().any(|runtime| (runtime.entry_name)(file_name, name) == name);
    file_name == name || stem(file_name) == Some(name) || (is_entry_name && file_name.contains(name))
}

/// The extensions of plugins, as words for a message.
pub(crate) fn extensions() -> String {
    listed(&possible_file_names("").collect::<Vec<_>>(), "or")
}

/// The reason for refusing a plugin whose name has no plugin's extension.
pub(crate) fn misnamed(runtime: &Runtime) -> String {
    format!("a plugin whose name doesn't end in .{}; rename it", runtime.extension)
}

/// The name to write a copy of a plugin under: `stem`, and the extension that its bytes call for.
pub(crate) fn file_name(stem: &str, snapshot: &File) -> String {
    format!("{stem}.{}", of_snapshot(snapshot).extension)
}

/// Every name that [`file_name`] can give for `stem`, to find such a copy again.
pub(crate) fn possible_file_names(stem: &str) -> impl Iterator<Item = String> {
    ALL.iter().map(move |runtime| format!("{stem}.{}", runtime.extension))
}
