//! Finds the work that didn't play in a run: what the run left out as late, and what has come since.
//! It reads the class folder.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::kept_run::KeptRun;
use crate::actions::{Error, Result};
use crate::classroom::deadline::Deadline;
use crate::classroom::late_record::{LateEntry, LateFile, LateRecord};
use crate::classroom::login::Login;
use crate::classroom::owners::Owners;
use crate::classroom::pool::Pool;
use crate::classroom::roster::Roster;
use crate::classroom::submission::ledger::{Content, Ledger};
use crate::classroom::work::{ClassWork, StudentWork};
use crate::entries::{LeftOutKind, Origin};

/// What became of one file.
pub(super) enum LateWork {
    /// It may have been on time after all, under an extension.
    Measured { entry: Box<LateEntry>, days_late: u32 },
    /// What the teacher should know of a file that the run didn't see.
    Flagged(String),
    /// Why it gets no mark, for the student, and what the teacher can do about that.
    Unmarked { file: String, kind: LeftOutKind, why: String, fix: String },
}

pub(super) struct LateFinder<'a> {
    pub run: &'a KeptRun<'a>,
    pub roster: Arc<Roster>,
    pub deadline: Option<Deadline>,
    pub record: LateRecord,
    pub files: Vec<LateFile>,
    /// The class folder as it is now.
    pub pool: Pool,
    pub found: BTreeMap<Login, Vec<LateWork>>,
    /// Whether `record` has anything that isn't stored yet.
    pub is_changed: bool,
}

impl<'a> LateFinder<'a> {
    /// Starts with the files that the run left out as late, and those that were measured before.
    pub fn new(run: &'a KeptRun<'a>, roster: Arc<Roster>, class: &ClassWork<'_>) -> Result<Self> {
        let record = LateRecord::of(run.saved)?;
        let mut files = Vec::new();
        for (login, student) in &class.students {
            let late = student.work.left_out.iter().filter(|(out, _)| out.kind == LeftOutKind::Late);
            files.extend(late.map(|&(_, origin)| LateFile {
                login: login.clone(),
                origin: origin.clone(),
                upload: class.class.upload(&origin.file).cloned(),
                was_in_run: true,
            }));
        }
        for LateEntry { file, .. } in &record.entries {
            match files.iter_mut().find(|known| known.is(file)) {
                Some(known) => known.upload.clone_from(&file.upload),
                None => files.extend((!file.was_in_run).then(|| file.clone())),
            }
        }
        let deadline = class.class.deadline();
        Ok(Self {
            run,
            roster,
            deadline,
            record,
            files,
            pool: Pool::default(),
            found: BTreeMap::new(),
            is_changed: false,
        })
    }

    /// Adds what has come to the class folder since the run. `deadline` is the one in its settings.
    pub fn add_folder(&mut self, folder: &Path, deadline: Option<Deadline>, class: &ClassWork<'_>) -> Result {
        self.deadline = self.deadline.take().or(deadline);
        self.pool.roster = Some(self.roster.clone());
        self.pool.add_folder(folder, false)?;
        let origins = self.pool.origins();
        let owners = self.pool.owners(&origins);
        self.follow_corrections(folder, &owners, class)?;
        let seen: HashSet<_> =
            self.run.saved.run.files.iter().map(|origin| (&origin.file, &origin.sha256)).collect();
        for origin in origins.iter().filter(|origin| !origin.shipped) {
            let is_new = !seen.contains(&(&origin.file, &origin.sha256));
            let Some(login) = owners.student(&origin.file).filter(|login| self.roster.has(login)) else {
                if is_new {
                    let problem = "came after the run, and it isn't clear which student's it is";
                    self.run
                        .frontend
                        .warn(&format!("{} {problem}; begin its name with their login", origin.file));
                }
                continue;
            };
            let upload = self.pool.facts().get(&origin.file).and_then(|facts| facts.upload.clone());
            let file = LateFile { login: login.clone(), origin: origin.clone(), upload, was_in_run: false };
            let entry = self.pool.entries().iter().find(|entry| entry.label() == origin.file);
            let refused =
                self.pool.left_out().iter().find(|out| out.file == origin.file).map(|out| out.reason.clone());
            let had_it = |student: &StudentWork<'_>| {
                student.work.files().any(|known| known.sha256.is_some() && known.sha256 == origin.sha256)
            };
            if let Some(known) = self.files.iter_mut().find(|known| known.is(&file)) {
                // A newer download may have dropped the platform's mark.
                known.upload = file.upload.or(known.upload.take());
            } else if is_new && !class.students.get(login).is_some_and(had_it) {
                match refused.or(entry.and_then(|entry| entry.unfit_for(self.run.saved.game))) {
                    Some(why) => {
                        let file = origin.file.clone();
                        let work =
                            LateWork::Unmarked { file, kind: LeftOutKind::Refused, why, fix: String::new() };
                        self.found.entry(login.clone()).or_default().push(work);
                    }
                    None => self.files.push(file),
                }
            }
        }
        Ok(())
    }

    /// The teacher may have given a file to another student since, with `collect --assign` or by renaming it. It then
    /// no longer counts for the first. If it played in the run, the ranks are wrong too, and that is an error.
    fn follow_corrections(&mut self, folder: &Path, now: &Owners<'_>, class: &ClassWork<'_>) -> Result {
        let ledger = Ledger::open(folder).map_err(Error::Failed)?.unwrap_or_default();
        let reassigned = ledger.reassigned();
        let new_owner = |login: &Login, origin: &Origin| {
            let hash = origin.sha256.clone()?;
            let was_renamed = origin.collected && now.find(&origin.file, None).is_none();
            let holders =
                || now.with_students().filter(|(other, _)| other.collected && other.sha256 == origin.sha256);
            if was_renamed && holders().all(|(_, holder)| holder != login) {
                return holders().next().map(|(_, holder)| holder);
            }
            let content = Content::Sha256(hash);
            reassigned
                .iter()
                .find(|(line, _)| line.upload.login == *login && line.content == content)
                .map(|&(_, new)| new)
        };
        for (login, student) in &class.students {
            if let Some((origin, new)) =
                student.work.files().find_map(|origin| Some((origin, new_owner(login, origin)?)))
            {
                let problem = format!(
                    "these results count {} for {login}, and the folder now says that it is {new}'s",
                    origin.file
                );
                return Err(Error::Failed(format!("{problem}; run the tournament again")));
            }
        }
        let stays = |file: &LateFile| new_owner(&file.login, &file.origin).is_none();
        self.is_changed |= !self.files.iter().all(stays);
        self.files.retain(stays);
        self.record.entries.retain(|entry| stays(&entry.file));
        Ok(())
    }
}
