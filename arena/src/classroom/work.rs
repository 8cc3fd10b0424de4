//! Which of a run's files count for which student, and the status that each student gets. It touches nothing.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::admission::BY_THE_TEACHER;
use super::class_record::{ClassRecord, Whose};
use super::flags::{Inspector, stand_in};
use super::login::Login;
use super::owners::{Owners, is_like_a_login, is_work};
use super::roster::Roster;
use crate::entries::{LeftOut, LeftOutKind, Origin};
use crate::text::listed_up_to;
use crate::tournament::{Results, Standing};

/// How many files or students a message names.
const MOST_NAMED: usize = 5;
/// The reason that goes with the status `missing`.
pub(crate) const NO_FILE: &str = "no file was handed in";

/// All that one author handed in.
#[derive(Default)]
pub struct Work<'a> {
    /// From the best down.
    pub ranked: Vec<(&'a Standing, &'a Origin)>,
    /// The one that came nearest to playing is first.
    pub left_out: Vec<(&'a LeftOut, &'a Origin)>,
}

impl Work<'_> {
    /// The word in the `status` column of `authors.csv`.
    pub fn status(&self) -> &'static str {
        match (self.ranked.first(), self.left_out.first()) {
            (Some(_), _) => "ranked",
            (None, Some((out, _))) => out.kind.word(),
            (None, None) => "missing",
        }
    }

    /// Each of the author's files. The one that the mark rests on is first.
    pub fn files(&self) -> impl Iterator<Item = &Origin> {
        self.ranked.iter().map(|&(_, origin)| origin).chain(self.left_out.iter().map(|&(_, origin)| origin))
    }
}

/// One student's part in a run.
#[derive(Default)]
pub(crate) struct StudentWork<'a> {
    pub work: Work<'a>,
    /// Each file that may be theirs, and why that isn't sure.
    pub doubts: Vec<(&'a Origin, String)>,
    /// One more than the number of students whose best entry has a better rank.
    pub rank: Option<usize>,
    /// What the teacher should know. It names classmates, so the student doesn't see it.
    pub flags: Vec<String>,
}

impl StudentWork<'_> {
    pub fn status(&self) -> &'static str {
        if self.work.ranked.is_empty() && !self.doubts.is_empty() { "unsure" } else { self.work.status() }
    }
}

/// A run, student by student. Sparring entries and shipped strategies are nobody's.
pub(crate) struct ClassWork<'a> {
    /// All who have a file, whether or not they are enrolled.
    pub students: BTreeMap<Login, StudentWork<'a>>,
    /// The rank of each enrolled student's best entry, from the best down.
    pub best_ranks: Vec<usize>,
    pub class: &'a ClassRecord,
}

impl<'a> ClassWork<'a> {
    /// `is_enrolled` picks the students who are ranked among each other.
    pub fn new(
        results: &'a Results,
        owners: &Owners<'a>,
        class: &'a ClassRecord,
        is_enrolled: &dyn Fn(&Login) -> bool,
    ) -> Self {
        let mut students: BTreeMap<Login, StudentWork<'a>> = BTreeMap::new();
        let mut file =
            |found: Option<(&'a Origin, Whose)>, add: &dyn Fn(&mut Work<'a>, &'a Origin)| match found {
                Some((origin, _)) if !is_work(origin) => {}
                Some((origin, Whose::Student(login))) => {
                    add(&mut students.entry(login).or_default().work, origin)
                }
                Some((origin, Whose::Unsure { candidates, why })) => {
                    for login in candidates {
                        students.entry(login).or_default().doubts.push((origin, why.clone()));
                    }
                }
                None => {}
            };
        for standing in &results.standings {
            let entry = results.record_of(&standing.name);
            let found = entry.and_then(|entry| owners.find(entry.file.as_ref()?, entry.sha256.as_deref()));
            file(found, &|work, origin| work.ranked.push((standing, origin)));
        }
        for out in &results.left_out {
            file(owners.find(&out.file, None), &|work, origin| work.left_out.push((out, origin)));
        }

        let best_rank = |student: &StudentWork<'_>| Some(student.work.ranked.first()?.0.rank);
        let enrolled = students.iter().filter(|(login, _)| is_enrolled(login));
        let mut best_ranks: Vec<usize> = enrolled.filter_map(|(_, student)| best_rank(student)).collect();
        best_ranks.sort_unstable();
        for student in students.values_mut() {
            student.work.left_out.sort_by_key(|(out, origin)| Reverse((out.kind, origin.arrived)));
            student.rank = best_rank(student).map(|rank| rank_among(&best_ranks, rank));
        }
        Self { students, best_ranks, class }
    }

    /// As [`ClassWork::new`], for the students of a roster, or else for everyone.
    pub fn of_run(
        results: &'a Results,
        owners: &Owners<'a>,
        class: &'a ClassRecord,
        roster: Option<&Roster>,
    ) -> Self {
        Self::new(results, owners, class, &|login| roster.is_none_or(|roster| roster.has(login)))
            .with_flags(owners, roster)
    }

