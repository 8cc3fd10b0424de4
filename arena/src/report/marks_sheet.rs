//! `authors.csv`, the sheet of scores: a row for each author, or for each enrolled student.
//! It reads the time zone.

use std::collections::HashSet;

use super::csv;
use super::listing::local_time;
use crate::analysis::details::Details;
use crate::classroom::roster::{Roster, RowOf};
use crate::classroom::work::{ClassWork, NO_FILE, StudentWork};
use crate::games::Info;

pub(crate) fn authors_sheet(
    game: &Info,
    class: &ClassWork<'_>,
    details: &Details,
    roster: Option<&Roster>,
) -> Vec<u8> {
    let everyone = all_authors(class);
    let roster = roster.unwrap_or(&everyone);
    let own_columns = &roster.sheet.header.cells;

    let beats = format!("beats_{}", game.builtins[0].name);
    let ours = ["status", "reason", "rank", "score", "low", "high", "panel_score", "panel_low", "panel_high"];
    let ours = ours.into_iter().chain([&beats, "entry", "file", "sha256", "arrived", "student_rank"]);
    let ours = ours.chain(game.effort).map(|name| {
        let is_taken = own_columns.iter().any(|theirs| theirs.eq_ignore_ascii_case(name));
        if is_taken { format!("arena_{name}") } else { name.to_owned() }
    });
    let header: Vec<String> = own_columns.iter().cloned().chain(ours).collect();

    let nothing = StudentWork::default();
    let mut listed = HashSet::new();
    let rows = roster.sheet.rows.iter().zip(&roster.rows).filter_map(|(row, &of)| {
        let ours = match of {
            RowOf::Student(index) if !listed.insert(index) => return None,
            RowOf::Student(index) => {
                cells(class, class.students.get(&roster.students[index].login).unwrap_or(&nothing), details)
            }
            RowOf::NoLogin => vec![String::new(), "the roster gives no login".into()],
            RowOf::NoStudent => Vec::new(),
        };
        let mut cells = [row.cells.clone(), ours].concat();
        cells.resize(header.len(), String::new());
        Some(cells)
    });
    csv::sheet(&header.iter().map(String::as_str).collect::<Vec<_>>(), rows)
}

/// The roster of a class that gave none: everyone who handed something in, from the best down.
fn all_authors(class: &ClassWork<'_>) -> Roster {
    let mut authors: Vec<_> = class.students.iter().collect();
    authors.sort_by_key(|(_, student)| student.rank.unwrap_or(usize::MAX));
    let rows = authors.into_iter().map(|(login, student)| {
        let mut files = student.work.files().chain(student.doubts.iter().map(|&(origin, _)| origin));
        let declared = files.find_map(|origin| origin.author.clone());
        (login.to_string(), vec![login.to_string(), declared.unwrap_or_default()])
    });
    Roster::of_rows(&["login".into(), "author".into()], &rows.collect::<Vec<_>>())
}

/// The arena's own cells of one student's row.
fn cells(class: &ClassWork<'_>, student: &StudentWork<'_>, details: &Details) -> Vec<String> {
    let best = student.work.ranked.first().map(|&(standing, _)| standing);
    let origin = student.work.files().next();
    let mut reasons = [student.flags.clone(), class.reasons_where(student, |_| true)].concat();
    reasons.extend((student.status() == "missing").then(|| NO_FILE.into()));
    let reference = best.and_then(|best| details.entries.get(&best.name)?.panel);
    let rank = best.map(|best| best.rank.to_string()).unwrap_or_default();
    let mut cells = vec![student.status().to_owned(), reasons.join(" | "), rank];
    cells.extend(best.map(|best| csv::estimate(&best.estimate)).unwrap_or_default());
    cells.extend(reference.map(|reference| csv::estimate(&reference.estimate)).unwrap_or_default());
    let rest = [
        reference.map(|reference| reference.verdict().to_owned()),
        best.map(|best| best.name.clone()),
        origin.map(|origin| origin.file.clone()),
        origin.and_then(|origin| origin.sha256.clone()),
        origin.and_then(|origin| origin.arrival()).map(local_time),
        student.rank.map(|rank| rank.to_string()),
        best.and_then(|best| best.effort).map(csv::share),
    ];
    cells.extend(rest.map(Option::unwrap_or_default));
    cells
}
