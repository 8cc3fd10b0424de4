//! The runtime for Rust, C and C++: a plugin is a shared library (`.so`) that has the arena's ABI.

mod build;
mod inspect;
#[allow(unsafe_code)]
mod load;
mod names;
mod own_luck;
mod starter;
pub(crate) mod toolchain;

use super::runtime::Runtime;

pub(super) static RUNTIME: Runtime = Runtime {
    extension: "so",
    stem: names::stem,
    entry_name: names::entry_name,
    is_source: names::is_source,
    recognises: |head| head.starts_with(&object::elf::ELFMAG),
    check_head: inspect::check_head,
    read_declaration: inspect::read_declaration,
    may_have_own_luck: own_luck::is_possible,
    load: load::load,
    // The loader tries each folder that a plugin names for its libraries.
    seeks: |path| path.windows(3).any(|part| part == b".so"),
    languages: starter::LANGUAGES,
    is_project: build::is_plugin_crate,
    is_generated: build::is_generated,
    api_folder: starter::API_FOLDER,
    build: build::build,
    tool_checks: toolchain::CHECKS,
};
