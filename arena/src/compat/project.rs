//! What 1.0 had in `arena::project`, as wrappers of `project` and `runtimes`.

use std::path::PathBuf;

use crate::classroom::pool::Pool;
use crate::entries::{Entry, LeftOut};
use crate::games::Info;
use crate::project::{BuildError, NewProject, Project, ProjectError};
use crate::runtimes;

#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub use crate::project::SubmissionFolder as Shelf;

impl Project {
    #[doc(hidden)]
    #[deprecated(note = "kept for programs written against 1.0")]
    pub fn build(&self, pool: &mut Pool, debug: bool) -> Result<Result<Entry, LeftOut>, ProjectError> {
        match self.build_entry(pool, debug) {
            Ok(entry) => Ok(Ok(entry)),
            Err(BuildError::Refused(left_out)) => Ok(Err(left_out)),
            Err(BuildError::Failed(error)) => Err(error),
        }
    }
}

/// The arena uses `runtimes::language(name)`, since an enum can't gain a language.
#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Rust,
    C,
}

#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub struct Blueprint<'a> {
    pub name: &'a str,
    pub author: &'a str,
    pub game: &'a Info,
    pub language: Language,
    pub class: Option<PathBuf>,
}

impl Blueprint<'_> {
    pub fn main_file(&self) -> &'static str {
        self.new_project().language.main_file
    }

    pub fn check(&self) -> Result<(), String> {
        self.new_project().check()
    }

    pub fn create(&self) -> Result<(), ProjectError> {
        self.new_project().create()
    }

    fn new_project(&self) -> NewProject<'_> {
        let language = runtimes::language(if self.language == Language::Rust { "rust" } else { "c" });
        let language = language.expect("the native runtime has both");
        NewProject {
            name: self.name,
            author: self.author,
            game: self.game,
            rules: None,
            language,
            class: self.class.clone(),
        }
    }
}

#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub mod tools {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use crate::project::ProjectError;
    pub use crate::runtimes::native::toolchain::{GET_CC, GET_RUST, OLDEST_RUST};
    pub use crate::runtimes::tools::tool;

    /// The arena asks the `xdg` crate: `xdg::BaseDirectories::with_prefix("arena").get_state_home()`.
    pub fn user_folder(variable: &str, in_home: &str) -> Option<PathBuf> {
        let absolute = |path: OsString| Some(PathBuf::from(path)).filter(|path| path.is_absolute());
        let home = || Some(std::env::var_os("HOME").and_then(absolute)?.join(in_home));
        Some(std::env::var_os(variable).and_then(absolute).or_else(home)?.join("arena"))
    }

    pub fn build_cache() -> Result<PathBuf, ProjectError> {
        crate::runtimes::tools::build_cache().map_err(ProjectError)
    }
}
