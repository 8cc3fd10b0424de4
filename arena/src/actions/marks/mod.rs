//! Applies a rubric to a finished run, and writes the sheet to import and each student's feedback.
//! It checks all of its input before it writes anything.

mod feedback;
mod kept_run;
mod late_files;
mod late_work;
mod marker;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use feedback::Pages;
use kept_run::{Comparer, KeptRun};
use late_files::LateFinder;
use marker::{Basis, Marker};

use super::enrol::read_roster;
use super::past_run::PastRun;
use super::setup::read_settings;
use super::{Error, Frontend, Result};
use crate::classroom::bans::Bans;
use crate::classroom::class_record::ClassRecord;
use crate::classroom::layout::entry_name_in;
use crate::classroom::login::Login;
use crate::classroom::mark::Mark;
use crate::classroom::owners::Owners;
use crate::classroom::roster::{MarkColumn, Roster};
use crate::classroom::rubric::Rubric;
use crate::classroom::settings::Settings;
use crate::classroom::targets::reasons_by_file;
use crate::classroom::work::{ClassWork, StudentWork};
use crate::entries::LeftOutKind;
use crate::linux::staged::Staged;
use crate::report::gradebook::{self, Filled};
use crate::report::page::{ClassAverages, Feedback};
use crate::store::checkpoint::RosterFile;
use crate::store::folder::STANDINGS_FILE;
use crate::store::saved::Saved;
use crate::text::{io_reason, listed_up_to, quoted, shown};
use crate::tournament::Ending;

pub(crate) struct Request {
    /// Its `files` is the class folder, which may have work that came after the run.
    pub run: PastRun,
    pub roster: RosterFile,
    pub rubric: PathBuf,
    /// The beginning of the name of the roster's column to fill.
    pub column: Option<String>,
    /// The logins of further students who get no mark.
    pub disqualify: Vec<String>,
    /// Why entries are disqualified, each as `NAME=TEXT`.
    pub reasons: Vec<String>,
    pub out: Option<PathBuf>,
    pub feedback: Option<PathBuf>,
}

pub(crate) struct Marks {
    /// In the roster's order.
    pub marks: Vec<Mark>,
    pub rubric: Rubric,
    /// Lines that say what was written.
    pub written: Vec<String>,
}

pub(crate) fn give_marks(request: &Request, frontend: &dyn Frontend) -> Result<Marks> {
    let saved @ Saved { game, results, .. } = &request.run.saved;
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
    let mut pages = request.feedback.as_deref().map(Pages::in_folder).transpose()?;
    class.warnings(Some(&roster)).iter().for_each(|warning| frontend.warn(warning));
    frontend.note(record.deadline().and_then(|class| roster.note_on_deadlines(Some(&class))).as_slice());
    let late = finder.measure(&class, &owners, &bans, rubric.late.is_some())?;

    let mut marker = Marker { run: &run, class: &class, rubric: &rubric, comparer: Comparer::new(&run) };
    let nothing = StudentWork::default();
    let averages = ClassAverages::new(game, results, &run.details);
    let rivals = rubric.beats.iter().map(|(name, _)| &**name);
    let is_students = |name: &&str| {
        let file = run.record_of(name).ok().and_then(|record| record.file.as_deref());
        file.and_then(|file| owners.student(file)).is_some_and(is_enrolled)
    };
    let classmates_entries: Vec<&str> = rivals.filter(is_students).collect();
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
            let (fault, lost) = basis.map(|basis| feedback::replays(&run, basis)).unwrap_or_default();
            let standing = basis.map(|basis| basis.standing());
            let is_ranked = matches!(basis, Some(Basis::Ranked(_)));
            let page = Feedback {
                game,
                name: &student.name,
                mark: &mark,
                total: rubric.total(),
                standing,
                details: standing
                    .filter(|_| is_ranked)
                    .and_then(|standing| run.details.entries.get(&standing.name)),
                averages: &averages,
                classmates_entries: &classmates_entries,
                ban: ban.as_deref(),
                unused: if ban.is_some() {
                    Vec::new()
                } else {
                    feedback::unused_files(&run, &class, work, late)
                },
                fault,
                lost,
            };
            pages.write(&student.login, &page.render())?;
        }
        marks.push(mark);
    }
    warn_of_late_work(&marks, &roster, frontend);
    if let Some(MarkColumn { name, maximum: Some(maximum), .. }) = &column {
        let total = rubric.total();
        if total < *maximum {
            frontend.warn(&format!(
                "the rubric's total is {total}, and {} is out of {maximum}; the marks aren't scaled",
                quoted(name)
            ));
        }
    }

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

