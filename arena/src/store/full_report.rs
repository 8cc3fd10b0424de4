//! Keeps the full report of a results folder while one for the class takes its place.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::folder::{FULL_REPORT_FILE, REPORT_FILE};

/// Whether this is a report with every rank. It goes by words that the reports of release 1.0 have too. No name can
/// imitate them, since a name's `<` is escaped.
fn is_full_report(path: &Path) -> bool {
    let page = if path.is_file() { fs::read_to_string(path).unwrap_or_default() } else { String::new() };
    let lead = page.lines().find(|line| line.contains(r#"<p class="lead">"#));
    page.contains(r#"<p class="kicker">Tournament report"#)
        && lead.is_some_and(|lead| !lead.contains("These are the first"))
}

/// Where the full report is, if it has been moved aside.
pub(crate) fn moved(folder: &Path) -> Option<PathBuf> {
    Some(folder.join(FULL_REPORT_FILE)).filter(|path| is_full_report(path))
}

/// Moves the report aside if it is a full one, and says whether it did. It replaces nothing but an older full report.
pub(crate) fn move_aside(folder: &Path) -> io::Result<bool> {
    let [report, aside] = [REPORT_FILE, FULL_REPORT_FILE].map(|name| folder.join(name));
    if !is_full_report(&report) {
        return Ok(false);
    }
    if aside.symlink_metadata().is_ok() && !is_full_report(&aside) {
        return Err(io::Error::other("another file has that name"));
    }
    fs::rename(report, aside).map(|()| true)
}

/// Removes the one that was moved aside, once a newer full report has been written.
pub(crate) fn remove_outdated(folder: &Path) -> io::Result<()> {
    moved(folder).map_or(Ok(()), fs::remove_file)
}
