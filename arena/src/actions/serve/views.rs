//! What a student's page and `curl` are told, as JSON. It reads the files of a version that is asked for.

use std::fs;

use jiff::Timestamp;
use serde_json::{Value, json};

use super::board::{Place, board_name, problem_with};
use super::judge::Details;
use super::limits::MAX_UPLOAD_BYTES;
use super::refusal::{Answer, RefusalKind};
use super::state::{ClassServer, Enrolled, State};
use crate::classroom::deadline::Deadline;
use crate::classroom::login::Login;
use crate::classroom::server::{
    Counted, Holder, Kind, Opponent, OpponentName, Score, Status, Version, counted,
};
use crate::classroom::settings::values::Leaderboard;
use crate::classroom::submission::ledger::Line;
use crate::project::starter_file;
use crate::runtimes;
use crate::text::printable;

/// A page that asks every second gets no more than these, and those that count.
const LISTED_VERSIONS: usize = 100;

impl Enrolled<'_> {
    pub fn counted(&self) -> Counted<'_> {
        counted(&self.activity.versions, self.deadline.as_ref())
    }

    pub fn view_of(&self, version: &Version, counted: &Counted<'_>) -> Value {
        let is_busy = self.activity.is_busy(version.number);
        let (status, message) = match version.status {
            Status::Waiting if !is_busy => {
                (Status::Refused, "It wasn't tried, since a newer upload took its place.")
            }
            Status::Waiting if self.activity.setbacks.contains_key(&version.number) => (
                Status::Waiting,
                "It is safely here, but the server can't check it just now. It will try again, and your teacher can see why.",
            ),
            Status::Waiting if self.activity.running.is_some_and(|(job, _)| job.number == version.number) => {
                (Status::Waiting, "It is being built and played.")
            }
            Status::Waiting if version.kind == Kind::Try => (Status::Waiting, "It waits for its turn."),
            Status::Waiting => {
                (Status::Waiting, "It waits for its check. Its time of arrival is what counts.")
            }
            status => (status, &*version.message),
        };
        let is_late = self.deadline.as_ref().is_some_and(|deadline| deadline.is_before(version.arrived));
        json!({
            "id": version.id,
            "kind": version.kind,
            "file": version.file,
            "language": runtimes::language_of_source(&version.file).map(|language| language.name),
            "arrived": version.arrived,
            "sha256": version.sha256,
            "is_late": is_late && version.kind == Kind::Submission,
            "status": status,
            "message": message,
            "counts": counted.has(version),
            "is_busy": is_busy,
            "score": version.score.as_ref().map(|score| self.class.view_of_score(score)),
        })
    }
}

impl State {
    /// It tells no more of the class than the leaderboard does now, whatever that showed when the score was made.
    fn view_of_score(&self, score: &Score) -> Value {
        let has_board = self.terms.leaderboard != Leaderboard::Hidden;
        let sentence = |Opponent { heading, who, how }: &Opponent| {
            let name = match who {
                OpponentName::Classmate(login) => {
                    has_board.then(|| board_name(&self.terms, &self.links, login))?
                }
                OpponentName::Other(name) => name.clone(),
            };
            Some(format!("It {heading} {name}: {how}."))
        };
        let mut view = json!(score);
        view["opponents"] = score.opponents.iter().filter_map(sentence).collect();
        if !has_board {
            ["place", "of", "best", "worst"].into_iter().for_each(|key| view[key] = Value::Null);
        }
        view
    }

    /// Where the files of these lines of the ledger stand, and why one of them has no place.
    pub(super) fn on_the_board<'a>(
        &self,
        mut lines: impl Iterator<Item = &'a Line> + Clone,
    ) -> (Option<&Place>, Option<String>) {
        let place = lines.clone().find_map(|line| Some(&self.board.row(line)?.place));
        (place, lines.find_map(|line| problem_with(self.board.left_out(line)?)))
    }
}

