//! What the teacher's page is told of the class, and what it can change: extensions and links.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;
use serde_json::{Value, json};

use super::refusal::{Answer, RefusalKind};
use super::state::{ClassServer, State};
use crate::classroom::deadline::Deadline;
use crate::classroom::login::Login;
use crate::classroom::roster::Student;
use crate::classroom::server::{Holder, Kind, Links, Status};
use crate::classroom::submission::ledger::Line;
use crate::text::{listed_up_to, sentence};

impl State {
    fn overview_of(&self, enrolled: &Student, lines: &[&Line]) -> Answer<Value> {
        let student = self.student(&enrolled.login)?;
        let (versions, counted) = (&student.activity.versions, student.counted());
        let (place, on_the_board) = self.on_the_board(lines.iter().copied());
        let last_judged = versions.iter().rfind(|version| version.status != Status::Waiting);
        let error = last_judged
            .filter(|version| version.status == Status::Refused)
            .map(|version| version.message.clone());
        let state = match (counted.on_time, counted.late) {
            _ if on_the_board.is_some() => "stuck",
            (Some(_), _) => "handed_in",
            (None, Some(_)) => "late",
            _ if student.activity.waiting().next().is_some() => "waiting",
            _ if error.is_some() => "stuck",
            _ if versions.is_empty() => "nothing",
            _ => "trying",
        };
        let count = |kind| versions.iter().filter(|version| version.kind == kind).count();
        Ok(json!({
            "login": enrolled.login,
            "name": enrolled.name,
            "alias": student.person.alias,
            "state": state,
            "counts": counted.on_time.or(counted.late).map(|version| student.view_of(version, &counted)),
            "latest": versions.last().map(|version| student.view_of(version, &counted)),
            "submissions": count(Kind::Submission),
            "tries": count(Kind::Try),
            "problem": on_the_board.or(error),
            "extension": self.terms.extension_of(&enrolled.login, student.person).map(|own| own.end()),
            "place": place,
        }))
    }

    /// The server's own, and each reason for which uploads have to wait.
    fn problems(&self) -> Vec<String> {
        let mut held_up: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for (login, activity) in &self.students {
            let current = activity.setbacks.iter().filter(|&(&number, _)| activity.is_busy(number));
            current.for_each(|(_, setback)| held_up.entry(&setback.reason).or_default().push(login.as_str()));
        }
        let held_up = held_up.into_iter().take(10).map(|(reason, mut logins)| {
            logins.sort();
            logins.dedup();
            format!("work of {} has to wait: {reason}", listed_up_to(&logins, 5))
        });
        self.problems.values().cloned().chain(held_up).map(|problem| sentence(&problem)).collect()
    }
}

impl ClassServer {
    pub fn teacher_view(&self) -> Answer<Value> {
        let state = self.state();
        let mut lines: HashMap<&Login, Vec<&Line>> = HashMap::new();
        state.in_folder.iter().for_each(|line| lines.entry(&line.upload.login).or_default().push(line));
        let overview = |student: &Student| {
            state.overview_of(student, lines.get(&student.login).map_or(&[], Vec::as_slice))
        };
        let mut view = json!({
            "now": Timestamp::now(),
            "deadline": state.terms.deadline.as_ref().map(Deadline::end),
            "late_work": state.terms.late_work,
            "waiting": state.students.values().map(|activity| activity.waiting().count()).sum::<usize>(),
            "problems": state.problems(),
        });
        view["students"] = state.terms.roster.students.iter().map(overview).collect::<Answer<_>>()?;
        Ok(view)
    }

    pub fn link_of(&self, holder: &Holder) -> Answer<String> {
        let state = self.state();
        Ok(self.link(match holder {
            Holder::Teacher => &state.links.teacher,
            Holder::Student(login) => &state.student(login)?.person.token,
        }))
    }

    /// The old link stops working, and all that was done with it stays.
    pub fn renew_link(&self, holder: &Holder) -> Answer<String> {
        self.link_of(holder)?;
        let files = &mut self.files();
        self.change_links(files, |links| match holder {
            Holder::Teacher => links.teacher = Links::new_token(),
            Holder::Student(login) => {
                links.students.get_mut(login).into_iter().for_each(|own| own.token = Links::new_token())
            }
        })?;
        self.write_links_file();
        self.link_of(holder)
    }

    /// It holds for what has been handed in already too. `None` takes it back.
    pub fn extend(&self, login: &Login, until: Option<Timestamp>) -> Answer {
        self.state().student(login)?;
        match (until, &self.terms().deadline) {
            (Some(_), None) => {
                return Err(RefusalKind::Conflict
                    .because("The class has no deadline to extend. Set one in its arena.toml."));
            }
            (Some(until), Some(class)) if !class.is_before(until) => {
                return Err(RefusalKind::BadRequest
                    .because(format!("An extension must end after the class's deadline, {class}.")));
            }
            _ => {}
        }
        let files = &mut self.files();
        self.change_links(files, |links| {
            links.students.get_mut(login).into_iter().for_each(|own| own.extension = until)
        })?;
        self.update_folder(files, None).map_err(|problem| {
            RefusalKind::Broken
                .because(format!("The extension is noted, but isn't in the ledger yet: {problem}."))
        })
    }
}
