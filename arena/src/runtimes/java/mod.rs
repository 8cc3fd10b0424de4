//! The runtime for Java: a plugin is a `.class` with its helper classes, or a `.jar`.
//!
//! `api/` is what students compile against, `host/` runs in each worker's JVM, and `starters/` has the new projects.

mod build;
mod class_file;
mod classes;
mod debugger;
mod inspect;
mod jar;
mod jdk;
mod loose;
#[allow(unsafe_code)]
mod machine;
mod outline;
mod redirect;
mod sources;
#[cfg(test)]
mod tests;

use heck::ToLowerCamelCase;
use inspect::Program;
pub(crate) use jar::{MAX_CLASS_BYTES, MAX_CLASSES};
pub(crate) use loose::{LooseClasses, Role, is_class_file};

use super::loader::Loader;
use super::runtime::{Language, Runtime, ToolCheck};
use super::tools::{has_extension, named_by_file, without_extension};

pub(super) const JAR: Runtime = Runtime {
    extension: "jar",
    stem: |file_name| without_extension(file_name, "jar"),
    entry_name: |file_name, _| named_by_file(file_name, "jar"),
    recognises: |head, file_name| head.starts_with(jar::MAGIC) && has_extension(file_name, &["jar"]),
    check_head: |_, _| Ok(()),
    read_declaration: inspect::read_declaration,
    check_syntax: None,
    may_have_own_luck: inspect::may_have_own_luck,
    shows_source: true,
    loader: Loader::Machine { find: jdk::find_for, start: machine::start, load: machine::load },
    method_name: |name| name.to_lower_camel_case(),
    line_of: |_, _| None,
    uses_own_generator: |_| false,
    // The JVM looks in these for the user's name, and `java.awt` for the user's settings.
    seeks: |path| {
        [&b"/etc/passwd"[..], b"/etc/nsswitch.conf"].contains(&path)
            || path.ends_with(b"/.accessibility.properties")
    },
    languages: &[Language {
        name: "java",
        main_file: sources::MAIN_FILE,
        extensions: &["java"],
        name_taken_by: |_| None,
        starter_files: sources::starter_files,
        rules: None,
    }],
    is_project: |_| false,
    is_generated: |path| has_extension(&path.to_string_lossy(), &["class", "jar"]),
    is_test: |name, is_in_test_folder| {
        let is_named_so =
            name.starts_with("test_") || name.ends_with("Test.java") || name.ends_with("Tests.java");
        has_extension(name, &["java", "class", "jar"]) && (is_in_test_folder || is_named_so)
    },
    api_folder: "arena",
    build: build::build_project,
    compilers: &[build::COMPILER],
    tool_checks: &[ToolCheck { topic: "Java", needed_for: &["java"], check: jdk::check }],
};

pub(super) const CLASS: Runtime = Runtime {
    extension: "class",
    stem: |file_name| without_extension(file_name, "class"),
    // A platform may have renamed the file.
    entry_name: |_, class_name| class_name.to_owned(),
    // The universal binaries of macOS have the same magic number, and then a small count.
    recognises: |head, _| {
        head.starts_with(&class_file::MAGIC) && head.get(7).is_none_or(|&version| version >= 45)
    },
    languages: &[],
    compilers: &[],
    tool_checks: &[],
    ..JAR
};

/// A plugin as it is handed in. A lone class becomes a jar, whose file is free to have its author's login in its name.
pub(crate) fn to_hand_in(bytes: Vec<u8>) -> Vec<u8> {
    let program = bytes.starts_with(&class_file::MAGIC).then(|| Program::read(&bytes).ok());
    program.flatten().map_or(bytes, |program| program.packed())
}
