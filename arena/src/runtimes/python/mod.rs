//! The runtime for Python: a plugin is one `.py` file, which the machine's own interpreter runs.
//!
//! `api/` is the package that students import, `host/` runs in each worker, and `starters/` has the new projects.

mod inspect;
mod interpreter;
mod sources;
mod syntax;

use super::loader::Loader;
use super::runtime::{BuildJob, Built, Language, Runtime, ToolCheck};
use super::tools::{has_extension, named_by_file, without_extension};

pub(super) const RUNTIME: Runtime = Runtime {
    extension: "py",
    stem: |file_name| without_extension(file_name, "py"),
    entry_name: |file_name, _| named_by_file(file_name, "py"),
    recognises: |_, file_name| has_extension(file_name, &["py"]),
    check_head: inspect::check_head,
    read_declaration: inspect::read_declaration,
    check_syntax: Some(syntax::check_syntax),
    may_have_own_luck: inspect::may_have_own_luck,
    shows_source: true,
    loader: Loader::Interpreter { find: interpreter::find_for, command: interpreter::command },
    method_name: str::to_owned,
    line_of: inspect::line_of,
    uses_own_generator: inspect::uses_random,
    seeks: |_| false,
    languages: &[Language {
        name: "python",
        main_file: sources::MAIN_FILE,
        extensions: &["py"],
        name_taken_by: |_| None,
        starter_files: sources::starter_files,
        rules: Some(sources::RULES),
    }],
    is_project: |_| false,
    // A virtual environment may be in a project.
    is_generated: |path| ["__pycache__", "venv"].iter().any(|name| path.ends_with(name)),
    is_test: |name, is_in_test_folder| {
        let is_named_so = name.starts_with("test_") || name.ends_with("_test.py");
        has_extension(name, &["py"]) && (is_in_test_folder || is_named_so)
    },
    api_folder: "arena",
    build: find_entry,
    compilers: &[],
    tool_checks: &[ToolCheck { topic: "Python", needed_for: &["python"], check: interpreter::check }],
};

/// Nothing is built. The entry is the main file, or else the first that has a strategy.
fn find_entry(job: &BuildJob<'_>) -> Result<Built, String> {
    let in_python = job.sources.iter().filter(|(path, _)| has_extension(&path.to_string_lossy(), &["py"]));
    let main = in_python.clone().find(|(path, _)| path.as_os_str() == sources::MAIN_FILE);
    let found = main.or(in_python.into_iter().find(|(_, bytes)| inspect::read_declaration(bytes).is_ok()));
    let missing =
        || format!("{} has no {}, and no other strategy; put it back", job.name, sources::MAIN_FILE);
    Ok(Built { plugin: job.folder.join(&found.ok_or_else(missing)?.0), _guard: Box::new(()) })
}