impl ClassServer {
    /// What changes only with the settings.
    pub fn class_view(&self, holder: &Holder) -> Value {
        let terms = self.terms();
        let (role, author) = match holder {
            Holder::Teacher => ("teacher", "teacher".to_owned()),
            Holder::Student(login) => ("student", printable(terms.name_of(login), 60)),
        };
        let starters = terms.languages.iter().filter_map(|language| {
            let (file, starter) = starter_file(language, terms.game, &author)?;
            Some(json!({"name": language.name, "file": file, "starter": starter}))
        });
        json!({
            "role": role,
            "game": {"kind": terms.game.kind(), "title": terms.game.title, "wins": terms.game.wins},
            "rules": terms.rules,
            "leaderboard": terms.leaderboard,
            "languages": starters.collect::<Vec<_>>(),
            "most_bytes": MAX_UPLOAD_BYTES,
        })
    }

    pub fn student_view(&self, login: &Login, lists_all: bool) -> Answer<Value> {
        let state = self.state();
        let (terms, student) = (&state.terms, state.student(login)?);
        let (versions, counted) = (&student.activity.versions, student.counted());
        let listed = versions
            .iter()
            .rev()
            .enumerate()
            .filter(|(age, own)| lists_all || *age < LISTED_VERSIONS || counted.has(own));
        let listed: Vec<Value> = listed.map(|(_, version)| student.view_of(version, &counted)).collect();
        let (place, problem) =
            state.on_the_board(state.in_folder.iter().filter(|line| line.upload.login == *login));
        let has_board = terms.leaderboard != Leaderboard::Hidden;
        Ok(json!({
            "login": login,
            "name": terms.roster.student(login).map_or("", |own| &own.name),
            "board_name": has_board.then(|| board_name(terms, &state.links, login)),
            "now": Timestamp::now(),
            "deadline": student.deadline.as_ref().map(Deadline::end),
            "is_extended": terms.extension_of(login, student.person).is_some(),
            "late_work": terms.late_work,
            "place": place.filter(|_| has_board),
            "problem": problem,
            "older": versions.len() - listed.len(),
            "versions": listed,
        }))
    }

    /// To a student, a classmate's id is the same as one that doesn't exist.
    pub(super) fn find_version(&self, holder: &Holder, id: &str) -> Answer<(Login, Version)> {
        let state = self.state();
        let may_see = |login: &Login| {
            matches!(holder, Holder::Teacher) || matches!(holder, Holder::Student(own) if own == login)
        };
        let mut students = state.students.iter().filter(|(login, _)| may_see(login));
        let found = students
            .find_map(|(login, activity)| Some((login, activity.versions.iter().find(|own| own.id == id)?)));
        let (login, version) =
            found.ok_or_else(|| RefusalKind::NotFound.because("You have no upload with this id."))?;
        Ok((login.clone(), version.clone()))
    }

    /// With `has_games`, it has all of the version's details. Otherwise it has only the findings.
    pub fn version_view(&self, holder: &Holder, id: &str, has_games: bool) -> Answer<Value> {
        let (login, found) = self.find_version(holder, id)?;
        // The details are read last, so that one which is no longer busy has them all.
        let state = self.state();
        let student = state.student(&login)?;
        let mut view =
            student.view_of(student.activity.version(found.number).unwrap_or(&found), &student.counted());
        drop(state);
        let details = Details::of(&self.files_of(&login, &found));
        let details = if has_games { json!(details) } else { json!({"findings": details.findings}) };
        if let (Value::Object(view), Value::Object(details)) = (&mut view, details) {
            view.extend(details);
        }
        Ok(view)
    }

    /// The bytes as they were uploaded.
    pub fn uploaded_file(&self, holder: &Holder, id: &str) -> Answer<Vec<u8>> {
        let (login, version) = self.find_version(holder, id)?;
        Ok(fs::read(self.files_of(&login, &version).upload())?)
    }
}
