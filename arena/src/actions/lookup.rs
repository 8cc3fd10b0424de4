//! Finds the entries and the class folder that a user's words stand for. It reads the disk, and builds projects.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::setup::read_settings;
use super::{Error, Frontend, Result};
use crate::classroom::layout::SETTINGS_FILE;
use crate::classroom::lookup::LookupError;
use crate::classroom::pool::Pool;
use crate::classroom::settings::{Settings, drop_if_from_file, value};
use crate::entries::{Entry, HUMAN, LeftOut, split_rename};
use crate::games::{self, Info};
use crate::linux::staged::folder_of;
use crate::project::{BuildError, PROJECT_FILE, Project};
use crate::runtimes;
use crate::text::{io_reason, shown};

/// The folder that is searched for an entry's name, after the class folder.
pub(crate) const DEFAULT_FOLDER: &str = "plugins";

/// The class folder: the one that is given, or else that of a named project, or else that of the project here.
pub(crate) fn class_folder(mut class: Option<PathBuf>, words: &[OsString]) -> Result<Option<PathBuf>> {
    for word in words {
        class = class.or(Project::open(Path::new(split_rename(word).0))?.and_then(|project| project.class));
    }
    Ok(class.or_else(|| Project::here().ok()??.class))
}

/// As [`class_folder`], but the folder must be readable, and its settings are added.
pub(super) fn open_class(
    given: Option<PathBuf>,
    words: &[OsString],
    settings: &mut Settings,
    frontend: &dyn Frontend,
) -> Result<Option<PathBuf>> {
    let place = if given.is_some() { String::new() } else { format!(" in the project's {PROJECT_FILE}") };
    let Some(class) = class_folder(given, words)? else {
        take_surrounding_rules(words, settings);
        return Ok(None);
    };
    if let Err(error) = std::fs::read_dir(&class) {
        let problem = format!("can't read the class folder {} ({})", shown(&class), io_reason(&error));
        return Err(Error::Failed(format!("{problem}; check the path{place}")));
    }
    read_settings(&class, settings, frontend)?;
    take_projects_rules(words, settings);
    Ok(Some(class))
}

/// Unless a game is set, it takes the rules that a named project was made for, or else the project here.
fn take_projects_rules(words: &[OsString], settings: &mut Settings) {
    if settings.game.is_some() {
        return;
    }
    let named = words.iter().map(|word| Project::open(Path::new(split_rename(word).0)));
    if let Some(rules) = named.chain([Project::here()]).find_map(|project| project.ok()??.rules()) {
        settings.set_game_at(&rules);
    }
}

/// For a command that reads no `arena.toml`. Unless a game is set, it takes a teacher's own from the class that the user is
/// working in, or that holds a named entry, since no entry can bring those rules along.
pub(crate) fn take_surrounding_rules(words: &[OsString], settings: &mut Settings) {
    if settings.game.is_some() {
        return;
    }
    let files = words.iter().map(Path::new).filter(|path| path.is_file());
    let places = Vec::from_iter(files.map(|file| folder_of(file).into()).chain(words.to_vec()));
    settings.take_rules_of(&surrounding_class(&places));
    take_projects_rules(words, settings);
}

/// The settings of the class that the user is working in, for a command that takes none of its rules from there.
/// `words` may name the class folder, or a project. A class that can't be read has none.
pub(crate) fn surrounding_class(words: &[OsString]) -> Settings {
    let folders = words.iter().map(PathBuf::from).chain(class_folder(None, words).ok().flatten());
    let mut settings = Settings::default();
    folders.for_each(|folder| drop(settings.add_defaults_of(&folder)));
    settings
}

/// The project that holds the current folder, as a word that names it.
pub(crate) fn this_project() -> Result<OsString> {
    let problem = "there is no project here; go into one, name one, or make one with arena new NAME";
    Ok(Project::here()?.ok_or_else(|| Error::Failed(problem.into()))?.folder.into())
}

/// The rules in a folder that `arena new --rules` made, if they need no building. A class folder isn't meant.
pub(crate) fn rules_in(folder: &OsStr) -> Option<OsString> {
    let starters = runtimes::languages().filter_map(|language| language.rules);
    let mut files = starters
        .filter(|starter| starter.build.is_none())
        .map(|starter| Path::new(folder).join(starter.plugin));
    let is_other = [SETTINGS_FILE, PROJECT_FILE].iter().any(|name| Path::new(folder).join(name).exists());
    files.find(|file| !is_other && file.is_file()).map(PathBuf::into_os_string)
}

/// What a word names.
pub(super) enum Found {
    Plugin(Entry),
    Refused(LeftOut),
    /// It is neither a project nor a file, so it may be a built-in.
    Nothing,
}

