//! One enrolled student, as a row of the roster describes them. It touches nothing.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use unicode_normalization::UnicodeNormalization;

use super::columns::{Columns, simplified};
use super::sheet::Row;
use crate::classroom::deadline::Deadline;
use crate::classroom::login::{Login, name_key};
use crate::text::{decimal, quoted};

/// The names in the rows that Canvas adds, and of its test student, as [`simplified`] gives them.
const NO_PEOPLE: [&str; 5] = ["pointspossible", "manualposting", "muted", "studenttest", "teststudent"];
const STAFF: [&str; 6] = ["instructor", "teacher", "ta", "reader", "tutor", "observer"];

#[derive(Clone, Debug)]
pub(crate) struct Student {
    pub login: Login,
    /// The login as the roster has it, with any domain.
    pub(super) typed_login: String,
    /// It is empty if the roster has no names.
    pub name: String,
    pub platform_id: Option<u64>,
    pub github: Option<String>,
    /// Their mail address, student number and the like.
    pub(super) aliases: Vec<String>,
    /// A deadline of their own.
    pub deadline: Option<Deadline>,
    /// What the teacher has entered for work that a platform marked as late.
    pub days_late: Option<u32>,
    /// What the platform says of their submission: how many days late it is, and when it came.
    pub reported_days_late: Option<u32>,
    pub modified: Option<Timestamp>,
    /// Whether the roster has a column for that time, and says that nothing has come.
    pub has_no_submission: bool,
}

/// Whether a row is a platform's own, or a member of staff's.
pub(super) fn is_no_student(row: &Row, columns: &Columns) -> bool {
    let is_staff = columns.role.is_some_and(|role| STAFF.contains(&&*simplified(&row.cells[role])));
    is_staff || columns.canvas_name.is_some_and(|name| NO_PEOPLE.contains(&&*simplified(&row.cells[name])))
}

/// The cells that are to give days or a time, and don't. Only late work needs them, so they are no error.
pub(super) fn unreadable_cells(row: &Row, columns: &Columns, zone: &TimeZone) -> Vec<usize> {
    let given = |column: Option<usize>| column.filter(|&column| is_given(&row.cells[column]));
    let days_late = given(columns.days_late).filter(|&column| days(&row.cells[column]).is_none());
    let modified =
        given(columns.modified).filter(|&column| Deadline::parse(&row.cells[column], zone).is_err());
    let status = columns.status.filter(|&column| {
        extension_in_status(&row.cells[column]).is_some_and(|text| Deadline::parse(text, zone).is_err())
    });
    days_late.into_iter().chain(modified).chain(status).collect()
}

fn is_given(cell: &str) -> bool {
    !["", "none", "no", "na"].contains(&&*simplified(cell))
}

impl Student {
    /// `None` for a row that has nothing to know a student by.
    pub(super) fn of(
        row: &Row,
        header: &Row,
        columns: &Columns,
        zone: &TimeZone,
    ) -> Result<Option<Self>, String> {
        let cell =
            |column: Option<usize>| column.map(|column| &*row.cells[column]).filter(|text| is_given(text));
        let known_by = [columns.login].into_iter().chain(columns.aliases.iter().copied());
        // `no` and `na` may be someone's login.
        let aliases: Vec<String> = known_by
            .map(|column| row.cells[column].clone())
            .filter(|text| !simplified(text).is_empty())
            .collect();
        let Some(typed_login) = aliases.first().filter(|text| !Login::new(text).as_str().is_empty()) else {
            return Ok(None);
        };
        let deadline = cell(columns.deadline).map(|text| Deadline::parse(text, zone)).transpose();
        let deadline = deadline.map_err(|problem| {
            let name = quoted(columns.deadline.map_or("", |column| &header.cells[column]));
            let fix = format!("or, if {name} holds no deadlines, give --deadline-column none");
            format!("line {}: {problem}; {fix}", row.line)
        })?;
        let extension = cell(columns.status)
            .and_then(extension_in_status)
            .and_then(|text| Deadline::parse(text, zone).ok());
        let names: Vec<&str> = columns.name.iter().map(|&column| &*row.cells[column]).collect();
        Ok(Some(Self {
            login: Login::new(typed_login),
            typed_login: typed_login.to_lowercase(),
            name: names.join(" ").trim().to_owned(),
            platform_id: cell(columns.platform_id).and_then(platform_id),
            github: cell(columns.github).map(str::to_lowercase),
            deadline: deadline.into_iter().chain(extension).max_by_key(Deadline::start),
            has_no_submission: columns.modified.is_some() && cell(columns.modified).is_none(),
            days_late: cell(columns.days_late).and_then(days),
            reported_days_late: cell(columns.status).and_then(days_in_status),
            modified: cell(columns.modified).and_then(|text| Some(Deadline::parse(text, zone).ok()?.start())),
            aliases,
        }))
    }

    pub(super) fn known_as(login: &str) -> Self {
        Self {
            login: Login::new(login),
            typed_login: login.to_owned(),
            name: String::new(),
            platform_id: None,
            github: None,
            aliases: Vec::new(),
            deadline: None,
            days_late: None,
            reported_days_late: None,
            modified: None,
            has_no_submission: false,
        }
    }

    /// Whether two rows with one login are of the same person, as they are for someone in two sections.
    pub(super) fn is_also(&self, other: &Self) -> bool {
        let differ = |a: &str, b: &str| !a.is_empty() && !b.is_empty() && a != b;
        let has_domain = |student: &Self| student.typed_login.contains(['@', '\\']);
        let is_other_domain = has_domain(self) && has_domain(other) && self.typed_login != other.typed_login;
        !is_other_domain && !differ(&name_key(&self.name), &name_key(&other.name))
    }
}

/// Canvas has a bare number, and Moodle a word before it, as in `Participant 101`.
fn platform_id(text: &str) -> Option<u64> {
    let word = text.trim_end_matches(|c: char| c.is_ascii_digit());
    (word.is_empty() || word.len() > 4).then(|| text[word.len()..].parse().ok())?
}

/// As in `2`, `1,5` or `2 days`. A day that has begun counts.
fn days(text: &str) -> Option<u32> {
    let number =
        decimal(text.nfkc().collect::<String>().to_lowercase().trim_end_matches(['d', 'a', 'y', 's']))?;
    (0.0..=10_000.0).contains(&number).then(|| number.ceil() as u32)
}

/// As in `Submitted for grading - 2 days 3 hours late`.
fn days_in_status(status: &str) -> Option<u32> {
    let span = status
        .split(" - ")
        .map(str::trim)
        .find_map(|part| part.strip_suffix(" late").or(part.strip_suffix(" zu spät")))?;
    Some(match span.split_whitespace().collect::<Vec<_>>()[..] {
        [count, "day" | "days" | "Tag" | "Tage", ref rest @ ..] => days(count)? + u32::from(!rest.is_empty()),
        _ => 1,
    })
}

/// The date in `Submitted for grading - Extension granted until: Friday, 5 March 2027, 5:00 PM`.
fn extension_in_status(status: &str) -> Option<&str> {
    status.split(" - ").find_map(|part| Some(part.split_once("until: ").or(part.split_once("bis: "))?.1))
}
