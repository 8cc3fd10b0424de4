//! What `arena collect` prints: who was matched, who is missing, and what belongs to nobody. It touches nothing.

use super::command::CommandLine;
use super::csv;
use super::table::{STRONG, aligned, clipped, headed, styled};
use crate::classroom::collect::{Change, Collected, CollectedFile, Matched};
use crate::classroom::layout::REPLACED_FOLDER;
use crate::text::{counted, grouped};

/// `again` is the command that was run, and `class` the folder's name.
pub(crate) fn table(collected: &Collected, class: &str, again: &CommandLine) -> Vec<String> {
    let Collected { matched, missing, nobodys, .. } = collected;
    let all = counted((matched.len() + missing.len()) as u64, "student", "students");
    let mut lines =
        vec![styled(STRONG, &format!("{class} has work from {} of {all}.", grouped(matched.len() as u64)))];
    let rows = matched.iter().flat_map(|student| {
        student.files.iter().map(move |file| {
            let person = &student.person;
            vec![
                person.login.to_string(),
                clipped(&person.name, 28),
                clipped(&file.file, 44),
                notes(student, file),
            ]
        })
    });
    lines.push(String::new());
    lines.extend(headed("<", &["login", "name", "file", ""], rows));

    if !missing.is_empty() {
        lines.extend([
            String::new(),
            styled(
                STRONG,
                &format!("{} missing:", counted(missing.len() as u64, "student is", "students are")),
            ),
        ]);
        lines.extend(aligned(
            "<",
            missing.iter().map(|person| vec![person.login.to_string(), person.name.clone()]),
        ));
    }
    if let Some(first) = nobodys.first() {
        let count = counted(nobodys.len() as u64, "file or folder belongs", "files or folders belong");
        lines.extend([String::new(), styled(STRONG, &format!("{count} to nobody:"))]);
        lines.extend(nobodys.iter().map(|stray| format!("  {}: {}", stray.name, stray.reason)));
        let assign = again.clone().with([format!("--assign={}=LOGIN", first.name)]);
        lines.push(format!("To assign one by hand, once and for all: {assign}"));
    }
    lines
}

fn notes(student: &Matched, file: &CollectedFile) -> String {
    let change = match student.change {
        Change::New | Change::Unchanged => None,
        Change::Updated => Some("updated"),
        Change::NewerKept => Some("kept, since it is newer than this download's"),
        Change::NotInDownload => Some("kept from an earlier download"),
    };
    let earlier = (student.replaced > 0).then(|| {
        format!(
            "{} in {REPLACED_FOLDER}/",
            counted(student.replaced as u64, "earlier file is", "earlier files are")
        )
    });
    let notes = [file.late.then_some("late"), change, earlier.as_deref(), file.problem.as_deref()];
    notes.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

/// A row for each file, each missing student, and each file that is nobody's.
pub(crate) fn sheet(collected: &Collected) -> Vec<u8> {
    let row = |cells: [&str; 6]| cells.map(String::from).to_vec();
    let files = collected.matched.iter().flat_map(|student| {
        student.files.iter().map(move |file| {
            let person = &student.person;
            row([
                person.login.as_str(),
                &person.name,
                "matched",
                &file.file,
                &file.from,
                &notes(student, file),
            ])
        })
    });
    let missing = collected
        .missing
        .iter()
        .map(|person| row([person.login.as_str(), &person.name, "missing", "", "", ""]));
    let nobodys =
        collected.nobodys.iter().map(|stray| row(["", "", "nobody's", "", &stray.name, &stray.reason]));
    csv::sheet(&["login", "name", "status", "file", "from", "note"], files.chain(missing).chain(nobodys))
}