/// Turns words into entries, and builds the projects and the source files among them.
pub(super) struct Finder {
    pub pool: Pool,
    /// Where a plugin's name is looked up.
    folders: Vec<PathBuf>,
    builds_for_debugger: bool,
}

impl Finder {
    pub fn new(folders: impl IntoIterator<Item = PathBuf>, settings: &Settings) -> Result<Self> {
        let folders = folders.into_iter().chain([DEFAULT_FOLDER.into()]).collect();
        Ok(Self {
            pool: Pool::default(),
            folders,
            builds_for_debugger: value(&settings.debug)? == Some(true),
        })
    }

    pub fn plugin(&mut self, word: &OsStr) -> Result<Found> {
        let (place, name) = split_rename(word);
        match self.pool.build_source(Path::new(place), self.builds_for_debugger) {
            Some(Ok(entry)) => return Ok(Found::Plugin(Entry { name: name.unwrap_or(entry.name), ..entry })),
            Some(Err(out)) if out.is_the_machines_doing() => return Err(Error::Failed(out.as_trouble())),
            Some(Err(out)) => return Ok(Found::Refused(out)),
            None => {}
        }
        let Some(project) = Project::open(Path::new(place))? else {
            return Ok(match self.pool.look_up(word, &self.folders) {
                Ok(entry) => Found::Plugin(entry),
                Err(LookupError::Refused(out)) => Found::Refused(out),
                Err(LookupError::NoSuchFile) => Found::Nothing,
            });
        };
        match project.build_entry(&mut self.pool, self.builds_for_debugger) {
            Ok(entry) => Ok(Found::Plugin(Entry { name: name.unwrap_or(entry.name), ..entry })),
            Err(BuildError::Refused(out)) => Ok(Found::Refused(out)),
            Err(BuildError::Failed(error)) => Err(error.into()),
        }
    }

    pub fn builtin(&self, word: &OsStr, game: &'static Info) -> Result<Entry> {
        let entry = Pool::find_builtin(word, game, &self.folders)?;
        if let Some(expert) = game.experts.iter().find(|&expert| entry.is(&Entry::builtin(expert))) {
            let folders: Vec<OsString> = self.folders.iter().map(OsString::from).collect();
            surrounding_class(&folders).allow_spoiler(expert.name)?;
        }
        Ok(entry)
    }

    /// One entry for each word, and their game. A file that can't play is an error here.
    pub fn entries(
        &mut self,
        words: &[OsString],
        settings: &Settings,
    ) -> Result<(&'static Info, Vec<Entry>)> {
        let (game, seats) = self.seats(words, settings)?;
        let entries: Option<_> = seats.into_iter().collect();
        Ok((game, entries.ok_or_else(|| Error::Usage(format!("{HUMAN} takes a seat only in arena play")))?))
    }

    /// As [`Finder::entries`], with `None` for each seat that a person takes.
    pub fn seats(
        &mut self,
        words: &[OsString],
        settings: &Settings,
    ) -> Result<(&'static Info, Vec<Option<Entry>>)> {
        let mut plugins: Vec<Option<Entry>> = Vec::new();
        for (index, word) in words.iter().enumerate() {
            plugins.push(match words[..index].iter().position(|earlier| earlier == word) {
                Some(earlier) => plugins[earlier].clone(),
                None if word == HUMAN => None,
                None => match self.plugin(word)? {
                    Found::Plugin(entry) => Some(entry),
                    Found::Refused(out) => return Err(Error::cannot_play(&out.file, &out.reason)),
                    Found::Nothing => None,
                },
            });
        }
        // The game that the plugins declare gives way to a flag, but to the class's file only if that names rules.
        let declared = plugins.iter().flatten().find_map(|entry| games::by_name(&entry.file()?.game));
        let mut flag = settings.game.clone();
        drop_if_from_file(&mut flag);
        let game = match declared.filter(|_| flag.is_none() && settings.rules_path().is_none()) {
            Some(declared) => value(&settings.game).map(|_| declared)?,
            None => settings.game_or(game_of_builtins(words))?,
        };
        let entries = words.iter().zip(plugins).map(|(word, plugin)| match plugin {
            Some(entry) => match entry.unfit_for(game) {
                Some(reason) => Err(Error::cannot_play(entry.label(), &reason)),
                None => Ok(Some(entry)),
            },
            None if word == HUMAN => Ok(None),
            None => self.builtin(word, game).map(Some),
        });
        Ok((game, entries.collect::<Result<_>>()?))
    }
}

/// The first game that has the most of these built-ins.
pub(super) fn game_of_builtins(words: &[OsString]) -> Option<&'static Info> {
    let known = |game: &&'static Info| {
        words.iter().filter(|&word| game.every_builtin().any(|builtin| word == builtin.name)).count()
    };
    games::all().into_iter().rev().max_by_key(known)
}
