//! A field is all the entries that are to be ranked. This gathers one, lists it, or evolves it.
//! It reads folders, builds projects, starts workers, and writes the evolution's data.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::lookup::{Finder, Found, class_folder, game_of_builtins, take_surrounding_rules};
use super::setup::{Setup, conditions, configure, read_settings};
use super::{Error, Frontend, Result};
use crate::analysis::evolve::{Evolution, evolve_population};
use crate::classroom::layout::{entries_in_subfolders, is_for_practice};
use crate::classroom::login::Login;
use crate::classroom::pool::Pool;
use crate::classroom::server::unchecked_submissions;
use crate::classroom::settings::{Settings, drop_if_from_file};
use crate::entries::Entry;
use crate::games::{Info, Purpose};
use crate::project::Project;
use crate::report::command::CommandLine;
use crate::report::listing::Listing;
use crate::report::{json, notes};
use crate::runtimes;
use crate::store::folder::{EVOLUTION_FILE, OutFolder};
use crate::store::saved::Saved;
use crate::text::{counted, listed, listed_up_to, quoted, shown};
use crate::tournament::{Goal, RunError, Trial, Trials};

pub(crate) struct Field {
    pub pool: Pool,
    pub game: &'static Info,
    /// They include those of the first folder that has an `arena.toml`.
    pub settings: Settings,
    /// The files that an earlier run kept although they were late, which a new results folder must keep too.
    pub(super) left_out_as_late: Vec<Entry>,
    /// The folders and entries as the user named them.
    places: Vec<OsString>,
}

impl Field {
    /// Each of `places` is a folder or an entry.
    pub fn gather(places: Vec<OsString>, mut settings: Settings, frontend: &dyn Frontend) -> Result<Self> {
        let is_class = |path: &Path| path.is_dir() && matches!(Project::open(path), Ok(None));
        let (folders, singles): (Vec<_>, _) =
            places.iter().map(PathBuf::from).partition(|path| is_class(path));
        folders.iter().try_for_each(|folder| read_settings(folder, &mut settings, frontend))?;
        if folders.is_empty() {
            take_surrounding_rules(&places, &mut settings);
        }
        let admission = settings.admission()?;
        let mut finder = Finder::new(folders.iter().cloned().chain(class_folder(None, &[])?), &settings)?;
        folders.iter().try_for_each(|folder| finder.pool.add_folder(folder, admission.builtins))?;

        let mut builtins = Vec::new();
        for word in singles.into_iter().map(OsString::from) {
            match finder.plugin(&word)? {
                Found::Plugin(entry) => finder.pool.add_once(entry),
                Found::Refused(out) => finder.pool.refuse(out.file, out.reason),
                Found::Nothing => builtins.push(word),
            }
        }
        let game = settings.game_or(finder.pool.commonest_game().or(game_of_builtins(&builtins)))?;
        // A built-in's name would otherwise choose a game that none of the entries plays.
        if let Some(entry) =
            finder.pool.needing_rules().filter(|_| settings.game.is_none() && !builtins.is_empty())
        {
            return Err(Error::cannot_play(entry.label(), &entry.unfit_for(game).unwrap_or_default()));
        }
        for word in builtins {
            finder.pool.add_once(finder.builtin(&word, game)?);
        }
        finder.pool.settle_labels();
        for folder in &folders {
            if !admission.builtins {
                finder.pool.record_sparring_twins(folder);
            }
            warn_of_subfolders(folder, frontend);
            warn_of_unchecked(folder, frontend);
        }
        Ok(Self { pool: finder.pool, game, settings, left_out_as_late: Vec::new(), places })
    }

    /// A folder of plugins, in which nothing is ever built.
    pub fn of_folder(folder: &Path, mut settings: Settings, frontend: &dyn Frontend) -> Result<Self> {
        read_settings(folder, &mut settings, frontend)?;
        let mut pool = Pool::default();
        pool.add_folder(folder, settings.admission()?.builtins)?;
        let game = settings.game_or(pool.commonest_game())?;
        Ok(Self { pool, game, settings, left_out_as_late: Vec::new(), places: vec![folder.into()] })
    }

    /// The entries of an earlier run, and its settings where flags don't say otherwise.
    pub fn recorded(saved: &Saved, goal: Goal, folders: &[PathBuf], mut settings: Settings) -> Result<Self> {
        settings.inherit_from_results(&saved.results, goal);
        Ok(Self {
            pool: saved.pool(folders)?,
            game: saved.game,
            settings,
            left_out_as_late: saved.late_entries(),
            places: vec![(&saved.folder).into()],
        })
    }

