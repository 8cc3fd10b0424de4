//! Looks again at a run that was kept: one of its games, one author's mark, or its report.
//! It reads the results folder, may start workers, and writes the report.

use std::path::{Path, PathBuf};

use super::lookup::{DEFAULT_FOLDER, class_folder};
use super::play::{Length, SeatedGame};
use super::setup::conditions;
use super::{Error, Frontend, Result};
use crate::analysis::details::{Details, gather_details};
use crate::classroom::class_record::ClassRecord;
use crate::classroom::login::Login;
use crate::classroom::owners::Owners;
use crate::classroom::pool::Pool;
use crate::classroom::settings::Settings;
use crate::classroom::work::ClassWork;
use crate::engine::{AnyGame, Conditions, GameId};
use crate::games::Purpose;
use crate::linux::staged::{Staged, folder_of};
use crate::report::command::CommandLine;
use crate::report::evidence::Evidence;
use crate::report::page::Report;
use crate::store::folder::{DETAILS_FILE, EVOLUTION_FILE, FULL_REPORT_FILE, REPORT_FILE};
use crate::store::full_report;
use crate::store::saved::Saved;
use crate::text::{io_reason, quoted, shown, suggestion};
use crate::tournament::{Exhibition, FIRST_SCORED, Goal, Sharing};

pub(crate) struct PastRun {
    /// The results folder, or its `results.json`.
    pub path: PathBuf,
    /// Where the entries' files are, if the results didn't keep them.
    pub files: Option<PathBuf>,
    pub saved: Saved,
    /// The user's flags. All else is taken from the run.
    pub settings: Settings,
}

/// Where a report was written.
pub(crate) struct WrittenReport {
    pub path: PathBuf,
    /// If one for the class has taken the full report's place: where that is, and whether it was moved just now.
    pub full: Option<(PathBuf, bool)>,
}

impl PastRun {
    pub(super) fn folders(&self) -> Result<Vec<PathBuf>> {
        Ok(class_folder(self.files.clone(), &[])?.into_iter().chain([DEFAULT_FOLDER.into()]).collect())
    }

    fn sharing(&self) -> Result<Option<Sharing>> {
        Ok(self.saved.sharing(&self.path)?)
    }

    /// Refuses a look that gave some entries fewer games or none, since no mark may depend on an entry's speed.
    pub(super) fn check_even(&self) -> Result {
        let unmeasured = self.saved.results.left_out.iter().filter(|out| out.is_unmeasured());
        let sharing = self.sharing()?;
        let mut slow =
            sharing.iter().flat_map(|sharing| &sharing.slow).chain(unmeasured.map(|out| &out.file));
        slow.next().map_or(Ok(()), |name| {
            Err(Error::Failed(format!(
                "{} holds a quick look, which had too little time for {name}; for marks, run the tournament with --precision or --games",
                shown(&self.saved.folder)
            )))
        })
    }

    /// The run's seed and limits, under the user's isolation.
    pub(super) fn conditions(&self, frontend: &dyn Frontend) -> Result<Conditions> {
        let mut settings = self.settings.clone();
        settings.inherit_from_results(&self.saved.results, Goal::default());
        conditions(self.saved.game, &settings, frontend)
            .map_err(|_| self.saved.lacks("a valid seed and limits").into())
    }

    /// Sets up one of the run's games to be played again.
    pub fn game(&self, id: &GameId, frontend: &dyn Frontend) -> Result<SeatedGame> {
        let saved @ Saved { results, .. } = &self.saved;
        let game = saved.configured_game()?;
        if results.entries.is_empty() {
            return Err(saved.lacks("their entries").into());
        }
        // Each slow match of a shared look has a repetition of its own.
        let repetitions =
            if self.sharing()?.is_some() { results.games } else { results.sampling.passes.max(1) };
        let scored = FIRST_SCORED..FIRST_SCORED.saturating_add(repetitions);
        if !id.fits(game.format(), results.entries.len()) || !scored.contains(&id.repetition) {
            let example = GameId {
                variant: game.format().variants[0].id(),
                entries: (0..game.format().seats).collect(),
                repetition: FIRST_SCORED,
            };
            return Err(Error::Usage(format!(
                "{id} is no game of these results; their ids look like {example}"
            )));
        }
        let options = id.options(saved.game, &results.settings.options);
        let game = game.with_options(&options, Purpose::Play).map_err(|_| saved.lacks("valid options"))?;
        let folders = self.folders()?;
        let mut pool = Pool::default();
        let players =
            id.entries.iter().map(|&entry| saved.entry(&results.entries[entry], &mut pool, &folders));
        let players = players.collect::<Result<_, _>>()?;
        let length = Length::One { repetition: id.repetition };
        Ok(SeatedGame { game, conditions: self.conditions(frontend)?, players, length })
    }

