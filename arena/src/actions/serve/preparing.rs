//! Gets the compilers ready when the server starts, so that the first student doesn't wait for Rust's API to be built.

use serde::{Deserialize, Serialize};

use super::helper::{Helper, News, Order};
use super::state::ClassServer;
use crate::actions::{Error, Result};
use crate::runtimes;

#[derive(Serialize, Deserialize)]
pub(super) struct PrepareOrder {
    /// A file's name in each of the class's languages.
    files: Vec<String>,
}

impl Order for PrepareOrder {
    const NAME: &str = "prepare";
    type Event = ();

    fn niceness(&self) -> i32 {
        2
    }

    fn carry_out(self, _: &(dyn Fn(()) + Sync)) -> Result {
        self.files.iter().try_for_each(|file| runtimes::prepare_compiler(file)).map_err(Error::Failed)
    }
}

impl ClassServer {
    pub(super) fn prepare_compilers(&self) {
        let files = self.terms().languages.iter().map(|language| language.main_file.to_owned()).collect();
        // The first build does the same, and says so too if it fails.
        let Ok(helper) = Helper::start(&PrepareOrder { files }, &self.folder.scratch()) else { return };
        let ending = std::iter::repeat_with(|| helper.next()).find(|news| !matches!(news, News::Quiet));
        if let Some(News::Failed(problem)) = ending {
            self.frontend.warn(&format!("uploads in one of the languages will have to wait: {problem}"));
        }
    }
}
