//! `authors.csv`, the sheet of marks: a row for each author, or for each enrolled student.
//! It reads the time zone.

use super::csv;
use super::listing::local_time;
use crate::analysis::details::Details;
use crate::classroom::marks::{Work, by_author};
use crate::classroom::roster::{Roster, login_key};
use crate::games::Info;
use crate::store::run_record::RunRecord;
use crate::text::listed;
use crate::tournament::Results;

/// The sheet, and a warning for each author who isn't on the roster.
pub fn sheet(
    game: &Info,
    results: &Results,
    record: &RunRecord,
    details: &Details,
    roster: Option<&Roster>,
) -> (Vec<u8>, Vec<String>) {
    let authors = by_author(results, record);
    let everyone = Roster::of_authors(&authors);
    let roster = roster.unwrap_or(&everyone);

    let beats = format!("beats_{}", game.builtins[0].name);
    let ours = ["status", "reason", "rank", "score", "low", "high", "panel_score", "panel_low", "panel_high"];
    let ours = ours.into_iter().chain([&beats, "entry", "file", "sha256", "arrived"]).map(|name| {
        let is_taken = roster.header.iter().any(|theirs| theirs.eq_ignore_ascii_case(name));
        if is_taken { format!("arena_{name}") } else { name.to_owned() }
    });
    let header: Vec<String> = roster.header.iter().cloned().chain(ours).collect();

    let nothing = Work::default();
    let rows = roster.students.iter().map(|(login, own)| {
        let work = authors.get(login).filter(|_| !login.is_empty()).unwrap_or(&nothing);
        let is_classmate = |author: &str| login_key(author) != *login && roster.has(&login_key(author));
        let mut marks = cells(work, details, is_classmate);
        // A row without a login, such as one of totals, stays because a gradebook wants it back.
        if login.is_empty() {
            marks[0].clear();
            marks[1] = "the roster gives no login".into();
        }
        own.iter().cloned().chain(marks).collect()
    });
    let warnings = authors.iter().filter(|(login, _)| !roster.has(login)).map(|(login, work)| {
        let files: Vec<&str> = work.files().take(5).map(|origin| origin.file.as_str()).collect();
        format!(
            "{login} isn't on the roster, so {} got no mark; add the login, or leave that out with --exclude",
            listed(&files, "and")
        )
    });
    (csv::sheet(&header.iter().map(String::as_str).collect::<Vec<_>>(), rows), warnings.collect())
}

/// The arena's own cells of one student's row.
fn cells(work: &Work<'_>, details: &Details, is_classmate: impl Fn(&str) -> bool) -> Vec<String> {
    let best = work.ranked.first().map(|&(standing, _)| standing);
    let origin = work.files().next();
    let mut reasons = Vec::new();
    if let Some(author) =
        origin.and_then(|origin| origin.author.as_ref()).filter(|author| is_classmate(author))
    {
        reasons
            .push(format!("its file names {author} as the author, but counts for the account that owns it"));
    }
    reasons.extend(work.left_out.iter().take(5).map(|(out, _)| format!("{}: {}", out.file, out.reason)));
    reasons.extend(origin.is_none().then(|| "no file was handed in".into()));
    let reference = best.and_then(|best| details.entries.get(&best.name)?.panel);
    let rank = best.map(|best| best.rank.to_string()).unwrap_or_default();
    let mut cells = vec![work.status().to_owned(), reasons.join(" | "), rank];
    cells.extend(best.map(|best| csv::estimate(&best.estimate)).unwrap_or_default());
    cells.extend(reference.map(|reference| csv::estimate(&reference.estimate)).unwrap_or_default());
    let rest = [
        reference.map(|reference| reference.verdict().to_owned()),
        best.map(|best| best.name.clone()),
        origin.map(|origin| origin.file.clone()),
        origin.and_then(|origin| origin.sha256.clone()),
        origin.map(|origin| local_time(origin.arrived)),
    ];
    cells.extend(rest.map(Option::unwrap_or_default));
    cells
}
