//! Who and what gets no mark on the teacher's word, when the marks are made. It touches nothing.
//!
//! A run can't apply `--disqualify` to work that comes after it, or to a login that only a later roster explains.

use std::collections::BTreeMap;

use globset::GlobMatcher;

use super::admission::Admission;
use super::class_record::ClassRecord;
use super::layout::entry_name_in;
use super::login::Login;
use super::roster::Roster;
use super::settings::values::FromText;
use super::targets::{names_file, split_reason};
use crate::entries::LeftOutKind;
use crate::text::{quoted, suggestion};

pub(crate) struct Bans {
    /// Each disqualified student, and why if the teacher has said.
    students: BTreeMap<Login, Option<String>>,
    disqualified_files: Vec<GlobMatcher>,
    excluded_files: Vec<GlobMatcher>,
}

impl Bans {
    /// From the run's own patterns, those of the class folder as it is now, and more `logins`.
    pub fn new(
        run: &ClassRecord,
        folder: Admission,
        logins: &[String],
        roster: &Roster,
    ) -> Result<Self, String> {
        let with = |recorded: &[String], more| {
            Ok::<_, String>([Vec::<GlobMatcher>::from_words(recorded)?, more].concat())
        };
        let login_in = |pattern: &GlobMatcher| Login::new(pattern.glob().glob());
        let (of_students, disqualified_files): (Vec<_>, _) = with(&run.disqualify, folder.disqualify)?
            .into_iter()
            .partition(|pattern| roster.has(&login_in(pattern)));
        if let Some(unknown) = logins.iter().find(|login| !roster.has(&Login::new(login))) {
            let known = roster.students.iter().map(|student| student.login.as_str());
            let fix = suggestion(unknown, known, "give a student's login");
            return Err(format!("--disqualify: {} isn't on the roster; {fix}", quoted(unknown)));
        }
        let students = of_students.iter().map(login_in).chain(logins.iter().map(|login| Login::new(login)));
        let students = students.map(|login| (login, None)).collect();
        Ok(Self { students, disqualified_files, excluded_files: with(&run.exclude, folder.exclude)? })
    }

    /// Takes each `NAME=TEXT` that names a disqualified student, and returns the others.
    pub fn take_reasons(&mut self, typed: &[String]) -> Result<Vec<String>, String> {
        let mut others = Vec::new();
        for reason in typed {
            let (name, text) = split_reason(reason)?;
            match self.students.get_mut(&Login::new(name)) {
                Some(why) => *why = Some(text),
                None => others.push(reason.clone()),
            }
        }
        Ok(others)
    }

    /// `None` unless the student is disqualified. The inner value is the teacher's reason.
    pub fn on_student(&self, login: &Login) -> Option<Option<&str>> {
        self.students.get(login).map(Option::as_deref)
    }

    pub fn on_file(&self, login: &Login, label: &str) -> Option<LeftOutKind> {
        let names = |patterns: &[GlobMatcher]| {
            patterns.iter().any(|pattern| names_file(pattern, label, entry_name_in(label)))
        };
        if self.students.contains_key(login) || names(&self.disqualified_files) {
            return Some(LeftOutKind::Disqualified);
        }
        names(&self.excluded_files).then_some(LeftOutKind::Excluded)
    }
}