    /// Warns if a game that was played again may have gone another way in the run.
    pub fn warn_of_differences(&self, id: &GameId, played: &Exhibition, frontend: &dyn Frontend) {
        for seat in &played.seats {
            let name = &seat.name;
            let recorded = self.saved.results.faults.iter().find(|faults| faults.name == *name);
            let forfeited_it = recorded.is_some_and(|faults| faults.game_id == id.to_string());
            if (forfeited_it && seat.faults == 0) || (recorded.is_none() && seat.faults > 0) {
                let then = if forfeited_it { "forfeited it" } else { "forfeited no game" };
                frontend
                    .warn(&format!("this game no longer goes as it was recorded: in the run, {name} {then}"));
            } else if self.saved.run.impure.contains(name) {
                let problem = "answers differently in the same game, so this one may have gone another way";
                frontend.warn(&format!("{name} {problem}"));
            }
        }
    }

    /// The details that the run kept. Without them, it gathers them again if the entries' files can be found.
    fn details(&self, game: &dyn AnyGame, frontend: &dyn Frontend) -> Result<Details> {
        let saved @ Saved { results, .. } = &self.saved;
        if let Some(details) = saved.beside(DETAILS_FILE) {
            return Ok(details);
        }
        let is_whole = results.standings.len() == results.entries.len()
            && results.standings.iter().all(|standing| results.index_of(&standing.name).is_some());
        match saved.pool(&self.folders()?) {
            Ok(pool) if is_whole && pool.entries().len() >= game.format().seats => {
                let conditions = self.conditions(frontend)?;
                let jobs = self.settings.jobs()?;
                let slow = self.sharing()?.unwrap_or_default().slow;
                Ok(gather_details(
                    game,
                    &conditions,
                    jobs,
                    results,
                    pool.entries(),
                    &slow,
                    &mut frontend.watcher(),
                ))
            }
            found => {
                let reason = found.err().unwrap_or_else(|| saved.lacks("their entries"));
                frontend.warn(&format!("no sample games are shown, since {reason}"));
                Ok(Details::default())
            }
        }
    }

    /// The evidence behind a mark. `who` is a login, or else a declared author or an entry's name.
    pub fn explain(&self, who: &str, frontend: &dyn Frontend) -> Result<Vec<String>> {
        self.check_even()?;
        let saved @ Saved { results, run, .. } = &self.saved;
        let game = saved.configured_game()?;
        let record = ClassRecord::of(saved);
        let class = ClassWork::of_run(results, &Owners::recorded(&run.files, &record), &record, None);
        let login = Login::new(who);
        let mut standings = Vec::from_iter(&results.standings);
        standings
            .retain(|standing| Login::new(&standing.author) == login || Login::new(&standing.name) == login);
        if !class.students.contains_key(&login) && standings.is_empty() {
            if run.enrolled.contains(&login.to_string()) {
                return Ok(vec![
                    format!("{login}: missing"),
                    "No file of this run counts for that login.".into(),
                ]);
            }
            let names = results.standings.iter().map(|standing| &*standing.name);
            let known = class.students.keys().map(Login::as_str).chain(names);
            let fix = suggestion(who, known, "check the login in authors.csv");
            return Err(Error::Failed(format!("this run had no file from {}; {fix}", quoted(who))));
        }
        let files = self.files.iter().flat_map(|files| ["--field".as_ref(), files.as_os_str()]);
        let replay = CommandLine::default().with(["replay"]).with(files).with([&self.path]);
        let evidence =
            Evidence { saved, format: game.format(), details: &self.details(&*game, frontend)?, replay };
        if let Some(student) = class.students.get(&login) {
            return Ok(evidence.of_student(&login, student, &class));
        }
        let heading = format!("No file counts for the login {}.", quoted(who));
        let mut lines = vec![heading + " These go by that name, or are signed with it:"];
        for standing in standings {
            lines.extend(evidence.of_entry(standing, run.origin_of(results, &standing.name)));
        }
        Ok(lines)
    }

