//! The roster of enrolled students, and finding them by a login, a name or the name of a file.
//! It reads the roster's file.

mod columns;
mod mark_column;
mod sheet;
mod student;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashMap};

use columns::Columns;
use jiff::tz::TimeZone;
pub(crate) use mark_column::MarkColumn;
use sheet::Unreadable;
pub(crate) use sheet::{Row, Sheet};
pub(crate) use student::Student;

use super::deadline::{Deadline, Deadlines};
use super::login::{Login, name_key, plain_words};
use crate::store::checkpoint::RosterFile;
use crate::text::{counted, quoted, shown};

/// No login or name has more words than this.
const LONGEST_LOGIN: usize = 6;

#[derive(Debug, Default)]
pub(crate) struct Roster {
    pub sheet: Sheet,
    /// Each student once, in the order of the rows.
    pub students: Vec<Student>,
    /// What each row of the sheet is.
    pub rows: Vec<RowOf>,
    /// What was read in a way that the teacher should know of.
    pub warnings: Vec<String>,
    /// The columns that the sheet of marks leaves out.
    pub not_to_import: Vec<usize>,
    identity_columns: Vec<usize>,
    deadline_column: Option<usize>,
    by_login: HashMap<Login, usize>,
    by_name: HashMap<String, Vec<usize>>,
    /// By the plain words of a login or an alias.
    by_words: HashMap<Vec<String>, Vec<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RowOf {
    /// An index into [`Roster::students`].
    Student(usize),
    /// A row without a login, such as one of totals.
    NoLogin,
    /// A platform's own row, or a member of staff's.
    NoStudent,
}

impl Roster {
    /// An error has the file's name, the cause and how to fix it.
    pub fn read(file: &RosterFile) -> Result<Self, String> {
        let roster =
            sheet::read_bytes(&file.path).and_then(|bytes| Self::parse(&bytes, file, &TimeZone::system()));
        roster.map_err(|problem| format!("the roster {} {problem}", shown(&file.path)))
    }

    pub(super) fn parse(bytes: &[u8], file: &RosterFile, zone: &TimeZone) -> Result<Self, String> {
        let login = file.login.as_deref();
        let sheet = Sheet::parse(bytes, |header| columns::login_column(header, login));
        let sheet = sheet.map_err(|why| match (why, login) {
            (Unreadable::Because(problem), _) => problem,
            (Unreadable::NoHeader, Some(name)) => {
                format!("has no column called {}; check --login-column", quoted(name))
            }
            (Unreadable::NoHeader, None) => {
                "has no column called login, username, email or ID; give it a header \
                                             with one, or name the right column with --login-column"
                    .to_owned()
            }
        })?;
        let roster = Self::of_sheet(sheet, file, zone)?;
        if roster.students.is_empty() {
            return Err("has no students under its header; export it again".into());
        }
        Ok(roster)
    }

    fn of_sheet(sheet: Sheet, file: &RosterFile, zone: &TimeZone) -> Result<Self, String> {
        let columns = Columns::find(&sheet.header.cells, file.login.as_deref(), file.deadline.as_deref())?;
        let mut found = Vec::new();
        for row in &sheet.rows {
            let is_student = !student::is_no_student(row, &columns);
            found.push(is_student.then(|| Student::of(row, &sheet.header, &columns, zone)).transpose()?);
        }
        keep_domains_where_needed(found.iter_mut().flatten().flatten().collect());

        let mut roster = Self {
            identity_columns: columns.of_identity(),
            deadline_column: columns.deadline.or(columns.status),
            not_to_import: columns.not_to_import(),
            ..Self::default()
        };
        let mut first_lines = Vec::new();
        for (row, student) in sheet.rows.iter().zip(found) {
            let of = match student {
                None => RowOf::NoStudent,
                Some(None) => RowOf::NoLogin,
                Some(Some(student)) => RowOf::Student(match roster.by_login.get(&student.login) {
                    Some(&index) => roster.merge(index, student, [first_lines[index], row.line])?,
                    None => {
                        first_lines.push(row.line);
                        roster.enrol(student)
                    }
                }),
            };
            roster.rows.push(of);
        }
        let students = sheet.rows.iter().zip(&roster.rows).filter(|(_, of)| matches!(of, RowOf::Student(_)));
        let mut unreadable = BTreeMap::new();
        for (row, _) in students {
            student::unreadable_cells(row, &columns, zone)
                .into_iter()
                .for_each(|column| _ = unreadable.entry(column).or_insert(row));
        }
        roster.warnings.extend(unreadable.into_iter().map(|(column, row)| {
            let [name, cell] = [&sheet.header, row].map(|row| quoted(&row.cells[column]));
            let form = if Some(column) == columns.days_late {
                "a number of days"
            } else {
                "a time as 2027-03-01 17:00"
            };
            format!(
                "the roster has {cell} under {name} in line {}, and such cells are passed over; write {form}",
                row.line
            )
        }));
        Ok(Self { sheet, ..roster })
    }

    /// A roster whose logins are known already, with the cells of each row.
    pub(crate) fn of_rows(header: &[String], rows: &[(String, Vec<String>)]) -> Self {
        let row = |cells: &[String]| Row { line: 0, cells: cells.to_vec(), originals: cells.to_vec() };
        let mut roster = Self::default();
        roster.sheet.header = row(header);
        for (login, cells) in rows {
            let student = (!login.is_empty()).then(|| roster.enrol(Student::known_as(login)));
            roster.rows.push(student.map_or(RowOf::NoLogin, RowOf::Student));
            roster.sheet.rows.push(row(cells));
        }
        roster
    }

