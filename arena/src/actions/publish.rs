//! Writes the results of a tournament or a merge to the results folder and to the user's recent runs.
//! It starts workers for the report's sample games.

use std::ffi::OsString;
use std::sync::Arc;

use super::past_run::remove_outdated_report;
use super::setup::Setup;
use super::{Error, Frontend, Result};
use crate::analysis::details::gather_details;
use crate::analysis::recording::KeptGame;
use crate::classroom::class_record::{ClassRecord, RunFile};
use crate::classroom::owners::Owners;
use crate::classroom::roster::Roster;
use crate::classroom::settings::OutputFormat;
use crate::classroom::work::ClassWork;
use crate::entries::{Entry, LeftOutKind, digest};
use crate::report::command::Replays;
use crate::report::marks_sheet::authors_sheet;
use crate::report::page::Report;
use crate::report::{csv, json};
use crate::store::folder::{
    AUTHORS_FILE, DETAILS_FILE, EVOLUTION_FILE, OutFolder, REPORT_FILE, RESULTS_FILE, RUN_FILE,
    STANDINGS_FILE, copy_of_rules, path_to_keep,
};
use crate::store::read::read;
use crate::store::recent;
use crate::store::run_record::RunRecord;
use crate::store::saved::Saved;
use crate::text::{io_reason, shown};
use crate::tournament::{Ending, ResultsFile, Run, Sharing};

/// Whether a folder has the standings of a run that wasn't cut off.
pub(super) fn holds_finished_results(out: &OutFolder) -> bool {
    let earlier = Saved::open(out.path()).and_then(Saved::ranked);
    earlier.is_ok_and(|earlier| earlier.run.ending != Ending::Interrupted)
}

/// A run with standings. They can be shown at once, since publishing them takes a while.
pub(crate) struct Ranked {
    pub setup: Setup,
    pub run: Run,
    pub sharing: Option<Sharing>,
    pub record: RunRecord,
    pub format: OutputFormat,
    pub(super) out: Option<OutFolder>,
    pub(super) roster: Option<Arc<Roster>>,
    pub(super) class: ClassRecord,
    /// They are kept too, so that `marks` can measure them.
    pub(super) late: Vec<Entry>,
}

impl Ranked {
    /// Saves the run among the recent runs, and in the results folder, even if one of the two fails. It returns lines
    /// that say where everything is, and whether the results folder was written.
    pub fn publish(mut self, frontend: &dyn Frontend) -> (Vec<String>, Result) {
        let students = self.roster.iter().flat_map(|roster| &roster.students);
        self.record.enrolled = students.map(|student| student.login.to_string()).collect();
        self.record_culprits(&Entry::argument, self.setup.replays());
        let mut lines = Vec::new();
        let was_interrupted = self.run.ending == Ending::Interrupted;
        if let Some(out) = self.out.take_if(|out| was_interrupted && holds_finished_results(out)) {
            lines.push(format!("The finished results in {} stay as they were.", shown(out.path())));
        }
        let results = json::document(&self.results_file());
        let record = json::document(&RunFile { record: &self.record, class: &self.class });
        let kept = copy_of_rules(self.setup.game.info()).and_then(|rules| {
            let mut files = vec![(RUN_FILE, record), (RESULTS_FILE, results.clone())];
            files.extend(rules.iter().map(|(name, bytes)| (&**name, bytes.clone())));
            recent::keep(&files)
        });
        lines.push(match kept {
            Ok(folder) => format!("Kept with your last five runs: {}", shown(folder)),
            Err(error) => format!(
                "This run isn't kept with your last five ({}); XDG_STATE_HOME can name a folder for them.",
                io_reason(&error)
            ),
        });
        let written = self.out.take().map_or(Ok(()), |out| {
            self.write(&out, results, frontend)?;
            let [report, marks] = [REPORT_FILE, AUTHORS_FILE].map(|name| shown(out.path().join(name)));
            lines.push(format!("The report: {report}. Each student's score: {marks}."));
            // The standings hold even if the rules have failed since, as they can in a picture.
            let lacking = |trouble| Error::Failed(format!("the report lacks some games, since {trouble}"));
            self.setup.game.trouble().map(lacking).map_or(Ok(()), Err)
        });
        lines.push(format!("Same again: {}", self.record.command));
        (lines, written)
    }

