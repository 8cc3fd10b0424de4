//! What `arena marks` prints: each student's mark, with its parts. It touches nothing.

use super::csv;
use super::table::{STRONG, headed, styled};
use crate::classroom::mark::Mark;
use crate::text::{counted, grouped};

/// The names of the parts that anyone has. A penalty comes last, and only some have it.
fn part_names(marks: &[Mark]) -> Vec<&str> {
    let most = marks.iter().map(|mark| &mark.parts).max_by_key(|parts| parts.len());
    most.into_iter().flatten().map(|part| &*part.name).collect()
}

/// The header, and a row for each student.
fn cells(marks: &[Mark]) -> (Vec<&str>, impl Iterator<Item = Vec<String>>) {
    let parts = part_names(marks);
    let count = parts.len();
    let rows = marks.iter().map(move |mark| {
        let mut row = vec![mark.login.to_string(), mark.status.to_owned()];
        let points = (0..count).map(|index| mark.parts.get(index).map(|part| part.points));
        row.extend(
            [mark.mark]
                .into_iter()
                .chain(points)
                .map(|points| points.map_or(String::new(), |points| points.to_string())),
        );
        row
    });
    ([vec!["login", "status", "mark"], parts].concat(), rows)
}

pub(crate) fn table(marks: &[Mark], total: f64) -> Vec<String> {
    let marked = marks.iter().filter(|mark| mark.mark.is_some()).count();
    let students = counted(marks.len() as u64, "student", "students");
    let heading = format!("Marks out of {total}, for {} of {students}", grouped(marked as u64));
    let (names, rows) = cells(marks);
    let mut lines = vec![styled(STRONG, &heading), String::new()];
    lines.extend(headed("<<>", &names, rows));
    let notes = marks.iter().filter(|mark| mark.status != "missing" && !mark.reason.is_empty());
    let notes: Vec<String> = notes.map(|mark| format!("  {}: {}", mark.login, mark.reason)).collect();
    if !notes.is_empty() {
        lines.extend([String::new(), "Notes:".to_owned()]);
        lines.extend(notes);
    }
    lines
}

pub(crate) fn sheet(marks: &[Mark]) -> Vec<u8> {
    let (mut names, rows) = cells(marks);
    names.extend(["entry", "reason"]);
    let with_notes = |(mut row, mark): (Vec<String>, &Mark)| {
        row.extend([mark.entry.clone().unwrap_or_default(), mark.reason.clone()]);
        row
    };
    csv::sheet(&names, rows.zip(marks).map(with_notes))
}
