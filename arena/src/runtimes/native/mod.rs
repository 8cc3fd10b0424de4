//! The runtime for Rust, C and C++: a plugin is a shared library (`.so`) that has the arena's ABI.

mod build;
mod from_c;
mod from_rust;
mod inspect;
#[allow(unsafe_code)]
mod load;
mod names;
mod own_luck;
mod rust_api;
mod starter;
pub(crate) mod toolchain;

pub(crate) use starter::API_FOLDER;

use super::loader::Loader;
use super::runtime::Runtime;

pub(super) static RUNTIME: Runtime = Runtime {
    extension: "so",
    stem: names::stem,
    entry_name: names::entry_name,
    recognises: |head, _| head.starts_with(&object::elf::ELFMAG),
    check_head: inspect::check_head,
    read_declaration: inspect::read_declaration,
    check_syntax: None,
    may_have_own_luck: own_luck::is_possible,
    shows_source: false,
    loader: Loader::Library(load::load),
    method_name: str::to_owned,
    line_of: |_, _| None,
    uses_own_generator: |_| false,
    // The loader tries each folder that a plugin names for its libraries.
    seeks: |path| path.windows(3).any(|part| part == b".so"),
    languages: starter::LANGUAGES,
    is_project: build::is_plugin_crate,
    is_generated: build::is_generated,
    is_test: |_, _| false,
    api_folder: starter::API_FOLDER,
    build: build::build,
    compilers: &[from_c::COMPILER, from_rust::COMPILER],
    tool_checks: toolchain::CHECKS,
};