    /// Writes the report to `out`, or else beside the results. One for the class never replaces the full one there.
    pub fn write_report(
        &self,
        top: Option<usize>,
        out: Option<&Path>,
        frontend: &dyn Frontend,
    ) -> Result<WrittenReport> {
        let saved @ Saved { game, results, run, folder, .. } = &self.saved;
        let path = page_path(out.unwrap_or(folder), REPORT_FILE)?;
        let is_beside = folder_of(&path).canonicalize().ok() == folder.canonicalize().ok();
        if top.is_some() && is_beside && path.ends_with(FULL_REPORT_FILE) {
            let problem = "is kept for the full report; with --top, give --out another name";
            return Err(Error::Usage(format!("{} {problem}", shown(&path))));
        }
        let configured = saved.configured_game()?;
        let details = &self.details(&*configured, frontend)?;
        let evolution = saved.beside(EVOLUTION_FILE);
        let report = Report { game, results, record: run, details, evolution: evolution.as_ref(), top };
        let sharing = self.sharing()?;
        let page = report.render_shared(sharing.as_ref().map(|sharing| (sharing, configured.format().seats)));
        let is_the_runs_own = is_beside && path.ends_with(REPORT_FILE);
        let replaces_full = is_the_runs_own && top.is_some();
        let was_moved = replaces_full && move_full_report(folder)?;
        write_file(&path, &page, "--out")?;
        if is_the_runs_own && top.is_none() {
            remove_outdated_report(folder, frontend);
        }
        let full = if replaces_full { full_report::moved(folder) } else { None };
        Ok(WrittenReport { path, full: full.map(|full| (full, was_moved)) })
    }
}

fn move_full_report(folder: &Path) -> Result<bool> {
    full_report::move_aside(folder).map_err(|error| {
        Error::Failed(format!(
            "can't move the full report to {} ({}), so it stays as it is; give --out another path",
            shown(folder.join(FULL_REPORT_FILE)),
            io_reason(&error)
        ))
    })
}

/// Once a new full report is in place, one that was moved aside earlier could be taken for it.
pub(super) fn remove_outdated_report(folder: &Path, frontend: &dyn Frontend) {
    if let Err(error) = full_report::remove_outdated(folder) {
        let path = shown(folder.join(FULL_REPORT_FILE));
        frontend.warn(&format!("{path} is out of date, and can't be removed ({})", io_reason(&error)));
    }
}

/// Writes a page to `place`, or under `name` if that is a folder, and returns its path.
pub(super) fn write_page(place: &Path, name: &str, page: &str) -> Result<PathBuf> {
    let path = page_path(place, name)?;
    write_file(&path, page, "--out")?;
    Ok(path)
}

fn page_path(place: &Path, name: &str) -> Result<PathBuf> {
    let path = if place.is_dir() { place.join(name) } else { place.to_owned() };
    if path.exists() && path.extension().is_none_or(|kind| !kind.eq_ignore_ascii_case("html")) {
        let problem = "is no report, and was left as it is; give --out a name that ends in .html";
        return Err(Error::Failed(format!("{} {problem}", shown(&path))));
    }
    Ok(path)
}

/// Writes the file that `flag` names, whole or not at all.
pub(super) fn write_file(path: &Path, text: &str, flag: &str) -> Result {
    Staged::new(path, text.as_bytes()).and_then(Staged::commit).map_err(|error| {
        Error::Failed(format!(
            "can't write {} ({}); give {flag} another path",
            shown(path),
            io_reason(&error)
        ))
    })
}
