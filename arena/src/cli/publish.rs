//! What follows a tournament or a merge: the screen, the `--out` folder and the state folder.

use std::path::PathBuf;

use clap::{Arg, ArgMatches};

use super::field::path_argument;
use super::settings::{OutputFormat, Setup};
use super::{Console, Failure, Result, console};
use crate::analysis::details;
use crate::entries::{Entry, LeftOutKind, Pool, digest, shown};
use crate::games::Game;
use crate::report::class_list::{ClassList, RosterFile, login_key};
use crate::report::command::Replays;
use crate::report::folder::{
    AUTHORS_FILE, DETAILS_FILE, EVOLUTION_FILE, OutFolder, REPORT_FILE, RESULTS_FILE, RUN_FILE, RunRecord,
    STANDINGS_FILE, kept_file,
};
use crate::report::page::Report;
use crate::report::saved::Saved;
use crate::report::{csv, json, marks, notes, recent, saved, standings};
use crate::text::plain;
use crate::tournament::{Ending, Run};

pub(super) fn out_argument() -> Arg {
    path_argument(
        "out",
        "DIR",
        "Keep the results, the marks, the report and the entries' files in this folder",
    )
    .long("out")
}

pub(super) fn roster_arguments() -> [Arg; 3] {
    let column =
        |name: &'static str, help: &'static str| Arg::new(name).long(name).value_name("NAME").help(help);
    [
        path_argument("roster", "FILE", "The class list, as CSV: authors.csv gets a row for each student")
            .long("roster"),
        column("login-column", "The roster's column of logins [default: found by its name]"),
        column(
            "deadline-column",
            "The roster's column of later deadlines, or none [default: found by its name]",
        ),
    ]
    .map(|flag| flag.help_heading("Marks"))
}

pub(super) fn roster_file(matches: &ArgMatches) -> Result<Option<RosterFile>> {
    let column = |name| matches.get_one::<String>(name).cloned();
    let path = matches.get_one::<PathBuf>("roster").map(std::path::absolute).transpose()?;
    Ok(path.map(|path| RosterFile {
        path,
        login: column("login-column"),
        deadline: column("deadline-column"),
    }))
}

/// Reads the roster, and holds it against the files before any game is played.
pub(super) fn class_list(roster: Option<&RosterFile>, pool: &Pool) -> Result<Option<ClassList>> {
    let Some(list) = roster.map(ClassList::read).transpose().map_err(Failure::Failed)? else {
        return Ok(None);
    };
    let origins = pool.origins();
    // Only the pool of an earlier run knows yet who was late.
    let late = origins.iter().filter(|origin| {
        pool.left_out().iter().any(|out| out.kind == LeftOutKind::Late && out.file == origin.file)
    });
    if let Some(origin) = late.into_iter().find(|origin| {
        list.later.get(&login_key(origin.login())).is_some_and(|later| !later.is_before(origin.arrived))
    }) {
        return Err(Failure::Failed(format!(
            "{} was left out as late, but the roster gives its author longer; start again from the class folder, with --roster",
            origin.file
        )));
    }
    if !origins
        .iter()
        .any(|origin| list.students.iter().any(|(login, _)| *login == login_key(origin.login())))
    {
        console::warn(
            "no file is from anyone on the roster; check that --login-column holds the students' accounts",
        );
    }
    Ok(Some(list))
}

/// Whether a folder has the standings of a run that wasn't cut off.
pub(super) fn holds_finished_results(out: &OutFolder) -> bool {
    Saved::open(out.path())
        .and_then(Saved::ranked)
        .is_ok_and(|earlier| earlier.run.ending != Ending::Interrupted)
}

/// A run with standings, and where it goes.
pub(super) struct Publication<'a, G> {
    pub setup: &'a Setup<G>,
    pub run: &'a Run,
    pub record: RunRecord,
    pub out: Option<&'a OutFolder>,
    pub class_list: Option<&'a ClassList>,
}

