//! The roster of enrolled students, read from the CSV file that a course system or a spreadsheet saved.

use std::collections::HashMap;
use std::io::Read;

use jiff::tz::TimeZone;

use super::deadline::Deadline;
use crate::store::checkpoint::RosterFile;
use crate::text::{decoded, io_reason, listed, printable, quoted, shown};

const MAX_BYTES: u64 = 8 << 20;
const MAX_COLUMNS: usize = 1000;
const MAX_STUDENTS: usize = 20_000;
/// The header must be among this many rows that have text.
const TITLE_ROWS: usize = 50;
/// The names of the column of logins, as [`simplified`] gives them. The first wins over the others.
const LOGIN_NAMES: &[&str] = &[
    "login",
    "loginid",
    "loginname",
    "sisloginid",
    "username",
    "user",
    "userid",
    "uid",
    "account",
    "netid",
    "unixlogin",
    "benutzername",
    "anmeldename",
    "kennung",
];
const DEADLINE_NAMES: &[&str] =
    &["deadline", "extension", "laterdeadline", "extendeddeadline", "due", "duedate", "frist"];

/// The enrolled students.
#[derive(Debug, PartialEq)]
pub struct Roster {
    /// The names of its columns.
    pub header: Vec<String>,
    /// Each student's login, as [`login_key`] gives it, and a cell for each column.
    pub students: Vec<(String, Vec<String>)>,
    /// The later deadlines, by login.
    pub later: HashMap<String, Deadline>,
}

/// A login without its case, the domain of a mail address, or the `#` that some course systems put before it.
pub fn login_key(login: &str) -> String {
    login.split('@').next().unwrap_or_default().trim().trim_start_matches('#').to_lowercase()
}

/// A line's number, and its cells.
type Row = (u64, Vec<String>);

impl Roster {
    /// An error has the file's name, the cause and how to fix it.
    pub fn read(columns: &RosterFile) -> Result<Self, String> {
        let path = &columns.path;
        let mut bytes = Vec::new();
        let read =
            std::fs::File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
        let roster = match (read, &bytes[..]) {
            (Err(error), _) => Err(format!("can't be read ({}); check the path", io_reason(&error))),
            (Ok(size), _) if size as u64 > MAX_BYTES => {
                Err(format!("is over {} MiB; export only the class list", MAX_BYTES >> 20))
            }
            (_, [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..]) => {
                Err("is a workbook; save it as CSV".to_owned())
            }
            _ => Self::parse(&decoded(&bytes), columns, &TimeZone::system()),
        };
        roster.map_err(|problem| format!("the roster {} {problem}", shown(path)))
    }

    /// Whether a student has this login, which must be as [`login_key`] gives it.
    pub(crate) fn has(&self, login: &str) -> bool {
        !login.is_empty() && self.students.iter().any(|(enrolled, _)| enrolled == login)
    }

    fn parse(text: &str, columns: &RosterFile, zone: &TimeZone) -> Result<Self, String> {
        let login_column = columns.login.as_deref();
        let deadline_column = columns.deadline.as_deref();
        // A title may hold such a word too, as in `User: Smith`. The header has no colon, and is the widest.
        let header = |separator: u8, (line, cells): Row| {
            let name = &cells[*columns_called(&cells, login_column, LOGIN_NAMES).first()?];
            Some(((name.ends_with(':'), std::cmp::Reverse(cells.len())), line, separator))
        };
        let headers = b",;\t|".iter().flat_map(|&separator| {
            rows(text, separator).take(TITLE_ROWS).filter_map(move |row| header(separator, row))
        });
        let (_, start, separator) = headers.min().ok_or_else(|| match login_column {
            _ if text.contains('\0') => {
                "holds NUL characters, so it is no plain text; save it as CSV in UTF-8".to_owned()
            }
            Some(name) => format!("has no column called {}; check --login-column", quoted(name)),
            None => {
                "has no column called login or username; name the right one with --login-column".to_owned()
            }
        })?;
        let mut rows: Vec<Row> =
            rows(text, separator).skip_while(|(line, _)| *line < start).take(MAX_STUDENTS + 2).collect();
        let width = rows.iter().map(|(_, cells)| cells.len()).max().unwrap_or(0);
        if width > MAX_COLUMNS || rows.len() > MAX_STUDENTS + 1 {
            return Err(format!(
                "has over {MAX_COLUMNS} columns or {MAX_STUDENTS} students; export only the class list"
            ));
        }
        if let Some((line, _)) = rows.iter().find(|(_, cells)| cells.len() > rows[0].1.len()) {
            return Err(format!(
                "has more cells in line {line} than its header has names; put quotes around a cell that holds the separator, or name the column"
            ));
        }
        rows.iter_mut().for_each(|(_, cells)| cells.resize(width, String::new()));
        let header = rows.remove(0).1;
        let login =
            only_column(&header, login_column, LOGIN_NAMES, "login")?.expect("the header was found by it");
        let deadline = if deadline_column == Some("none") {
            None
        } else {
            only_column(&header, deadline_column, DEADLINE_NAMES, "deadline")?
        };

        let mut students = Vec::new();
        let mut later = HashMap::new();
        let mut line_of_login = HashMap::new();
        for (line, cells) in rows {
            let key = login_key(&cells[login]);
            if let Some(earlier) = line_of_login.insert(key.clone(), line).filter(|_| !key.is_empty()) {
                return Err(format!("has {} in both line {earlier} and line {line}; keep one", quoted(&key)));
            }
            let is_given =
                |&column: &usize| !["", "none", "no", "na"].contains(&&*simplified(&cells[column]));
            if let Some(column) = deadline.filter(is_given) {
                let name = quoted(&header[column]);
                let fix = format!("or, if {name} holds no deadlines, give --deadline-column none");
                let time = Deadline::parse(&cells[column], zone)
                    .map_err(|problem| format!("line {line}: {problem}; {fix}"))?;
                later.insert(key.clone(), time);
            }
            students.push((key, cells));
        }
        if students.is_empty() {
            return Err("has no students under its header; export it again".into());
        }
        Ok(Self { header, students, later })
    }
}

