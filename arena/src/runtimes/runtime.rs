//! What the arena needs from each runtime. These are only types, and touch nothing.

use std::any::Any;
use std::path::{Path, PathBuf};

use super::compiler::Compiler;
use super::loader::Loader;
use crate::games::Info;

/// How much of a file's start, its "head", is enough to tell what kind of file it is.
pub(crate) const HEAD_BYTES: usize = 1024;
/// A reason for refusal that a good file also has while it is being copied, as is [`CUT_SHORT`].
pub(crate) const EMPTY: &str = "empty; copy it again";
pub(crate) const CUT_SHORT: &str = "cut short or damaged; copy it again";
/// Begins the reason for refusing a good file that is no entry, such as a library or a script.
pub(crate) const NO_STRATEGY: &str = "has no strategy";
pub(crate) const TOO_LARGE_TO_LOAD: &str =
    "needs more memory than the limit just to load; make its static arrays smaller";

/// One kind of plugin. Each `String` error gives the plugin's author the cause and how to fix it.
pub(crate) struct Runtime {
    /// The extension, without its dot, of a file that the arena submits or keeps with a run's results.
    pub extension: &'static str,
    /// A file's name without its extension, or `None` if the name isn't one of this runtime's.
    pub stem: fn(file_name: &str) -> Option<&str>,
    /// The name that the entry in a file plays under. `package` is [`Declaration::package`].
    pub entry_name: fn(file_name: &str, package: &str) -> String,
    /// Whether a file of this name that starts like this is meant for this runtime.
    pub recognises: fn(head: &[u8], file_name: &str) -> bool,
    /// Refuses what it can from the head alone, so that a large stray file is never read in full.
    pub check_head: fn(head: &[u8], file_name: &str) -> Result<(), String>,
    /// Reads a whole file that passed `check_head`. The bytes are untrusted, and none of them may run.
    pub read_declaration: fn(bytes: &[u8]) -> Result<Declaration, String>,
    /// Finds what only a compiler can, where nothing has compiled the file yet. It starts a process, so a run leaves
    /// that to the worker.
    pub check_syntax: Option<CheckSyntax>,
    /// Whether its code may read the time of day, or draw luck that the arena didn't hand it. A wrong yes costs a
    /// few more workers in its trial.
    pub may_have_own_luck: fn(bytes: &[u8]) -> bool,
    /// Whether its files give their source away. Classmates then can't read them, unless the class says so.
    pub shows_source: bool,
    pub loader: Loader,
    /// What its authors call the method that has this name in Rust.
    pub method_name: fn(&str) -> String,
    /// The line on which a plugin's source declares something of this name, if the plugin is its source.
    pub line_of: fn(bytes: &[u8], name: &str) -> Option<usize>,
    /// Whether a teacher's rules use the language's usual random numbers, which the arena redirects.
    pub uses_own_generator: fn(bytes: &[u8]) -> bool,
    /// Whether loading may look for this file and do without it. It must neither lock nor allocate.
    pub seeks: fn(path: &[u8]) -> bool,
    pub languages: &'static [Language],
    /// Whether a folder that `arena new` didn't make is a project anyway, given a way to read its files.
    pub is_project: fn(read: &ReadFile<'_>) -> bool,
    /// Whether a file or folder, given by its path in a project, was made by a tool and not by the author.
    pub is_generated: fn(path: &Path) -> bool,
    /// Whether a handed-in file is one of this runtime's, and belongs to its author's tests.
    pub is_test: fn(file_name: &str, is_in_test_folder: bool) -> bool,
    /// The subfolder with a project's copy of the plugin API.
    pub api_folder: &'static str,
    /// Builds a project, unconfined. The compiler's messages go to standard error.
    pub build: fn(&BuildJob<'_>) -> Result<Built, String>,
    /// They build the source that a stranger has handed in.
    pub compilers: &'static [Compiler],
    /// What `arena doctor` tries.
    pub tool_checks: &'static [ToolCheck],
}

type CheckSyntax = fn(bytes: &[u8], file_name: &str) -> Result<(), String>;
pub(crate) type ReadFile<'a> = dyn Fn(&str) -> Option<String> + 'a;
/// What was found. An error also says how to fix it.
pub(crate) type CheckResult = Result<String, (String, String)>;
/// Each file's path in a new project, and its text.
pub(crate) type StarterFiles = Vec<(String, String)>;

pub(crate) struct ToolCheck {
    pub topic: &'static str,
    /// The languages in which nothing can be written without it.
    pub needed_for: &'static [&'static str],
    pub check: fn() -> CheckResult,
}

/// A language that `arena new` makes projects in.
pub(crate) struct Language {
    /// As it is given to `--lang`.
    pub name: &'static str,
    /// The file that the author edits.
    pub main_file: &'static str,
    /// The extensions of its source files.
    pub extensions: &'static [&'static str],
    /// What already uses this name, if a project can't have it.
    pub name_taken_by: fn(name: &str) -> Option<&'static str>,
    pub starter_files: fn(name: &str, author: &str, game: &Info) -> Result<StarterFiles, String>,
    /// The project for a teacher's own game, if rules can be written in this language.
    pub rules: Option<RulesStarter>,
}

#[derive(Clone, Copy)]
pub(crate) struct RulesStarter {
    /// The file that the teacher edits.
    pub main_file: &'static str,
    /// What `--game` takes, and the command that makes it, if one must.
    pub plugin: &'static str,
    pub build: Option<&'static str>,
    /// In them, `MyGame` stands for the name of the game's type.
    pub files: fn(name: &str) -> Result<StarterFiles, String>,
}

pub(crate) struct BuildJob<'a> {
    pub folder: &'a Path,
    pub name: &'a str,
    /// The author's own files, by their paths in the project.
    pub sources: &'a [(PathBuf, Vec<u8>)],
    /// An existing folder to build in, which all of the user's projects share.
    pub cache: &'a Path,
    pub debug: bool,
}

pub(crate) struct Built {
    pub plugin: PathBuf,
    /// Until this is dropped, the plugin is neither removed nor replaced by another build.
    pub _guard: Box<dyn Any>,
}

/// What a plugin says about itself. The texts are safe to show.
#[derive(Debug, PartialEq)]
pub(crate) struct Declaration {
    /// For a teacher's own game it is a [`Claim`](crate::games::custom::Claim), or says that the file is its rules.
    pub game: String,
    pub author: String,
    /// The name that it has inside its file, such as a crate's or a class's. It may be empty.
    pub package: String,
    /// A [`Language::name`]. C++ counts as C, whose API it uses.
    pub language: &'static str,
    /// Whether it was built without optimisation.
    pub debug: bool,
}
