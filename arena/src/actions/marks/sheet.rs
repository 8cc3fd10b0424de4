//! Checks that the marks fit the roster's column and the file that is to get them, and writes the sheet to import.

use std::path::Path;

use super::request::Request;
use crate::actions::{Error, Frontend, Result};
use crate::classroom::mark::Mark;
use crate::classroom::roster::{MarkColumn, Roster};
use crate::classroom::rubric::Rubric;
use crate::linux::staged::Staged;
use crate::report::gradebook::{self, Filled};
use crate::store::folder::STANDINGS_FILE;
use crate::text::{io_reason, listed_up_to, quoted, shown};

/// Without a sheet to write, a column that isn't clear is no error.
pub(super) fn choose_column(
    request: &Request,
    roster: &Roster,
    rubric: &Rubric,
) -> Result<Option<MarkColumn>> {
    let about =
        |problem: String| Error::Failed(format!("the roster {} {problem}", shown(&request.roster.path)));
    let column = match roster.mark_column(request.column.as_deref()) {
        Err(_) if request.out.is_none() && request.column.is_none() => return Ok(None),
        found => found.map_err(about)?,
    };
    match column.maximum.filter(|&maximum| rubric.total() > maximum) {
        Some(maximum) => Err(Error::Failed(format!(
            "the rubric's total is {}, and the maximum for {} is {maximum}; lower the rubric's points, or raise the \
             maximum on the platform and export the list again",
            rubric.total(),
            quoted(&column.name)
        ))),
        None => Ok(Some(column)),
    }
}

/// Tries a write, and refuses the files whose loss would hurt.
pub(super) fn check_out<'a>(out: &'a Path, request: &Request) -> Result<&'a Path> {
    let whole = out.canonicalize().unwrap_or_default();
    let results = request.run.saved.folder.canonicalize().unwrap_or_default();
    let is_ours = whole.parent() == Some(&results)
        && (request.run.saved.run.written.keys().any(|name| whole.ends_with(name))
            || whole.ends_with(STANDINGS_FILE));
    let is_sheet = out
        .extension()
        .is_some_and(|kind| ["csv", "tsv", "txt", "xls"].iter().any(|own| kind.eq_ignore_ascii_case(own)));
    if is_ours || out.is_dir() || (out.exists() && !is_sheet) {
        let problem = "is no sheet of marks, and was left as it is; give --out a new name that ends in .csv";
        return Err(Error::Failed(format!("{} {problem}", shown(out))));
    }
    if out.extension().is_some_and(|kind| ["xlsx", "ods"].iter().any(|own| kind.eq_ignore_ascii_case(own))) {
        return Err(Error::Usage(
            "--out: the sheet is text, and no workbook; give a name that ends in .csv".into(),
        ));
    }
    Staged::new(out, b"x").map_err(|error| unwritable(out, &error))?;
    Ok(out)
}

fn unwritable(out: &Path, error: &std::io::Error) -> Error {
    Error::Failed(format!("can't write {} ({}); give --out another path", shown(out), io_reason(error)))
}

pub(super) fn write_sheet(
    out: &Path,
    roster: &Roster,
    column: &MarkColumn,
    marks: &[Mark],
    frontend: &dyn Frontend,
) -> Result<String> {
    let Filled { sheet, kept, changed } = gradebook::filled(roster, column, marks);
    Staged::new(out, &sheet).and_then(Staged::commit).map_err(|error| unwritable(out, &error))?;
    if !kept.is_empty() {
        let logins = listed_up_to(&kept, 10);
        frontend.warn(&format!(
            "the arena gives no mark to {logins}, so what the roster had in that column stays; check it"
        ));
    }
    if !changed.is_empty() {
        frontend.warn(&format!(
            "{} already had other marks for {}, which this sheet replaces; check that it is the right column",
            quoted(&column.name),
            listed_up_to(&changed, 10)
        ));
    }
    let kind = if column.is_new { "new column" } else { "column" };
    Ok(format!(
        "The sheet to import is {}, with the marks in the {kind} {}.",
        shown(out),
        quoted(&column.name)
    ))
}

/// Moodle's usual maximum is 100, where a rubric of 10 points would fail the whole class.
pub(super) fn warn_of_scale(column: &MarkColumn, rubric: &Rubric, frontend: &dyn Frontend) {
    let total = rubric.total();
    if let Some(maximum) = column.maximum.filter(|&maximum| total < maximum) {
        let name = quoted(&column.name);
        frontend.warn(&format!(
            "the rubric's total is {total}, and {name} is out of {maximum}; the marks aren't scaled"
        ));
    }
}