    pub fn results_file(&self) -> ResultsFile<'_> {
        ResultsFile { results: &self.run.results, sharing: self.sharing.as_ref() }
    }

    /// Records the command that shows each disqualification. `argument` names an entry in it.
    fn record_culprits(&mut self, argument: &dyn Fn(&Entry) -> OsString, replays: Replays) {
        let commands = self.run.culprits.iter().filter_map(|culprit| {
            let (id, players) = culprit.game.as_ref()?;
            let command = replays.with_arguments(id, players.iter().map(argument));
            Some((culprit.entry.label().to_owned(), command.to_string()))
        });
        self.record.culprits = commands.collect();
        self.class.last_games.extend(self.run.culprits.iter().filter_map(|culprit| {
            let (id, players) = culprit.game.as_ref()?;
            Some((culprit.entry.label().to_owned(), KeptGame::new(id, players)))
        }));
    }

    fn write(&mut self, out: &OutFolder, results: Vec<u8>, frontend: &dyn Frontend) -> Result {
        let folder = std::path::absolute(out.path())?;
        // The commands in this folder name its own copies of the files, so that they work after the originals change.
        out.keep_rules(self.setup.game.info())?;
        let rules = copy_of_rules(self.setup.game.info())?.map(|(name, _)| folder.join(name));
        let replays = self.setup.replays().with_rules_at(rules);
        let argument = |entry: &Entry| {
            entry
                .file()
                .map_or(entry.argument(), |file| entry.argument_for(path_to_keep(&folder, file).into()))
        };
        self.record_culprits(&argument, replays);
        let Self {
            setup: Setup { game, conditions, jobs, .. },
            run,
            sharing,
            record,
            roster,
            class,
            late,
            ..
        } = self;
        out.keep(run.entries.iter().chain(run.culprits.iter().map(|culprit| &culprit.entry)).chain(&*late))?;
        let slow = sharing.as_ref().map_or(&[][..], |sharing| &sharing.slow);
        let details = gather_details(
            &**game,
            conditions,
            *jobs,
            &run.results,
            &run.entries,
            slow,
            &mut frontend.watcher(),
        );
        if frontend.was_interrupted() {
            frontend.warn(
                "it was interrupted, so the scores against the reference opponents and the sample games may be \
                 missing; --resume makes them",
            );
        }
        let sharing = sharing.as_ref().map(|sharing| (sharing, game.format().seats));
        let game = game.info();
        let work = ClassWork::of_run(
            &run.results,
            &Owners::recorded(&record.files, class),
            class,
            roster.as_deref(),
        );
        work.warnings(roster.as_deref()).iter().for_each(|warning| frontend.warn(warning));
        let is_disqualified = |file: &String| {
            run.results.left_out.iter().any(|out| out.file == *file && out.kind == LeftOutKind::Disqualified)
        };
        for file in class.reasons.keys().filter(|file| !is_disqualified(file)) {
            frontend.warn(&format!(
                "{file} has a --reason, but wasn't disqualified; take it out with --disqualify"
            ));
        }
        let authors = authors_sheet(game, &work, &details, roster.as_deref());
        let mut files = vec![(AUTHORS_FILE, csv::as_file(authors)), (DETAILS_FILE, json::compact(&details))];
        record.written = files.iter().map(|(name, bytes)| (name.to_string(), digest(bytes))).collect();
        let evolution = read(&out.path().join(EVOLUTION_FILE)).ok();
        let evolution = evolution.as_ref();
        let report = Report { game, results: &run.results, record, details: &details, evolution, top: None };
        files.extend([
            (REPORT_FILE, report.render_shared(sharing).into_bytes()),
            (STANDINGS_FILE, csv::as_file(csv::standings(game, &run.results))),
            (RUN_FILE, json::document(&RunFile { record, class })),
            (RESULTS_FILE, results),
        ]);
        out.replace(&files)?;
        remove_outdated_report(out.path(), frontend);
        Ok(())
    }
}
