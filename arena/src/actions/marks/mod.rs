//! Applies a rubric to a finished run, and writes the sheet to import and each student's feedback.
//! It checks all of its input before it writes anything.

mod feedback;
mod kept_run;
mod late_files;
mod late_work;
mod marker;
mod request;
mod sheet;

use std::collections::HashSet;
use std::sync::Arc;

use feedback::{Outcome, Pages};
use kept_run::{Comparer, KeptRun};
use late_files::LateFinder;
use marker::Marker;
pub(crate) use request::Request;
use sheet::{check_out, choose_column, warn_of_scale, write_sheet};

use super::enrol::read_roster;
use super::setup::read_settings;
use super::{Error, Frontend, Result};
use crate::classroom::bans::Bans;
use crate::classroom::class_record::ClassRecord;
use crate::classroom::layout::entry_name_in;
use crate::classroom::login::Login;
use crate::classroom::mark::Mark;
use crate::classroom::owners::Owners;
use crate::classroom::roster::Roster;
use crate::classroom::rubric::Rubric;
use crate::classroom::settings::Settings;
use crate::classroom::targets::reasons_by_file;
use crate::classroom::work::{ClassWork, StudentWork};
use crate::entries::LeftOutKind;
use crate::store::saved::Saved;
use crate::text::{listed_up_to, shown};
use crate::tournament::Ending;

pub(crate) struct Marks {
    /// In the roster's order.
    pub marks: Vec<Mark>,
    pub rubric: Rubric,
    /// Lines that say what was written.
    pub written: Vec<String>,
}

pub(crate) fn give_marks(request: &Request, frontend: &dyn Frontend) -> Result<Marks> {
    let saved @ Saved { game, results, .. } = &request.run.saved;
    request.run.check_even()?;
    check_finished(saved, frontend)?;
    let roster = Arc::new(read_roster(&request.roster, frontend)?);
    let names = results.standings.iter().map(|standing| &*standing.name);
    let rivals: Vec<&str> = game.every_builtin().map(|builtin| builtin.name).chain(names).collect();
    let rubric = Rubric::read(&request.rubric, game, &rivals).map_err(Error::Failed)?;
    let column = choose_column(request, &roster, &rubric)?;
    let out = request.out.as_deref().map(|out| check_out(out, request)).transpose()?;

    let mut record = ClassRecord::of(saved);
    let owners = Owners::decide(&saved.run.files, &record.files, Some(&roster));
    let mut settings = Settings::default();
    request.run.files.iter().try_for_each(|folder| read_settings(folder, &mut settings, frontend))?;
    let admission = settings.admission()?;
    let folders_deadline = admission.deadlines.class.clone();
    let mut bans = Bans::new(&record, admission, &request.disqualify, &roster).map_err(Error::Usage)?;
    let reasons = bans.take_reasons(&request.reasons).map_err(Error::Usage)?;
    let disqualified = results.left_out.iter().filter(|out| out.kind == LeftOutKind::Disqualified);
    let disqualified: Vec<_> = disqualified.map(|out| (&*out.file, entry_name_in(&out.file))).collect();
    let reasons = reasons_by_file(&reasons, &disqualified, "disqualified", Some(&roster), &owners);
    record.reasons.extend(reasons.map_err(Error::Usage)?);
    // A student who has left since the run keeps their place among the ranks, so that nobody else's mark moves.
    let enrolled_then: HashSet<Login> = saved.run.enrolled.iter().map(|login| Login::new(login)).collect();
    let is_enrolled = |login: &Login| roster.has(login) || enrolled_then.contains(login);
    let class = ClassWork::new(results, &owners, &record, &is_enrolled).with_flags(&owners, Some(&roster));
    if !class.students.keys().any(|login| roster.has(login)) {
        let problem =
            format!("no file of this run is from anyone on the roster {}", shown(&request.roster.path));
        return Err(Error::Failed(format!("{problem}; give this class's roster, or check --login-column")));
    }

    let run = KeptRun::new(&request.run, frontend)?;
    let mut finder = LateFinder::new(&run, roster.clone(), &class)?;
    request
        .run
        .files
        .iter()
        .try_for_each(|folder| finder.add_folder(folder, folders_deadline.clone(), &class))?;
    let mut pages = request
        .feedback
        .as_deref()
        .map(|folder| Pages::new(folder, &run, &class, &rubric, &is_enrolled))
        .transpose()?;
    class.warnings(Some(&roster)).iter().for_each(|warning| frontend.warn(warning));
    frontend.note(record.deadline().and_then(|class| roster.note_on_deadlines(Some(&class))).as_slice());
    let late = finder.measure(&class, &owners, &bans, rubric.late.is_some())?;

    let mut marker = Marker { run: &run, class: &class, rubric: &rubric, comparer: Comparer::new(&run) };
    let nothing = StudentWork::default();
    let mut marks = Vec::new();
    for student in &roster.students {
        let work = class.students.get(&student.login).unwrap_or(&nothing);
        let late = late.get(&student.login).map_or(&[][..], Vec::as_slice);
        let ban = bans.on_student(&student.login).map(|why| class.reason_for_ban(work, why));
        let (mark, basis) = match &ban {
            Some(why) => (Mark::disqualified(&student.login, why), None),
            None => marker.mark(&student.login, work, late)?,
        };
        if let Some(pages) = &mut pages {
            pages.write(Outcome {
                name: &student.name,
                mark: &mark,
                basis,
                ban: ban.as_deref(),
                work,
                late,
            })?;
        }
        marks.push(mark);
    }
    warn_of_late_work(&marks, &roster, frontend);
    column.iter().for_each(|column| warn_of_scale(column, &rubric, frontend));

    let mut written = Vec::new();
    if let Some((out, column)) = out.zip(column) {
        written.push(write_sheet(out, &roster, &column, &marks, frontend)?);
    }
    written.extend(
        request.feedback.iter().map(|folder| format!("Each student's page is in {}.", shown(folder))),
    );
    Ok(Marks { marks, rubric, written })
}

fn check_finished(saved: &Saved, frontend: &dyn Frontend) -> Result {
    match saved.run.ending {
        Ending::Complete => {}
        Ending::OutOfTime => {
            frontend.warn("this run was only a quick look; for surer ranks, run it with --precision")
        }
        Ending::Interrupted => {
            let folder = shown(&saved.folder);
            let fix = format!("finish it with: arena tournament --resume --out {folder}");
            return Err(Error::Failed(format!("the run in {folder} was interrupted; {fix}")));
        }
    }
    Ok(())
}

/// The table says why, but the teacher may have asked for JSON, or look only at the end.
fn warn_of_late_work(marks: &[Mark], roster: &Roster, frontend: &dyn Frontend) {
    for mark in marks.iter().filter(|mark| mark.status == "late" && mark.mark.is_none()) {
        frontend.warn(&format!("{} gets no mark: {}", mark.login, mark.reason));
    }
    let students = roster.students.iter().zip(marks);
    let unused = students.filter(|(student, mark)| student.days_late > Some(0) && mark.status == "ranked");
    let logins: Vec<&str> = unused.map(|(student, _)| student.login.as_str()).collect();
    if !logins.is_empty() {
        frontend.warn(&format!(
            "the roster's days late cost {} nothing, since they count only for work that is marked LATE; to mark a \
             file or a folder so, put that word in its name before you collect it into a new folder",
            listed_up_to(&logins, 10)
        ));
    }
}

/// The `--precision` of a run that marks are to rest on. A teacher's own game has its own unit of precision.
pub(super) fn precision_for_marks(is_own_game: bool) -> &'static str {
    if is_own_game { "0.5%" } else { "0.1" }
}
