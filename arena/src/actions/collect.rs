//! Makes a class folder from a course platform's download. It reads the roster and the download, and writes the folder.

use std::path::Path;

use super::enrol::read_roster;
use super::lookup::surrounding_class;
use super::marks::precision_for_marks;
use super::setup::read_settings;
use super::{Error, Frontend, Result};
use crate::classroom::collect::{Collected, Collector};
use crate::classroom::pool::Pool;
use crate::classroom::settings::{Settings, value};
use crate::store::checkpoint::RosterFile;

/// Each of `assignments` is `NAME=LOGIN`.
pub(crate) fn collect(
    source: &Path,
    class: &Path,
    roster: &RosterFile,
    assignments: &[String],
    frontend: &dyn Frontend,
) -> Result<Collected> {
    let roster = &read_roster(roster, frontend)?;
    let mut settings = Settings::default();
    read_settings(class, &mut settings, frontend)?;
    let deadline = value(&settings.deadline)?.flatten();
    let collected =
        Collector { source, class, roster, deadline }.collect(assignments).map_err(Error::Failed)?;
    collected.warnings.iter().for_each(|warning| frontend.warn(warning));
    Ok(collected)
}

/// The flags that a tournament on this folder should get.
pub(crate) fn suggested_flags(class: &Path) -> String {
    let mut pool = Pool::default();
    let is_own_game = pool.add_folder(class, false).is_ok() && pool.needing_rules().is_some();
    let lacks_rules = is_own_game && surrounding_class(&[class.into()]).rules_path().is_none();
    let game = if lacks_rules { "--game RULES-FILE " } else { "" };
    format!("{game}--precision {}", precision_for_marks(is_own_game))
}
