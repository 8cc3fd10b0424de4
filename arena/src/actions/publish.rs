//! Writes the results of a tournament or a merge to the results folder and to the user's recent runs.
//! It starts workers for the report's sample games, and reads the roster.

use std::ffi::OsString;

use super::setup::Setup;
use super::{Error, Frontend, Result};
use crate::analysis::details::gather_details;
use crate::classroom::pool::Pool;
use crate::classroom::roster::{Roster, login_key};
use crate::classroom::settings::OutputFormat;
use crate::entries::{Entry, LeftOutKind, Origin, digest};
use crate::report::page::Report;
use crate::report::{csv, json, marks_sheet};
use crate::store::checkpoint::RosterFile;
use crate::store::folder::{
    AUTHORS_FILE, DETAILS_FILE, EVOLUTION_FILE, OutFolder, REPORT_FILE, RESULTS_FILE, RUN_FILE,
    STANDINGS_FILE, path_to_keep,
};
use crate::store::read::read;
use crate::store::recent;
use crate::store::run_record::RunRecord;
use crate::store::saved::Saved;
use crate::text::{io_reason, shown};
use crate::tournament::{Ending, Run};

/// Reads the roster, and compares it with the files, so that a mistake shows before any game is played.
pub(super) fn read_roster(
    file: Option<&RosterFile>,
    pool: &Pool,
    frontend: &dyn Frontend,
) -> Result<Option<Roster>> {
    let Some(file) = file else { return Ok(None) };
    let roster = Roster::read(file).map_err(Error::Failed)?;
    let origins = pool.origins();
    // Only the pool of an earlier run knows yet who was late.
    let was_late = |origin: &&Origin| {
        pool.left_out().iter().any(|out| out.kind == LeftOutKind::Late && out.file == origin.file)
    };
    let is_excused = |origin: &&Origin| {
        roster.later.get(&login_key(origin.login())).is_some_and(|later| !later.is_before(origin.arrived))
    };
    if let Some(Origin { file, .. }) = origins.iter().filter(was_late).find(is_excused) {
        let problem = format!("{file} was left out as late, but the roster gives its author longer");
        return Err(Error::Failed(format!("{problem}; start again from the class folder, with --roster")));
    }
    if !origins.iter().any(|origin| roster.has(&login_key(origin.login()))) {
        frontend.warn(
            "no file is from anyone on the roster; check that --login-column holds the students' accounts",
        );
    }
    Ok(Some(roster))
}

/// Whether a folder has the standings of a run that wasn't cut off.
pub(super) fn holds_finished_results(out: &OutFolder) -> bool {
    let earlier = Saved::open(out.path()).and_then(Saved::ranked);
    earlier.is_ok_and(|earlier| earlier.run.ending != Ending::Interrupted)
}

/// A run with standings. They can be shown at once, since publishing them takes a while.
pub(crate) struct Ranked {
    pub setup: Setup,
    pub run: Run,
    pub record: RunRecord,
    pub format: OutputFormat,
    pub(super) out: Option<OutFolder>,
    pub(super) roster: Option<Roster>,
}

impl Ranked {
    /// Saves the run among the recent runs, and in the results folder, even if one of the two fails. It returns lines
    /// that say where everything is, and whether the results folder was written.
    pub fn publish(mut self, frontend: &dyn Frontend) -> (Vec<String>, Result) {
        let students = self.roster.iter().flat_map(|roster| &roster.students);
        self.record.enrolled = students.map(|(login, _)| login.clone()).collect();
        self.record_culprits(&Entry::argument);
        let mut lines = Vec::new();
        let was_interrupted = self.run.ending == Ending::Interrupted;
        if let Some(out) = self.out.take_if(|out| was_interrupted && holds_finished_results(out)) {
            lines.push(format!("The finished results in {} stay as they were.", shown(out.path())));
        }
        let results = json::document(&self.run.results);
        lines.push(match recent::keep(&[(RUN_FILE, json::document(&self.record)), (RESULTS_FILE, results.clone())]) {
            Ok(folder) => format!("Kept with your last five runs: {}", shown(folder)),
            Err(error) => format!(
                "This run isn't kept with your last five ({}); XDG_STATE_HOME can name a folder for them.",
                io_reason(&error)
            ),
        });
        let written = self.out.take().map_or(Ok(()), |out| {
            self.write(&out, results, frontend)?;
            let [report, marks] = [REPORT_FILE, AUTHORS_FILE].map(|name| shown(out.path().join(name)));
            lines.push(format!("The report: {report}. The marks: {marks}."));
            Ok(())
        });
        lines.push(format!("Same again: {}", self.record.command));
        (lines, written)
    }

    /// Records the command that shows each disqualification. `argument` names an entry in it.
    fn record_culprits(&mut self, argument: &dyn Fn(&Entry) -> OsString) {
        let replays = self.setup.replays();
        let commands = self.run.culprits.iter().filter_map(|culprit| {
            let (id, players) = culprit.game.as_ref()?;
            let command = replays.with_arguments(id, players.iter().map(argument));
            Some((culprit.entry.label().to_owned(), command.to_string()))
        });
        self.record.culprits = commands.collect();
    }

    fn write(&mut self, out: &OutFolder, results: Vec<u8>, frontend: &dyn Frontend) -> Result {
        let folder = std::path::absolute(out.path())?;
        // The commands in this folder name its own copies of the files, so that they work after the originals change.
        self.record_culprits(&|entry| {
            entry
                .file()
                .map_or(entry.argument(), |file| entry.argument_for(path_to_keep(&folder, file).into()))
        });
        let Self { setup: Setup { game, conditions, jobs, .. }, run, record, roster, .. } = self;
        out.keep(run.entries.iter().chain(run.culprits.iter().map(|culprit| &culprit.entry)))?;
        let details =
            gather_details(&**game, conditions, *jobs, &run.results, &run.entries, &mut frontend.watcher());
        if frontend.was_interrupted() {
            frontend.warn(
                "it was interrupted, so the scores against the reference opponents and the sample games may be \
                 missing; --resume makes them",
            );
        }
        let game = game.info();
        let (authors, warnings) = marks_sheet::sheet(game, &run.results, record, &details, roster.as_ref());
        warnings.iter().for_each(|warning| frontend.warn(warning));
        let mut files = vec![(AUTHORS_FILE, csv::as_file(authors)), (DETAILS_FILE, json::compact(&details))];
        record.written = files.iter().map(|(name, bytes)| (name.to_string(), digest(bytes))).collect();
        let evolution = read(&out.path().join(EVOLUTION_FILE)).ok();
        let evolution = evolution.as_ref();
        let report = Report { game, results: &run.results, record, details: &details, evolution, top: None };
        files.extend([
            (REPORT_FILE, report.render().into_bytes()),
            (STANDINGS_FILE, csv::as_file(csv::standings(game, &run.results))),
            (RUN_FILE, json::document(record)),
            (RESULTS_FILE, results),
        ]);
        Ok(out.replace(&files)?)
    }
}
