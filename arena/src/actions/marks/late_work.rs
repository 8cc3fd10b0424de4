//! Says how late each file is that didn't play in a run, and has it measured against the run's field.
//! It starts workers, and adds to the results folder.

use std::collections::BTreeMap;

use super::kept_run::stopped;
use super::late_files::{LateFinder, LateWork};
use crate::actions::{Error, Result};
use crate::analysis::latecomer::RankedField;
use crate::classroom::bans::Bans;
use crate::classroom::deadline::{Deadline, Deadlines};
use crate::classroom::flags::Inspector;
use crate::classroom::late_record::{LateEntry, LateFile};
use crate::classroom::lateness::{Late, lateness};
use crate::classroom::layout::entry_name_in;
use crate::classroom::login::Login;
use crate::classroom::owners::Owners;
use crate::classroom::pool::Pool;
use crate::classroom::work::ClassWork;
use crate::entries::{Entry, LeftOutKind};
use crate::report::json;
use crate::store::folder::{LATE_FILE, OutFolder};
use crate::text::shown;

/// Only a student's newest late files are measured.
const MOST_FOR_A_STUDENT: usize = 3;

impl LateFinder<'_> {
    /// Measures each file that can get a mark, unless that was done before. `takes_late` is whether the rubric has a
    /// rule for late work.
    pub fn measure(
        mut self,
        class: &ClassWork<'_>,
        owners: &Owners<'_>,
        bans: &Bans,
        takes_late: bool,
    ) -> Result<BTreeMap<Login, Vec<LateWork>>> {
        let mut files = std::mem::take(&mut self.files);
        files.retain(|file| self.roster.has(&file.login) && !class.was_taken_out(&file.login));
        files.retain(|file| {
            let Some(kind) = bans.on_file(&file.login, &file.origin.file) else { return true };
            let why = format!("{} by the teacher", kind.word());
            let work = LateWork::Unmarked { file: file.origin.file.clone(), kind, why, fix: String::new() };
            self.found.entry(file.login.clone()).or_default().push(work);
            false
        });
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
                    late => match self.measured(file, &mut field, &mut new_entries)? {
                        Some(entry) => LateWork::Measured {
                            entry: entry.into(),
                            days_late: late.and_then(|late| late.days).unwrap_or(0),
                        },
                        None => unmarked(
                            "late, and no copy of it was kept".into(),
                            "give --field the class folder that has it",
                        ),
                    },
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

    /// `None` if the file can't be found.
    fn measured(
        &mut self,
        file: &LateFile,
        field: &mut Option<Pool>,
        new_entries: &mut Vec<Entry>,
    ) -> Result<Option<LateEntry>> {
        if let Some(known) = self.record.entries.iter_mut().find(|known| known.file.is(file)) {
            self.is_changed |= known.file.upload != file.upload;
            known.file.upload.clone_from(&file.upload);
            return Ok(Some(known.clone()));
        }
        let run = self.run;
        let field = match field {
            Some(field) => field,
            None => field.insert(run.saved.pool(&run.folders)?),
        };
        let name = entry_name_in(&file.origin.file).to_owned();
        let in_folder = self
            .pool
            .entries()
            .iter()
            .find(|entry| entry.file().map(|own| &own.hash) == file.origin.sha256.as_ref());
        let Some(entry) = in_folder.cloned().or_else(|| run.entry(&file.record(&name)).ok()) else {
            return Ok(None);
        };
        let entry = Entry { name: name.clone(), ..entry };
        run.frontend.note(&[format!("Measuring {} against the run's field.", file.origin.file)]);
        let field = RankedField {
            game: &*run.game,
            conditions: &run.conditions,
            jobs: run.jobs,
            results: &run.saved.results,
            entries: field.entries(),
        };
        let measured = field.measure(&entry, &mut run.frontend.watcher()).map_err(|error| match run.game.trouble() {
            Some(trouble) => Error::Failed(format!(
                "{trouble} Fix your own copy of the rules and run the tournament again, or give --disqualify {} to mark the others.",
                file.login
            )),
            None => stopped(error),
        })?;
        new_entries.push(entry);
        self.is_changed = true;
        self.record.entries.push(LateEntry { file: file.clone(), name, measured });
        Ok(self.record.entries.last().cloned())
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