    /// Warns of each name in `--exclude` that matches nothing. For `--disqualify` that is an error if `is_for_marks`,
    /// since a slip would leave a cheat in the standings.
    pub(super) fn check_names(&self, is_for_marks: bool, frontend: &dyn Frontend) -> Result {
        let admission = self.settings.admission()?;
        let idle = |flag: &str, patterns, otherwise: &str| {
            let message = |(pattern, meant): (String, Option<String>)| {
                let is_enrolled =
                    self.pool.roster.as_ref().is_some_and(|roster| roster.has(&Login::new(&pattern)));
                if is_enrolled && flag == "disqualify" {
                    return format!(
                        "{flag} {} matches nothing, since no file is surely that student's; check the login",
                        quoted(&pattern)
                    );
                }
                let fix = meant.map_or(otherwise.to_owned(), |meant| format!("; did you mean {meant}?"));
                format!("{flag} {} matches nothing{fix}", quoted(&pattern))
            };
            self.pool
                .idle_among(patterns, self.game, flag == "disqualify")
                .into_iter()
                .map(message)
                .collect::<Vec<_>>()
        };
        let slips =
            idle("disqualify", &admission.disqualify, "; give a login or an entry that arena list shows");
        if let Some(slip) = slips.first().filter(|_| is_for_marks) {
            return Err(Error::Failed(slip.clone()));
        }
        idle("exclude", &admission.exclude, "")
            .iter()
            .chain(&slips)
            .for_each(|message| frontend.warn(message));
        Ok(())
    }

    /// Marks from a run without the closed entries would be wrong.
    pub(super) fn check_all_are_readable(&self) -> Result {
        match self.pool.left_out().iter().find(|out| out.is_closed() && !is_for_practice(&out.file)) {
            Some(out) => Err(Error::Failed(format!(
                "{} is {}; run this from that owner's account",
                out.file, out.reason
            ))),
            None => Ok(()),
        }
    }

    /// Says where the entries were looked for, if a run failed for want of them.
    pub(super) fn explain(&self, error: RunError, frontend: &dyn Frontend) -> Error {
        let RunError::NoEntries(left_out) = error else { return error.into() };
        let places = listed(&self.places.iter().map(shown).collect::<Vec<_>>(), "and");
        frontend.note(&notes::on_left_out(&left_out, usize::MAX));
        Error::Failed(match left_out[..] {
            [] => format!(
                "there are no entries in {places}; put {} files there, or add --sparring for the built-ins",
                runtimes::extensions()
            ),
            _ => format!("there are no entries in {places} that can play; the reasons are above"),
        })
    }

    /// Loads each entry, to say who would play and why the others wouldn't.
    pub fn list(&mut self, frontend: &dyn Frontend) -> Result<Listing> {
        let game = configure(self.game, &self.settings, Purpose::Tournament)?;
        let admission = self.settings.admission()?;
        self.check_names(false, frontend)?;
        let conditions = conditions(self.game, &self.settings, frontend)?;
        frontend.note(self.settings.file_note().as_slice());
        let mut trials = Trials::new(&*game, &conditions, Trial::Load);
        let entrants = trials.entrants(&mut self.pool.under(&admission), &mut frontend.watcher())?;
        Ok(Listing::new(self.game, entrants).with_owners(&self.pool.owners(&self.pool.origins())))
    }

    /// It also returns whether the data was written to `out`, since it can still be shown if it wasn't.
    pub fn evolve(&mut self, out: Option<&Path>, frontend: &dyn Frontend) -> Result<(Evolution, Result)> {
        // The class's length is for the real tournament, and an evolution has a default precision of its own.
        drop_if_from_file(&mut self.settings.games);
        drop_if_from_file(&mut self.settings.precision);
        let mut setup = Setup::new(self.game, &self.settings, frontend)?;
        self.check_names(false, frontend)?;
        setup.goal.precision.take_if(|_| self.settings.precision.is_none());
        let out = out.map(OutFolder::prepare).transpose()?;
        frontend.note(self.settings.file_note().as_slice());
        let evolved =
            evolve_population(&setup.plan(), &mut self.pool.under(&setup.admission), &mut frontend.watcher());
        let evolution = evolved.map_err(|error| self.explain(error, frontend))?;
        let written = out.map_or(Ok(()), |out| out.replace(&[(EVOLUTION_FILE, json::document(&evolution))]));
        Ok((evolution, written.map_err(Error::from)))
    }
}

fn warn_of_subfolders(folder: &Path, frontend: &dyn Frontend) {
    let (entries, subfolders) = entries_in_subfolders(folder);
    if entries > 0 {
        let collect = CommandLine::default().with(["collect"]).with([folder]);
        frontend.warn(&format!(
            "{} in {} of {} passed over; if each student has a folder, first run: {collect} NEW-FOLDER --roster FILE",
            counted(entries as u64, "entry", "entries"),
            counted(subfolders as u64, "subfolder", "subfolders"),
            format_args!("{} {}", shown(folder), if entries == 1 { "was" } else { "were" }),
        ));
    }
}

fn warn_of_unchecked(folder: &Path, frontend: &dyn Frontend) {
    let students = unchecked_submissions(folder);
    if !students.is_empty() {
        frontend.warn(&format!(
            "the class server hasn't yet checked the last work of {}, so that isn't in this run; let arena serve \
             finish, and run this again",
            listed_up_to(&students, 10)
        ));
    }
}