    pub fn with_flags(mut self, owners: &Owners<'_>, roster: Option<&Roster>) -> Self {
        let authors: Vec<_> = self.students.keys().map(|login| (login.to_string(), Vec::new())).collect();
        let authors = Roster::of_rows(&[], &authors);
        let inspector = Inspector::new(owners.with_students(), roster.unwrap_or(&authors));
        for (login, student) in &mut self.students {
            student.flags = student
                .work
                .files()
                .take(MOST_NAMED)
                .flat_map(|origin| inspector.flags(login, origin))
                .collect();
            let by_author =
                student.work.files().filter(|origin| origin.collected && origin.author.is_some()).count();
            if roster.is_none() && by_author > 1 && !is_like_a_login(login.as_str()) {
                student
                    .flags
                    .push(format!("{by_author} files declare this author, and are taken for one student's"));
            }
        }
        self
    }

    /// Whether the teacher disqualified any of a student's files. Later work of theirs then gets no mark either.
    pub fn was_taken_out(&self, login: &Login) -> bool {
        let mut left_out = self.students.get(login).into_iter().flat_map(|student| &student.work.left_out);
        left_out.any(|(out, _)| out.reason == BY_THE_TEACHER)
    }

    /// Why a whole student is disqualified: as the teacher says now, or else as they told the run.
    pub fn reason_for_ban(&self, student: &StudentWork<'_>, given: Option<&str>) -> String {
        let recorded = student.work.files().find_map(|origin| self.class.reasons.get(&origin.file));
        match given.or(recorded.map(String::as_str)) {
            Some(reason) => format!("disqualified: {reason}"),
            None => "disqualified by the teacher".to_owned(),
        }
    }

    /// Why a file was left out, in the teacher's words where there are any.
    pub fn reason_for(&self, out: &LeftOut) -> String {
        match self.class.reasons.get(&out.file).filter(|_| out.kind == LeftOutKind::Disqualified) {
            Some(reason) if out.reason == BY_THE_TEACHER => format!("disqualified: {reason}"),
            Some(reason) => format!("disqualified: {reason} ({})", out.reason),
            None => out.reason.clone(),
        }
    }

    /// The same, without the flags and patterns that mean something only to the teacher.
    pub fn reason_for_student(&self, out: &LeftOut) -> String {
        match self.reason_for(out) {
            reason if reason == BY_THE_TEACHER => "disqualified by your teacher, who can tell you why".into(),
            reason if reason.starts_with("excluded by") => "left out by your teacher".into(),
            reason => reason,
        }
    }

    /// Why each of a student's files that don't count doesn't. `is_shown` picks among those that were left out.
    pub fn reasons_where(
        &self,
        student: &StudentWork<'_>,
        is_shown: impl Fn(&LeftOut) -> bool,
    ) -> Vec<String> {
        let doubts = student.doubts.iter().map(|(origin, why)| format!("{}: {why}", origin.file));
        let left_out = student.work.left_out.iter().filter(|(out, _)| is_shown(out));
        let mut reasons: Vec<String> = doubts
            .chain(left_out.map(|(out, _)| format!("{}: {}", out.file, self.reason_for(out))))
            .collect();
        let more = reasons.len().saturating_sub(MOST_NAMED);
        reasons.truncate(MOST_NAMED);
        reasons.extend((more > 0).then(|| format!("and {more} more")));
        reasons
    }

    /// A warning for all the work that gives nobody a mark, and for each account that stands in for students.
    pub fn warnings(&self, roster: Option<&Roster>) -> Vec<String> {
        let mut warnings = Vec::new();
        let mut doubts = BTreeMap::new();
        let mut assistants: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for (login, student) in &self.students {
            doubts.extend(student.doubts.iter().map(|(origin, why)| (&origin.file, why)));
            let files: Vec<&str> = student.work.files().map(|origin| &*origin.file).collect();
            if !files.is_empty() && roster.is_some_and(|roster| !roster.has(login)) {
                warnings.push(format!(
                    "{login} isn't on the roster, so {} got no mark; add the login to it, if that is a student",
                    listed_up_to(&files, MOST_NAMED)
                ));
            }
            if let Some(account) = student.work.files().find_map(|origin| stand_in(login, origin)) {
                assistants.entry(account).or_default().push(login.as_str());
            }
        }
        warnings.extend(doubts.iter().map(|(file, why)| format!("{file} gives nobody a mark: {why}")));
        warnings.extend(assistants.iter().map(|(account, students)| {
            format!(
                "{account} isn't on the roster, so that account's files count for the students that they name: {}",
                listed_up_to(students, MOST_NAMED)
            )
        }));
        warnings
    }
}

/// The rank among students that an entry of this rank has. `best_ranks` is sorted.
pub(crate) fn rank_among(best_ranks: &[usize], rank: usize) -> usize {
    1 + best_ranks.partition_point(|&other| other < rank)
}