/// The rows that have text, without the empty cells at their ends.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let rows = reader.into_records().flatten().map(|record| {
        let mut cells: Vec<String> = record
            .iter()
            .take(2 * MAX_COLUMNS)
            .map(|cell| {
                // After a space, the reader takes quotes for text.
                let cell = cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
                printable(
                    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell).trim(),
                    10_000,
                )
            })
            .collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        (record.position().map_or(0, |position| position.line()), cells)
    });
    rows.filter(|(_, cells)| !cells.is_empty())
}

/// A name without its case, spaces or punctuation.
fn simplified(name: &str) -> String {
    name.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
}

fn columns_called(header: &[String], given: Option<&str>, usual: &[&str]) -> Vec<usize> {
    let called = |names: &[&str]| -> Vec<usize> {
        (0..header.len()).filter(|&column| names.contains(&&*simplified(&header[column]))).collect()
    };
    match given {
        Some(name) => called(&[&simplified(name)]),
        None => Some(called(&usual[..1])).filter(|found| !found.is_empty()).unwrap_or_else(|| called(usual)),
    }
}

fn only_column(
    header: &[String],
    given: Option<&str>,
    usual: &[&str],
    what: &str,
) -> Result<Option<usize>, String> {
    match (&columns_called(header, given, usual)[..], given) {
        ([], Some(name)) => Err(format!("has no column called {}; check --{what}-column", quoted(name))),
        ([], None) => Ok(None),
        (&[column], _) => Ok(Some(column)),
        (several, _) => {
            let names: Vec<String> = several.iter().map(|&column| quoted(&header[column])).collect();
            Err(format!("could have the {what} in {}; name one with --{what}-column", listed(&names, "or")))
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn parse(text: &str) -> Result<Roster, String> {
        Roster::parse(text, &RosterFile::default(), &TimeZone::UTC)
    }

    #[test]
    fn a_title_is_not_the_header_and_a_mark_is_not_the_login() {
        for text in ["User:;Someone\n\nName;Username\nA;#S01", "Login\nName,Login,Due\nA,s01@example.edu,"] {
            assert_eq!(
                parse(text).map(|list| list.students.into_iter().map(|(login, _)| login).collect()),
                Ok(vec!["s01".to_owned()]),
                "{text}"
            );
        }
    }

    #[test]
    fn a_mistake_is_named() {
        for (text, cause) in [
            ("name,mail\na,b", "--login-column"),
            ("user,netid\na,b", "'user' or 'netid'"),
            ("login\na\nA", "line 2 and line 3"),
            ("login,due\na,03/04/2027", "line 2: '03/04/2027' is ambiguous"),
            ("l\0o\0g\0i\0n\0\n\0a\0", "save it as CSV in UTF-8"),
            ("\0l\0o\0g\0i\0n\0\n\0a", "save it as CSV in UTF-8"),
            ("login\n", "no students"),
            ("name,login\nb, a,c", "more cells in line 2"),
        ] {
            assert!(parse(text).is_err_and(|error| error.contains(cause)), "{text}: {:?}", parse(text));
        }
    }

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn any_text_gives_whole_rows_or_one_line(text in "(login|due|[a ,;\t\"\n\u{1b}]){0,20}") {
            match parse(&text) {
                Ok(list) => prop_assert!(list.students.iter().all(|(_, cells)| cells.len() == list.header.len())),
                Err(error) => prop_assert!(!error.contains(char::is_control)),
            }
        }
    }
}
