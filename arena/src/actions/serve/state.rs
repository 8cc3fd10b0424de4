//! What the class server has in memory, and the locks around it.
//!
//! Each change goes to the disk first, and into memory only once it is there. The lock on the memory is never held while
//! the disk is waited for, so a slow disk holds up no page.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::board::Board;
use super::final_record::FinalRun;
use super::queue::Activity;
use super::refusal::{Answer, RefusalKind};
use super::terms::Terms;
use crate::actions::Frontend;
use crate::classroom::deadline::Deadline;
use crate::classroom::login::Login;
use crate::classroom::server::{ClassFiles, Links, Person, ServerFolder, Version, VersionFiles};
use crate::classroom::submission::ledger::Line;
use crate::store::checkpoint::RosterFile;

pub(crate) struct ClassServer {
    pub(super) folder: ServerFolder,
    pub(super) roster_file: RosterFile,
    pub(super) links_file: Option<PathBuf>,
    /// What each link begins with. It has no slash at its end.
    pub url: String,
    pub(super) frontend: &'static dyn Frontend,
    /// Whoever writes the links or the class folder holds this, and takes it before the state.
    pub(super) files: Mutex<ClassFiles>,
    pub(super) state: Mutex<State>,
    /// It wakes the thread that starts jobs.
    pub(super) has_work: Condvar,
}

pub(super) struct State {
    pub terms: Arc<Terms>,
    pub links: Arc<Links>,
    /// There is one for each of the links.
    pub students: HashMap<Login, Activity>,
    /// The ledger's current lines.
    pub in_folder: Arc<Vec<Line>>,
    /// A hash of all that a final run's marks depend on.
    pub fingerprint: String,
    pub board: Arc<Board>,
    pub final_run: FinalRun,
    /// What the teacher should fix, by its topic.
    pub problems: BTreeMap<&'static str, String>,
}

/// A student, as far as a request needs them.
pub(super) struct Enrolled<'a> {
    pub class: &'a State,
    pub person: &'a Person,
    pub activity: &'a Activity,
    /// Their own.
    pub deadline: Option<Deadline>,
}

impl State {
    pub fn student(&self, login: &Login) -> Answer<Enrolled<'_>> {
        let found = self.links.students.get(login).zip(self.students.get(login));
        let (person, activity) =
            found.ok_or_else(|| RefusalKind::NotFound.because("There is no such student."))?;
        Ok(Enrolled { class: self, person, activity, deadline: self.terms.deadline_of(login, person) })
    }

    pub fn activity(&mut self, login: &Login) -> &mut Activity {
        self.students.entry(login.clone()).or_default()
    }

    /// Puts a version in its place among its student's, or in the place of its earlier self.
    pub fn put(&mut self, login: &Login, version: Version) {
        let versions = &mut self.activity(login).versions;
        match versions.binary_search_by_key(&version.number, |own| own.number) {
            Ok(index) => versions[index] = version,
            Err(index) => versions.insert(index, version),
        }
    }
}

impl ClassServer {
    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn files(&self) -> MutexGuard<'_, ClassFiles> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn terms(&self) -> Arc<Terms> {
        self.state().terms.clone()
    }

    pub(super) fn links(&self) -> Arc<Links> {
        self.state().links.clone()
    }

    pub(super) fn folder_of(&self, login: &Login) -> PathBuf {
        self.folder.student(&self.links().students.get(login).expect("no link is ever removed").name_on_disk)
    }

    pub(super) fn files_of(&self, login: &Login, version: &Version) -> VersionFiles {
        VersionFiles { folder: self.folder_of(login), id: version.id.clone() }
    }

    pub(super) fn link(&self, token: &str) -> String {
        format!("{}/#{token}", self.url)
    }

    /// Shows a problem on the teacher's page until it is gone, and in the log when it is new.
    pub(super) fn set_problem(&self, topic: &'static str, problem: Option<String>) {
        let Some(problem) = problem else { return drop(self.state().problems.remove(topic)) };
        let earlier = self.state().problems.insert(topic, problem.clone());
        if earlier.as_ref() != Some(&problem) {
            self.frontend.warn(&problem);
        }
    }
}
