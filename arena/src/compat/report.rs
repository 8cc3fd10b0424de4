//! What 1.0 had in `arena::report`, as aliases and wrappers of `store`, `classroom` and `report`.

use crate::engine::Conditions;
use crate::games::{Game, Options, Purpose};
use crate::report::command::Replays;
use crate::store::read::ReadError;
use crate::store::saved::Saved;

impl Replays {
    #[doc(hidden)]
    #[deprecated(note = "kept for programs written against 1.0")]
    pub fn new<G: Game>(options: &Options, conditions: &Conditions) -> Self {
        let usual = G::configure(&Options::new(), Purpose::Play).map(|game| game.format().options.clone());
        Self::differing(G::INFO, &usual.unwrap_or_default(), options, conditions)
    }
}

impl Saved {
    #[doc(hidden)]
    #[deprecated(note = "kept for programs written against 1.0")]
    pub fn configure<G: Game>(&self) -> Result<G, ReadError> {
        G::configure(self.options()?, Purpose::Tournament)
            .map_err(|bad| self.lacks(&format!("a valid {}", bad.name)))
    }
}

#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub mod checkpoint {
    pub use crate::store::checkpoint::{CHECKPOINT_FILE, Launch, Saver, Stored};
}

#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub mod class_list {
    pub use crate::classroom::roster::{Roster as ClassList, login_key};
    pub use crate::store::checkpoint::RosterFile;
}

#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub mod folder {
    pub use crate::store::folder::{
        AUTHORS_FILE, DETAILS_FILE, ENTRIES_FOLDER, EVOLUTION_FILE, OutFolder, REPORT_FILE, RESULTS_FILE,
        RUN_FILE, STANDINGS_FILE, WriteError, kept_file,
    };
    pub use crate::store::run_record::{EntryRun, RunRecord};
}

#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub mod marks {
    pub use crate::classroom::marks::{Work, by_author};
    pub use crate::report::marks_sheet::sheet;
}

#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub mod recent {
    pub use crate::store::recent::keep;
}

#[doc(hidden)]
#[deprecated(note = "kept for programs written against 1.0")]
pub mod saved {
    pub use crate::store::read::{ReadError, read};
    pub use crate::store::saved::Saved;
}