/// Without a sheet to write, a column that isn't clear is no error.
fn choose_column(request: &Request, roster: &Roster, rubric: &Rubric) -> Result<Option<MarkColumn>> {
    let about =
        |problem: String| Error::Failed(format!("the roster {} {problem}", shown(&request.roster.path)));
    let column = match roster.mark_column(request.column.as_deref()) {
        Err(_) if request.out.is_none() && request.column.is_none() => return Ok(None),
        found => found.map_err(about)?,
    };
    match column.maximum.filter(|&maximum| rubric.total() > maximum) {
        Some(maximum) => Err(Error::Failed(format!(
            "the rubric's total is {}, and the maximum for {} is {maximum}; lower the rubric's points, or raise the \
             maximum on the platform and export the list again",
            rubric.total(),
            quoted(&column.name)
        ))),
        None => Ok(Some(column)),
    }
}

/// Tries a write, and refuses the files whose loss would hurt.
fn check_out<'a>(out: &'a Path, request: &Request) -> Result<&'a Path> {
    let whole = out.canonicalize().unwrap_or_default();
    let results = request.run.saved.folder.canonicalize().unwrap_or_default();
    let is_ours = whole.parent() == Some(&results)
        && (request.run.saved.run.written.keys().any(|name| whole.ends_with(name))
            || whole.ends_with(STANDINGS_FILE));
    let is_sheet = out
        .extension()
        .is_some_and(|kind| ["csv", "tsv", "txt", "xls"].iter().any(|own| kind.eq_ignore_ascii_case(own)));
    if is_ours || out.is_dir() || (out.exists() && !is_sheet) {
        let problem = "is no sheet of marks, and was left as it is; give --out a new name that ends in .csv";
        return Err(Error::Failed(format!("{} {problem}", shown(out))));
    }
    if out.extension().is_some_and(|kind| ["xlsx", "ods"].iter().any(|own| kind.eq_ignore_ascii_case(own))) {
        return Err(Error::Usage(
            "--out: the sheet is text, and no workbook; give a name that ends in .csv".into(),
        ));
    }
    Staged::new(out, b"x").map_err(|error| unwritable(out, &error))?;
    Ok(out)
}

fn unwritable(out: &Path, error: &std::io::Error) -> Error {
    Error::Failed(format!("can't write {} ({}); give --out another path", shown(out), io_reason(error)))
}

fn write_sheet(
    out: &Path,
    roster: &Roster,
    column: &MarkColumn,
    marks: &[Mark],
    frontend: &dyn Frontend,
) -> Result<String> {
    let Filled { sheet, kept, changed } = gradebook::filled(roster, column, marks);
    Staged::new(out, &sheet).and_then(Staged::commit).map_err(|error| unwritable(out, &error))?;
    if !kept.is_empty() {
        let logins = listed_up_to(&kept, 10);
        frontend.warn(&format!(
            "the arena gives no mark to {logins}, so what the roster had in that column stays; check it"
        ));
    }
    if !changed.is_empty() {
        frontend.warn(&format!(
            "{} already had other marks for {}, which this sheet replaces; check that it is the right column",
            quoted(&column.name),
            listed_up_to(&changed, 10)
        ));
    }
    let kind = if column.is_new { "new column" } else { "column" };
    Ok(format!(
        "The sheet to import is {}, with the marks in the {kind} {}.",
        shown(out),
        quoted(&column.name)
    ))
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
