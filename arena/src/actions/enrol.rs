//! Brings a run's files and its roster together, so that a mistake shows before any game is played.
//! It reads the roster.

use std::collections::BTreeSet;
use std::sync::Arc;

use globset::GlobMatcher;

use super::{Error, Frontend, Result};
use crate::classroom::admission::Admission;
use crate::classroom::class_record::ClassRecord;
use crate::classroom::deadline::Deadline;
use crate::classroom::lateness::lateness;
use crate::classroom::pool::Pool;
use crate::classroom::roster::Roster;
use crate::classroom::targets::reasons_by_file;
use crate::entries::{LeftOutKind, Origin};
use crate::store::checkpoint::RosterFile;
use crate::text::counted;

pub(super) fn read_roster(file: &RosterFile, frontend: &dyn Frontend) -> Result<Roster> {
    let roster = Roster::read(file).map_err(Error::Failed)?;
    roster.warnings.iter().for_each(|warning| frontend.warn(warning));
    Ok(roster)
}

/// Gives the pool its roster, and returns what the run is to record. `earlier` is the record of the run that the pool
/// was taken from, if any.
pub(super) fn enrol(
    pool: &mut Pool,
    roster: Option<&RosterFile>,
    admission: &Admission,
    earlier: ClassRecord,
    reasons: &[String],
    frontend: &dyn Frontend,
) -> Result<ClassRecord> {
    pool.roster = roster.map(|file| read_roster(file, frontend).map(Arc::new)).transpose()?;
    let origins = pool.origins();
    let owners = pool.owners(&origins);
    let deadline = admission.deadlines.class.clone().or(earlier.deadline());
    let with = |earlier: &[String], patterns: &[GlobMatcher]| {
        let patterns = patterns.iter().map(|pattern| pattern.glob().glob().to_owned());
        Vec::from_iter(earlier.iter().cloned().chain(patterns).collect::<BTreeSet<_>>())
    };
    let mut class = ClassRecord {
        deadline: deadline.as_ref().map(Deadline::with_offset),
        exclude: with(&earlier.exclude, &admission.exclude),
        disqualify: with(&earlier.disqualify, &admission.disqualify),
        files: pool.facts().clone(),
        whose: owners.to_record(),
        ..earlier
    };
    let files: Vec<_> = pool.files().collect();
    let reasons = reasons_by_file(reasons, &files, "in this run", pool.roster.as_deref(), &owners);
    class.reasons.extend(reasons.map_err(Error::Usage)?);
    let untimed =
        class.files.values().filter_map(|facts| facts.upload.as_ref()).filter(|upload| upload.time.is_none());
    if let Some(count) = Some(untimed.count() as u64).filter(|&count| count > 0 && deadline.is_some()) {
        let files = counted(count, "collected file", "collected files");
        frontend.warn(&format!("the platform gave no time for {files}, so there only its own mark of LATE counts, and not the deadline"));
    }
    let Some(roster) = pool.roster.as_deref() else { return Ok(class) };

    let deadlines = roster.deadlines(deadline.clone());
    let is_excused = |origin: &&Origin| {
        let login = owners.student(&origin.file);
        let student = login.and_then(|login| roster.student(login));
        let upload = class.upload(&origin.file);
        match student.and_then(|student| student.deadline.as_ref()) {
            // Results of release 1.0 don't have the class's deadline.
            Some(own) if upload.is_none() => !own.is_before(origin.arrived),
            _ => upload.is_some() && lateness(origin, upload, login, student, &deadlines).is_none(),
        }
    };
    // Only the pool of an earlier run knows yet who was late.
    let late = pool.left_out().iter().filter(|out| out.kind == LeftOutKind::Late);
    if let Some(Origin { file, .. }) =
        late.filter_map(|out| Some(owners.find(&out.file, None)?.0)).find(is_excused)
    {
        let problem = format!("{file} was left out as late, but the roster gives its author longer");
        return Err(Error::Failed(format!("{problem}; start again from the class folder, with --roster")));
    }
    if !owners.all().any(|(_, whose)| whose.candidates().iter().any(|login| roster.has(login))) {
        frontend.warn(
            "no file is from anyone on the roster; check that --login-column holds the students' accounts",
        );
    }
    frontend.note(roster.note_on_deadlines(deadline.as_ref()).as_slice());
    Ok(class)
}