impl<G: Game> Publication<'_, G> {
    /// Each part is tried whatever becomes of the others: a closed pipe loses no file, nor a full disk the screen.
    pub fn publish(mut self, format: OutputFormat, console: &mut Console) -> Result {
        let (run, replays) =
            (self.run, Replays::new::<G>(&self.setup.game.format().options, &self.setup.conditions));
        let culprits = run.culprits.iter().map(|culprit| &culprit.entry);
        console::aside(notes::on_prints(run.entries.iter().chain(culprits), notes::PRINTED_LINES));
        let results = json::document(&run.results);
        let shown_first = match format {
            OutputFormat::Table => console.lines(standings::table(G::INFO, &run.results, run.time)),
            OutputFormat::Json => console.bytes(&results),
            OutputFormat::Csv => console.bytes(&csv::standings(G::INFO, &run.results)),
        };
        let shown_first =
            shown_first.and_then(|()| console.notes(format, notes::on_run(run, self.record.jobs, &replays)));

        self.record.enrolled =
            self.class_list.iter().flat_map(|list| &list.students).map(|(login, _)| login.clone()).collect();
        self.note_culprits(&replays, &Entry::argument);
        let mut lines = vec![String::new()];
        if let Some(out) =
            self.out.take_if(|out| run.ending == Ending::Interrupted && holds_finished_results(out))
        {
            lines.push(format!("The finished results in {} stay as they were.", shown(out.path())));
        }
        match recent::keep(&[(RUN_FILE, json::document(&self.record)), (RESULTS_FILE, results.clone())]) {
            Ok(folder) => lines.push(format!("Kept with your last five runs: {}", shown(folder))),
            Err(error) => lines.push(format!(
                "This run isn't kept with your last five ({}); XDG_STATE_HOME can name a folder for them.",
                plain(&error)
            )),
        }
        let written = self.out.map(|out| self.write(out, results, &replays).map(|()| out.path())).transpose();
        if let Ok(Some(folder)) = written {
            lines.push(format!(
                "The report: {}. The marks: {}.",
                shown(folder.join(REPORT_FILE)),
                shown(folder.join(AUTHORS_FILE))
            ));
        }
        lines.push(format!("Same again: {}", self.record.command));
        let shown_last = shown_first.and_then(|()| console.notes(format, lines));
        written.and(shown_last)
    }

    /// `argument` names an entry on a command line.
    fn note_culprits(&mut self, replays: &Replays, argument: &dyn Fn(&Entry) -> std::ffi::OsString) {
        let commands = self.run.culprits.iter().filter_map(|culprit| {
            let (id, players) = culprit.game.as_ref()?;
            Some((
                culprit.entry.label().to_owned(),
                replays.with_arguments(id, players.iter().map(argument)).to_string(),
            ))
        });
        self.record.culprits = commands.collect();
    }

    fn write(&mut self, out: &OutFolder, results: Vec<u8>, replays: &Replays) -> Result {
        let folder = std::path::absolute(out.path())?;
        self.note_culprits(replays, &|entry| {
            entry.file().map_or(entry.argument(), |file| entry.renamed(kept_file(&folder, &file.hash).into()))
        });
        let (Setup { game, conditions, jobs, .. }, run) = (self.setup, self.run);
        out.keep(run.entries.iter().chain(run.culprits.iter().map(|culprit| &culprit.entry)))?;
        let details =
            details::gather(game, conditions, *jobs, &run.results, &run.entries, &mut console::progress());
        if console::was_interrupted() {
            console::warn(
                "it was interrupted, so the panel's scores and the sample games may be missing; --resume makes them",
            );
        }
        let (authors, strangers) =
            marks::sheet(G::INFO, &run.results, &self.record, &details, self.class_list);
        strangers.iter().for_each(|line| console::warn(line));
        let mut files = vec![(AUTHORS_FILE, csv::as_file(authors)), (DETAILS_FILE, json::compact(&details))];
        self.record.written = files.iter().map(|(name, bytes)| (name.to_string(), digest(bytes))).collect();
        let evolution = saved::read(&out.path().join(EVOLUTION_FILE)).ok();
        let report = Report {
            game: G::INFO,
            results: &run.results,
            record: &self.record,
            details: &details,
            evolution: evolution.as_ref(),
            top: None,
        };
        files.extend([
            (REPORT_FILE, report.render().into_bytes()),
            (STANDINGS_FILE, csv::as_file(csv::standings(G::INFO, &run.results))),
            (RUN_FILE, json::document(&self.record)),
            (RESULTS_FILE, results),
        ]);
        Ok(out.replace(&files)?)
    }
}
