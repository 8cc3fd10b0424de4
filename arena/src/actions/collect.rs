//! Makes a class folder from a course platform's download. It reads the roster and the download, and writes the folder.

use std::path::Path;

use super::enrol::read_roster;
use super::lookup::surrounding_class;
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

/// The flags that a tournament on this folder should get. A teacher's own game has its own unit of precision.
pub(crate) fn suggested_flags(class: &Path) -> &'static str {
    let mut pool = Pool::default();
    if pool.add_folder(class, false).is_err() || pool.needing_rules().is_none() {
        return "--precision 0.1";
    }
    if surrounding_class(&[class.into()]).rules_path().is_some() {
        "--precision 0.5%"
    } else {
        "--game RULES-FILE --precision 0.5%"
    }
}