    fn enrol(&mut self, student: Student) -> usize {
        let index = self.students.len();
        self.by_login.insert(student.login.clone(), index);
        if !name_key(&student.name).is_empty() {
            self.by_name.entry(name_key(&student.name)).or_default().push(index);
        }
        // A short number would match the 1 of `lab-1`.
        let is_telling = |alias: &Login| alias.as_str().len() > 3 || alias.as_str().parse::<u32>().is_err();
        let aliases = student.aliases.iter().map(|alias| Login::new(alias)).filter(is_telling);
        for alias in aliases.chain([student.login.clone()]) {
            let holders = self.by_words.entry(plain_words(alias.as_str())).or_default();
            holders.extend((holders.last() != Some(&index)).then_some(index));
        }
        self.students.push(student);
        index
    }

    /// Takes in a further row of a student.
    fn merge(&mut self, index: usize, again: Student, [first, second]: [u64; 2]) -> Result<usize, String> {
        let student = &mut self.students[index];
        let both = format!("has {} in both line {first} and line {second}", quoted(student.login.as_str()));
        if !student.is_also(&again) {
            return Err(format!("{both}, with different names; give each student a login of their own"));
        }
        match (&student.deadline, &again.deadline) {
            (Some(one), Some(other)) if one != other => {
                return Err(format!("{both}, with different deadlines; make them the same"));
            }
            (Some(only), None) | (None, Some(only)) => {
                self.warnings.push(format!("the roster {both}, and only one has a deadline; {only} counts"));
            }
            _ => {}
        }
        student.deadline = student.deadline.take().or(again.deadline);
        student.days_late = student.days_late.or(again.days_late);
        Ok(index)
    }

    pub fn student(&self, login: &Login) -> Option<&Student> {
        self.by_login.get(login).map(|&index| &self.students[index])
    }

    pub fn has(&self, login: &Login) -> bool {
        self.by_login.contains_key(login)
    }

    /// The student with this login, or else all who have it as a name or as an alias.
    pub fn called(&self, text: &str) -> Vec<&Student> {
        let login = Login::new(text);
        let own = self.by_login.get(&login).map(std::slice::from_ref);
        let others = || self.by_name.get(&name_key(text)).or(self.by_words.get(&plain_words(login.as_str())));
        own.or_else(|| others().map(Vec::as_slice))
            .into_iter()
            .flatten()
            .map(|&index| &self.students[index])
            .collect()
    }

    /// The students whose login or alias is among a name's words, each with the number of words before it.
    /// In `ann-lee-mine`, the login `ann-lee` hides `ann` and `lee`.
    pub fn named_in(&self, name: &str) -> Vec<(usize, &Student)> {
        let words = plain_words(name);
        let mut found = Vec::new();
        let mut covered = 0;
        for start in 0..words.len() {
            let ends = (covered.max(start) + 1..=words.len().min(start + LONGEST_LOGIN)).rev();
            if let Some((end, holders)) =
                ends.into_iter().find_map(|end| Some((end, self.by_words.get(&words[start..end])?)))
            {
                covered = end;
                found.extend(holders.iter().map(|&index| (start, &self.students[index])));
            }
        }
        found
    }

    /// The students whose whole name, of two words or more, is among a text's words.
    pub fn with_name_in(&self, text: &str) -> Vec<&Student> {
        let words = plain_words(text);
        let runs = (2..=LONGEST_LOGIN).flat_map(|length| words.windows(length));
        let holders = runs.filter_map(|run| self.by_name.get(&name_key(&run.join(" "))));
        holders.flatten().map(|&index| &self.students[index]).collect()
    }

    /// The class's deadline, with the students' own.
    pub fn deadlines(&self, class: Option<Deadline>) -> Deadlines {
        let own = |student: &Student| Some((student.login.to_string(), student.deadline.clone()?));
        Deadlines { class, later: self.students.iter().filter_map(own).collect() }
    }

    /// Says for how many students the roster overrides the class's deadline, since a platform adds that column unasked.
    pub fn note_on_deadlines(&self, class: Option<&Deadline>) -> Option<String> {
        let column = quoted(&self.sheet.header.cells[self.deadline_column?]);
        let own = self.students.iter().filter_map(|student| student.deadline.as_ref());
        let count = own.filter(|own| class.is_none_or(|class| class.is_before(own.start()))).count();
        let students = counted(Some(count as u64).filter(|&count| count > 0)?, "student", "students");
        Some(match class {
            Some(class) => format!(
                "The roster's column {column} gives {students} longer than the deadline, {class}; \
                 --deadline-column none turns that off."
            ),
            None => format!(
                "The roster's column {column} has a date for {students}, but the class has no deadline to extend; \
                 give one with --deadline."
            ),
        })
    }
}

/// `ann@one.example` and `ann@two.example` are two students, so they become `ann.one.example` and `ann.two.example`.
fn keep_domains_where_needed(mut students: Vec<&mut Student>) {
    students.sort_by(|a, b| a.login.cmp(&b.login));
    for same in students.chunk_by_mut(|a, b| a.login == b.login) {
        if same.iter().any(|other| !same[0].is_also(other)) {
            for student in same {
                student.login = Login::new(&student.typed_login.replace(['@', '\\'], "."));
            }
        }
    }
}
