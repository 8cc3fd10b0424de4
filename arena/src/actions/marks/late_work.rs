//! Finds the work that didn't play in a run, says how late it is, and has it measured against the run's field.
//! It reads the class folder, starts workers, and adds to the results folder.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::kept_run::{KeptRun, stopped};
use crate::actions::setup::read_settings;
use crate::actions::{Error, Result};
use crate::analysis::latecomer::RankedField;
use crate::classroom::deadline::{Deadline, Deadlines};
use crate::classroom::flags::Inspector;
use crate::classroom::late_record::{LateEntry, LateFile, LateRecord};
use crate::classroom::lateness::{Late, lateness};
use crate::classroom::layout::entry_name_in;
use crate::classroom::login::Login;
use crate::classroom::owners::Owners;
use crate::classroom::pool::Pool;
use crate::classroom::roster::Roster;
use crate::classroom::settings::{Settings, value};
use crate::classroom::submission::ledger::{Content, Ledger};
use crate::classroom::work::{ClassWork, StudentWork};
use crate::entries::{Entry, LeftOutKind};
use crate::report::json;
use crate::store::folder::{LATE_FILE, OutFolder};
use crate::text::shown;

/// Only a student's newest late files are measured.
const MOST_FOR_A_STUDENT: usize = 3;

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
    run: &'a KeptRun<'a>,
    roster: Arc<Roster>,
    deadline: Option<Deadline>,
    record: LateRecord,
    files: Vec<LateFile>,
    /// The class folder as it is now.
    pool: Pool,
    found: BTreeMap<Login, Vec<LateWork>>,
    /// Whether `record` has anything that isn't stored yet.
    is_changed: bool,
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

    /// Adds what has come to the class folder since the run.
    pub fn add_folder(&mut self, folder: &Path, class: &ClassWork<'_>) -> Result {
        let mut settings = Settings::default();
        read_settings(folder, &mut settings, self.run.frontend)?;
        self.deadline = self.deadline.take().or(value(&settings.deadline)?.flatten());
        self.check_assignments(folder, class)?;
        self.pool.roster = Some(self.roster.clone());
        self.pool.add_folder(folder, false)?;
        let origins = self.pool.origins();
        let owners = self.pool.owners(&origins);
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

    /// Refuses to give a mark for a file that `collect --assign` has since given to another student.
    fn check_assignments(&self, folder: &Path, class: &ClassWork<'_>) -> Result {
        for (line, new) in Ledger::open(folder).map_err(Error::Failed)?.unwrap_or_default().reassigned() {
            let old = &line.upload.login;
            let in_run = class.students.get(old).into_iter().flat_map(|student| student.work.files());
            let since = self.files.iter().filter(|file| file.login == *old).map(|file| &file.origin);
            if in_run
                .chain(since)
                .any(|origin| origin.sha256.clone().map(Content::Sha256).as_ref() == Some(&line.content))
            {
                let problem = format!(
                    "these results count {} for {old}, and the ledger now says that it is {new}'s",
                    line.from
                );
                return Err(Error::Failed(format!("{problem}; run the tournament again")));
            }
        }
        Ok(())
    }

    /// Measures each file that can get a mark, unless that was done before. `takes_late` is whether the rubric has a
    /// rule for late work.
    pub fn measure(
        mut self,
        class: &ClassWork<'_>,
        owners: &Owners<'_>,
        takes_late: bool,
    ) -> Result<BTreeMap<Login, Vec<LateWork>>> {
        let mut files = std::mem::take(&mut self.files);
        files.retain(|file| self.roster.has(&file.login) && !class.was_taken_out(&file.login));
        files.sort_by(|a, b| a.login.cmp(&b.login).then(b.origin.arrived.cmp(&a.origin.arrived)));
        let mut field = None;
        let mut new_entries = Vec::new();
        for own in files.chunk_by(|a, b| a.login == b.login) {
            let mut judged: Vec<(&LateFile, Option<Late>)> =
                own.iter().map(|file| (file, self.lateness(file))).collect();
            judged.sort_by_key(|(_, late)| late.is_some());
            for (file, late) in judged.into_iter().take(MOST_FOR_A_STUDENT) {
                let unmarked = |why: String, fix: &str| LateWork::Unmarked {
                    file: file.origin.file.clone(),
                    kind: LeftOutKind::Late,
                    why,
                    fix: fix.to_owned(),
                };
                let work = match late {
                    Some(Late { why, .. }) if !takes_late => unmarked(why, "the rubric has no key late"),
                    Some(Late { days: None, why }) if file.upload.is_some() => unmarked(
                        why,
                        "the download doesn't say how late; put the days in a column of the roster called days late, with 0 to excuse it",
                    ),
                    Some(Late { days: None, why }) => unmarked(
                        why,
                        "these results don't have the deadline; give --field the class folder that has it",
                    ),
                    late => {
                        let entry = self.measured(file, &mut field, &mut new_entries)?.into();
                        LateWork::Measured { entry, days_late: late.and_then(|late| late.days).unwrap_or(0) }
                    }
                };
                self.found.entry(file.login.clone()).or_default().push(work);
            }
        }
        let since_the_run =
            files.iter().filter(|file| !file.was_in_run).map(|file| (&file.origin, &file.login));
        let inspector = Inspector::new(owners.with_students().chain(since_the_run.clone()), &self.roster);
        for (origin, login) in since_the_run {
            for flag in inspector.flags(login, origin) {
                self.run.frontend.warn(&format!("of the work that came after the run, {flag}"));
                self.found.entry(login.clone()).or_default().push(LateWork::Flagged(flag));
            }
        }
        if self.is_changed {
            self.store(&new_entries)?;
        }
        Ok(self.found)
    }

    fn lateness(&self, file: &LateFile) -> Option<Late> {
        let student = self.roster.student(&file.login);
        let own = student.and_then(|student| student.deadline.clone());
        let class = match (&self.deadline, &file.upload, file.was_in_run) {
            (Some(deadline), ..) => Some(deadline.clone()),
            (None, Some(_), _) => None,
            // In a class without a deadline, the run was the deadline.
            (None, None, false) => Some(Deadline::at(self.run.saved.run.finished)),
            (None, None, true) if own.is_some() => own.clone(),
            (None, None, true) => return Some(Late { days: None, why: "late".into() }),
        };
        let deadlines =
            Deadlines { class, later: own.map(|own| (file.login.to_string(), own)).into_iter().collect() };
        lateness(&file.origin, file.upload.as_ref(), Some(&file.login), student, &deadlines)
    }

    fn measured(
        &mut self,
        file: &LateFile,
        field: &mut Option<Pool>,
        new_entries: &mut Vec<Entry>,
    ) -> Result<LateEntry> {
        if let Some(known) = self.record.entries.iter_mut().find(|known| known.file.is(file)) {
            self.is_changed |= known.file.upload != file.upload;
            known.file.upload.clone_from(&file.upload);
            return Ok(known.clone());
        }
        let run = self.run;
        let field = match field {
            Some(field) => field,
            None => field.insert(run.saved.pool(&run.folders)?),
        };
        let name = entry_name_in(&file.origin.file).to_owned();
        let entry = run.entry(&file.record(&name))?;
        run.frontend.note(&[format!("Measuring {} against the run's field.", file.origin.file)]);
        let field = RankedField {
            game: &*run.game,
            conditions: &run.conditions,
            jobs: run.jobs,
            results: &run.saved.results,
            entries: field.entries(),
        };
        let measured = field.measure(&entry, &mut run.frontend.watcher()).map_err(stopped)?;
        new_entries.push(entry);
        self.is_changed = true;
        self.record.entries.push(LateEntry { file: file.clone(), name, measured });
        Ok(self.record.entries[self.record.entries.len() - 1].clone())
    }

    fn store(&self, new_entries: &[Entry]) -> Result {
        let saved = self.run.saved;
        let unwritable = || {
            let folder = shown(&saved.folder);
            Error::Failed(format!(
                "late work is kept with the results, and {folder} can't take it; give a results folder that you can write to"
            ))
        };
        let out = OutFolder::prepare(&saved.folder).map_err(|_| unwritable())?;
        out.keep(new_entries)?;
        Ok(out.replace(&[(LATE_FILE, json::document(&self.record))])?)
    }
}
