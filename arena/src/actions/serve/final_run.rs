//! The final run, as the teacher's page asks for it and sees it. It keeps the request on the disk, so that a run which was
//! cut off starts again with the server.

use std::time::{Duration, Instant};
use std::{fs, io};

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};

use super::final_record::{FINAL_FILE, FinalRun, Stage};
use super::helper::{Helper, News};
use super::marking::{MarkEvent, MarkOrder};
use super::refusal::{Answer, RefusalKind};
use super::state::ClassServer;
use crate::classroom::layout::{name_of, paths_in};
use crate::classroom::rubric::Rubric;
use crate::classroom::server::{save, save_json};
use crate::runtimes;
use crate::store::folder::REPORT_FILE;
use crate::store::full_report;
use crate::text::{decoded, sentence};

const RUBRIC_FILE: &str = "rubric.toml";
const RESULTS_FOLDER: &str = "results";
const SHEET_FILE: &str = "marks.csv";
const LOOK_EVERY: Duration = Duration::from_millis(200);
const MOST_WARNINGS: usize = 100;

#[derive(Deserialize)]
pub(crate) struct FinalRequest {
    rubric: String,
    #[serde(default)]
    column: String,
    plays: bool,
}

impl ClassServer {
    pub fn ask_for_final_run(&self, FinalRequest { rubric, column, plays }: FinalRequest) -> Answer {
        let _alone = self.files();
        let state = self.state();
        let (terms, last) = (state.terms.clone(), state.final_run.clone());
        drop(state);
        if last.is_under_way() {
            return Err(RefusalKind::Conflict.because("A run is under way. Wait for it, or stop it."));
        }
        if !plays && last.fingerprint.is_none() {
            return Err(RefusalKind::Conflict.because("There is no run to mark yet. Start one."));
        }
        // A slip shows now, and not after an hour of games.
        let bad = |what: &str, problem: String| {
            RefusalKind::BadRequest.because(sentence(&format!("{what} {problem}")))
        };
        let files: Vec<String> = paths_in(&self.folder.class).iter().map(|path| name_of(path)).collect();
        let entries = files.iter().filter_map(|file| runtimes::stem(file));
        let rivals: Vec<&str> =
            terms.game.every_builtin().map(|builtin| builtin.name).chain(entries).collect();
        Rubric::of_bytes(rubric.as_bytes(), terms.game, &rivals)
            .map_err(|problem| bad("the rubric", problem))?;
        let column = column.trim().to_owned();
        terms
            .roster
            .mark_column(Some(&*column).filter(|name| !name.is_empty()))
            .map_err(|problem| bad("the roster", in_the_pages_words(&problem)))?;

        save(&self.folder.path(RUBRIC_FILE), rubric.as_bytes())?;
        let fingerprint = last.fingerprint;
        let message = "It starts once all that has been handed in is checked.".into();
        let run = FinalRun {
            state: Stage::Waiting,
            asked: Timestamp::now(),
            plays,
            column,
            message,
            fingerprint,
            ..FinalRun::default()
        };
        save_json(&self.folder.path(FINAL_FILE), &run)?;
        let mut state = self.state();
        state.final_run = run;
        let setbacks = state.students.values_mut().flat_map(|activity| activity.setbacks.values_mut());
        setbacks.for_each(|setback| setback.retry_at = Instant::now());
        Ok(())
    }

    pub fn stop_final_run(&self) {
        let run = &mut self.state().final_run;
        run.is_to_stop = run.is_under_way();
    }

    pub(super) fn do_final_runs(&self) -> ! {
        loop {
            std::thread::sleep(LOOK_EVERY);
            let state = self.state();
            let run = &state.final_run;
            if !run.is_under_way() {
                continue;
            }
            // One that has failed again since might never be checked, so the run warns of it instead.
            let is_waiting = state.students.values().any(|activity| {
                let has_failed =
                    |number| activity.setbacks.get(&number).is_some_and(|own| own.failed_at > run.asked);
                activity.waiting().any(|own| own.arrived <= run.asked && !has_failed(own.number))
            });
            if is_waiting && !run.is_to_stop {
                continue;
            }
            drop(state);
            let outcome = self.run_and_mark();
            let _alone = self.files();
            let mut run = FinalRun { progress: None, is_to_stop: false, ..self.state().final_run.clone() };
            (run.state, run.message) = match outcome {
                Ok(()) => (Stage::Done, "The report and the sheet are ready.".into()),
                Err(problem) => (Stage::Failed, sentence(&in_the_pages_words(&problem))),
            };
            // If this fails, the next start of the server runs it again.
            let _ = save_json(&self.folder.path(FINAL_FILE), &run);
            self.state().final_run = run;
        }
    }

