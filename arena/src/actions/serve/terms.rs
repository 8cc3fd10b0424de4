//! The terms of a class: its settings and its roster, checked. It reads both files, and tries the languages' tools.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::actions::enrol::read_roster;
use crate::actions::setup::{Setup, read_settings};
use crate::actions::{Error, Frontend, Result};
use crate::classroom::deadline::Deadline;
use crate::classroom::layout::SETTINGS_FILE;
use crate::classroom::login::Login;
use crate::classroom::roster::Roster;
use crate::classroom::server::Person;
use crate::classroom::settings::values::{Languages, Leaderboard};
use crate::classroom::settings::{Settings, value};
use crate::games::Info;
use crate::project::doctor::missing_tool;
use crate::report::page;
use crate::runtimes::{self, Language};
use crate::store::checkpoint::RosterFile;

pub(crate) struct Terms {
    pub game: &'static Info,
    /// As HTML.
    pub rules: String,
    rules_file: Option<PathBuf>,
    /// The settings that bear on a tournament, as one text.
    pub(super) played_under: String,
    /// What `arena.toml` said. The file may have a mistake by now.
    pub(super) settings_text: String,
    pub roster: Roster,
    pub deadline: Option<Deadline>,
    pub late_work: bool,
    pub leaderboard: Leaderboard,
    /// Those that students are offered.
    pub languages: Vec<&'static Language>,
}

/// The class's settings, and its game.
pub(super) fn read_game(class: &Path, frontend: &dyn Frontend) -> Result<(Settings, &'static Info)> {
    let mut settings = Settings::default();
    read_settings(class, &mut settings, frontend)?;
    let game = settings.game_or(None)?;
    Ok((settings, game))
}

impl Terms {
    pub(super) fn read(class: &Path, roster: &RosterFile, frontend: &dyn Frontend) -> Result<Self> {
        let (settings, game) = read_game(class, frontend)?;
        let setup = Setup::new(game, &settings, frontend)?;
        let options = &setup.game.format().options;
        // It has no path, so that a backup's final run is still current in another place. The options have the rules' hash.
        let for_tournaments = Settings {
            game: None,
            file: Some(SETTINGS_FILE.into()),
            leaderboard: None,
            languages: None,
            late_work: None,
            ..settings.clone()
        };
        Ok(Self {
            played_under: format!("{} {:?} {options:?}", game.name, for_tournaments.file_note()),
            game,
            rules: page::class::rules(game, options),
            rules_file: settings.rules_path(),
            roster: read_roster(roster, frontend)?,
            deadline: setup.admission.deadlines.class,
            late_work: value(&settings.late_work)?.unwrap_or(false),
            leaderboard: value(&settings.leaderboard)?.unwrap_or_default(),
            languages: languages(&settings)?,
            settings_text: settings.file_text,
        })
    }

    /// It differs once any of the files that these were read from has been saved again.
    pub(super) fn stamp(&self, class: &Path, roster: &RosterFile) -> Vec<Option<(SystemTime, u64)>> {
        let files =
            [class.join(SETTINGS_FILE), roster.path.clone()].into_iter().chain(self.rules_file.clone());
        files
            .map(|path| path.metadata().and_then(|found| Ok((found.modified()?, found.len()))).ok())
            .collect()
    }

    /// The later of the roster's deadline for a student and the teacher's extension, if that is later than the class's.
    pub(super) fn extension_of(&self, login: &Login, person: &Person) -> Option<Deadline> {
        let in_roster = self.roster.student(login).and_then(|student| student.deadline.clone());
        let latest =
            in_roster.into_iter().chain(person.extension.map(Deadline::at)).max_by_key(Deadline::end)?;
        self.deadline.as_ref()?.is_before(latest.end()).then_some(latest)
    }

    pub(super) fn deadline_of(&self, login: &Login, person: &Person) -> Option<Deadline> {
        self.extension_of(login, person).or(self.deadline.clone())
    }

    /// Their name on the roster, or else their login.
    pub(super) fn name_of<'a>(&'a self, login: &'a Login) -> &'a str {
        let name = self.roster.student(login).map(|student| &*student.name);
        name.filter(|name| !name.is_empty()).unwrap_or(login.as_str())
    }
}

/// Those that are set, which must all work here, or else all that do.
fn languages(settings: &Settings) -> Result<Vec<&'static Language>> {
    if let Some(setting) = &settings.languages {
        let Languages(chosen) = setting.get()?;
        let problem = |language: &&Language| {
            Some(format!("this machine can't run {}: {}", language.name, missing_tool(language)?))
        };
        return chosen
            .iter()
            .find_map(problem)
            .map_or(Ok(chosen), |problem| Err(setting.error(&problem).into()));
    }
    // The page offers the first, so the one that a beginner is likeliest to know comes first.
    let mut working: Vec<_> =
        runtimes::languages().filter(|language| missing_tool(language).is_none()).collect();
    working.reverse();
    if working.is_empty() {
        return Err(Error::Failed(
            "this machine can run none of the languages; arena doctor says what to install".into(),
        ));
    }
    Ok(working)
}