    fn run_and_mark(&self) -> Result<(), String> {
        let mut state = self.state();
        let (fingerprint, run) = (state.fingerprint.clone(), &mut state.final_run);
        let message =
            if run.plays { "The tournament is being played." } else { "The marks are being worked out." };
        (run.state, run.message) = (Stage::Running, message.into());
        let order = MarkOrder {
            class: self.folder.class.clone(),
            results: self.folder.path(RESULTS_FOLDER),
            rubric: self.folder.path(RUBRIC_FILE),
            sheet: self.folder.path(SHEET_FILE),
            roster: self.roster_file.clone(),
            column: Some(run.column.clone()).filter(|column| !column.is_empty()),
            plays: run.plays,
        };
        drop(state);
        let helper = Helper::start(&order, &self.folder.scratch())?;
        loop {
            let news = helper.next();
            let run = &mut self.state().final_run;
            match news {
                _ if run.is_to_stop => return Err("it was stopped".into()),
                News::Event(MarkEvent::Progress(share)) => run.progress = Some(share),
                News::Event(MarkEvent::Warning(warning)) => {
                    let warning = sentence(&warning);
                    let is_new = !run.warnings.contains(&warning) && run.warnings.len() < MOST_WARNINGS;
                    run.warnings.extend(is_new.then_some(warning));
                }
                News::Event(MarkEvent::Played) => {
                    run.fingerprint = Some(fingerprint.clone());
                    run.message = "The marks are being worked out.".into();
                }
                News::Event(MarkEvent::Marked { total, marks }) => {
                    (run.total, run.marks) = (Some(total), marks)
                }
                News::Quiet => {}
                News::Finished => return Ok(()),
                News::Failed(problem) => return Err(problem),
                News::Crashed => {
                    return Err("its process ended too soon; see the server's log, and start it again".into());
                }
            }
        }
    }

    pub fn final_run_view(&self) -> Answer<Value> {
        let rubric = match fs::read(self.folder.path(RUBRIC_FILE)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => self.example_rubric(),
            read => decoded(&read?),
        };
        let state = self.state();
        let run = &state.final_run;
        let has_more = state.students.values().any(|activity| activity.waiting().next().is_some());
        Ok(json!({
            "state": run.state,
            "progress": run.progress,
            "message": run.message,
            "warnings": run.warnings,
            "rubric": rubric,
            "column": run.column,
            "has_report": run.fingerprint.is_some(),
            "has_sheet": run.state == Stage::Done,
            "is_outdated": run.fingerprint.as_ref().is_some_and(|own| *own != state.fingerprint || has_more),
            "total": run.total,
            "marks": run.marks,
        }))
    }

    fn example_rubric(&self) -> String {
        let terms = self.terms();
        let late = if terms.late_work { "" } else { "# " };
        format!(
            "plays = 4              # for an entry that is ranked\n\
             no-faults = 1          # if it never forfeits a game\n\
             beats = {{ {} = 2 }}   # only if it is clearly better than this built-in\n\
             rank = 3               # for the first student, falling evenly to 0 for the last\n\
             {late}late = \"10% a day\"   # without this, late work gets no mark\n",
            terms.game.builtins[0].name
        )
    }

    /// As HTML.
    pub fn final_report(&self) -> Answer<Vec<u8>> {
        self.state()
            .final_run
            .fingerprint
            .as_ref()
            .ok_or_else(|| RefusalKind::NotFound.because("There is no report yet."))?;
        let results = self.folder.path(RESULTS_FOLDER);
        Ok(fs::read(full_report::moved(&results).unwrap_or(results.join(REPORT_FILE)))?)
    }

    /// A sheet from before the last request could have other marks than the teacher expects.
    pub fn final_sheet(&self) -> Answer<Vec<u8>> {
        if self.state().final_run.state != Stage::Done {
            return Err(RefusalKind::NotFound.because("There is no sheet until a run has been marked."));
        }
        Ok(fs::read(self.folder.path(SHEET_FILE))?)
    }
}

/// The page has a field where the command has a flag, and no list of files above its message.
fn in_the_pages_words(problem: &str) -> String {
    if problem.starts_with("there are no entries") {
        return "nobody has handed in an entry that plays and is on time, so there is nothing to rank".into();
    }
    problem.replace("give --column", "give the column field").replace("with --column", "in the column field")
}
