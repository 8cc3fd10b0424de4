//! From the words of a command line to the entries that they stand for.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use clap::{Arg, ArgMatches, value_parser};

use super::settings::Settings;
use super::{Failure, Result, console};
use crate::entries::{Entry, HUMAN, LeftOut, Pool, shown, split_rename};
use crate::games::{self, Info};
use crate::project::Project;
use crate::report::notes;
use crate::report::saved::Saved;
use crate::text::{listed, quoted};
use crate::tournament::{Goal, RunError};

/// The folder that is searched for an entry's name, after the class folder.
pub(super) const DEFAULT_FOLDER: &str = "plugins";

/// The words that name entries or folders.
pub(super) fn entries_argument(placeholder: &'static str, help: &'static str) -> Arg {
    Arg::new("entries")
        .value_name(placeholder)
        .help(help)
        .num_args(1..)
        .value_parser(value_parser!(OsString))
        .value_hint(clap::ValueHint::AnyPath)
}

pub(super) fn words(matches: &ArgMatches) -> Vec<OsString> {
    matches.get_many("entries").into_iter().flatten().cloned().collect()
}

/// An argument that takes a path. It is positional until it is given a `long`.
pub(super) fn path_argument(name: &'static str, placeholder: &'static str, help: &'static str) -> Arg {
    Arg::new(name).value_name(placeholder).help(help).value_parser(value_parser!(PathBuf))
}

/// `--field DIR`, for the commands that otherwise take a project's class folder.
pub(super) fn class_argument() -> Arg {
    path_argument("field", "DIR", "The class folder [default: the one that the project remembers]")
        .long("field")
        .visible_alias("class")
}

/// The class folder: the one that is given, or else that of a named project, or else that of the project here.
pub(super) fn class_folder(given: Option<&PathBuf>, words: &[OsString]) -> Result<Option<PathBuf>> {
    let mut class = given.cloned();
    for word in words {
        class = class.or(Project::open(Path::new(split_rename(word).0))?.and_then(|project| project.class));
    }
    Ok(class.or_else(|| Project::here().ok()??.class))
}

/// As [`class_folder`], for a command that needs the folder to be there, and takes its settings.
pub(super) fn enter_class(
    given: Option<&PathBuf>,
    words: &[OsString],
    settings: &mut Settings,
) -> Result<Option<PathBuf>> {
    let Some(class) = class_folder(given, words)? else { return Ok(None) };
    if let Err(error) = std::fs::read_dir(&class) {
        let cure = if given.is_some() {
            "check the path"
        } else {
            "check the path in the project's arena-project.toml"
        };
        return Err(Failure::Failed(format!(
            "can't read the class folder {} ({}); {cure}",
            shown(&class),
            crate::text::plain(&error)
        )));
    }
    settings.add_defaults_of(&class)?;
    Ok(Some(class))
}

/// `words`, or else the project that holds the current folder.
pub(super) fn or_this_project(words: Vec<OsString>) -> Result<Vec<OsString>> {
    if !words.is_empty() {
        return Ok(words);
    }
    let project = Project::here()?.ok_or_else(|| {
        Failure::Failed(
            "there is no project here; go into one, name one, or make one with arena new NAME".into(),
        )
    })?;
    Ok(vec![project.folder.into()])
}

/// Turns words into entries, and builds the projects among them.
pub(super) struct Finder {
    pub pool: Pool,
    /// Where a plugin's name is looked up.
    folders: Vec<PathBuf>,
    debug: bool,
}

impl Finder {
    pub fn new(folders: impl IntoIterator<Item = PathBuf>, settings: &Settings) -> Result<Self> {
        let folders = folders.into_iter().chain([DEFAULT_FOLDER.into()]).collect();
        Ok(Self { pool: Pool::default(), folders, debug: settings.switch("debug")? })
    }

    /// `None` if the word is neither a project nor a file.
    pub fn plugin(&mut self, word: &OsStr) -> Result<Option<Result<Entry, LeftOut>>> {
        let (place, name) = split_rename(word);
        let Some(project) = Project::open(Path::new(place))? else {
            return Ok(self.pool.find_plugin(word, &self.folders));
        };
        let built = project.build(&mut self.pool, self.debug)?;
        Ok(Some(built.map(|entry| Entry { name: name.unwrap_or(entry.name), ..entry })))
    }

    pub fn builtin(&self, word: &OsStr, game: &'static Info) -> Result<Entry> {
        Ok(Pool::find_builtin(word, game, &self.folders)?)
    }

    /// One entry for each word, and their game. A file that can't play is an error here.
    pub fn entries(
        &mut self,
        words: &[OsString],
        settings: &Settings,
    ) -> Result<(&'static Info, Vec<Entry>)> {
        let (game, entries) = self.seats(words, settings)?;
        let entries: Option<_> = entries.into_iter().collect();
        Ok((game, entries.ok_or_else(|| Failure::Usage(format!("{HUMAN} takes a seat only in arena play")))?))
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
                None => self.plugin(word)?.transpose().map_err(|out| cannot_play(&out.file, &out.reason))?,
            });
        }
        let declared = plugins.iter().flatten().find_map(|entry| games::by_name(&entry.file()?.game));
        let game = settings.game_or(declared)?.unwrap_or_else(|| game_of_builtins(words));
        let entries = words.iter().zip(plugins).map(|(word, plugin)| match plugin {
            Some(entry) => entry
                .unfit_for(game)
                .map_or(Ok(Some(entry.clone())), |reason| Err(cannot_play(entry.label(), &reason))),
            None if word == HUMAN => Ok(None),
            None => self.builtin(word, game).map(Some),
        });
        Ok((game, entries.collect::<Result<_>>()?))
    }
}

/// The first game that has the most of these built-ins.
fn game_of_builtins(words: &[impl AsRef<OsStr>]) -> &'static Info {
    let known = |game: &&'static Info| {
        words.iter().filter(|word| game.every_builtin().any(|builtin| word.as_ref() == builtin.name)).count()
    };
    games::ALL.iter().copied().rev().max_by_key(known).unwrap_or(games::ALL[0])
}

/// Entries to be ranked, with the settings that their folders bring.
pub(super) struct Field {
    pub pool: Pool,
    pub game: &'static Info,
    pub settings: Settings,
    words: Vec<OsString>,
}

impl Field {
    /// Each word is a folder or an entry.
    pub fn gather(words: Vec<OsString>, mut settings: Settings) -> Result<Self> {
        let is_class =
            |word: &&OsString| Path::new(word).is_dir() && matches!(Project::open(Path::new(word)), Ok(None));
        let (folders, singles): (Vec<_>, Vec<_>) = words.iter().partition(is_class);
        let folders: Vec<PathBuf> = folders.into_iter().map(PathBuf::from).collect();
        folders.iter().try_for_each(|folder| settings.add_defaults_of(folder))?;
        let admission = settings.admission()?;
        let mut finder = Finder::new(folders.iter().cloned().chain(class_folder(None, &[])?), &settings)?;
        folders.iter().try_for_each(|folder| finder.pool.add_folder(folder, admission.builtins))?;

        let mut others = Vec::new();
        for word in singles {
            match finder.plugin(word)? {
                Some(Ok(entry)) => finder.pool.add_once(entry),
                Some(Err(out)) => finder.pool.refuse(out.file, out.reason),
                None => others.push(word),
            }
        }
        let game =
            settings.game()?.or(finder.pool.commonest_game()).unwrap_or_else(|| game_of_builtins(&others));
        for word in others {
            finder.pool.add_once(finder.builtin(word, game)?);
        }
        for (pattern, meant) in finder.pool.idle_patterns(game, &admission) {
            let hint = meant.map_or(String::new(), |meant| format!("; did you mean {meant}?"));
            console::warn(&format!("exclude {} matches nothing{hint}", quoted(&pattern)));
        }
        Ok(Self { pool: finder.pool, game, settings, words })
    }

    /// A folder of plugins, in which nothing is ever built.
    pub fn of_folder(folder: &Path, mut settings: Settings) -> Result<Self> {
        let mut pool = Pool::default();
        settings.add_defaults_of(folder)?;
        pool.add_folder(folder, settings.admission()?.builtins)?;
        let game = settings.game()?.or(pool.commonest_game()).unwrap_or(games::ALL[0]);
        Ok(Self { pool, game, settings, words: vec![folder.into()] })
    }

    /// The entries and the settings of an earlier run, where flags don't say otherwise.
    pub fn recorded(saved: &Saved, goal: Goal, folders: &[PathBuf], mut settings: Settings) -> Result<Self> {
        settings.adopt(&saved.results, goal);
        Ok(Self {
            pool: saved.pool(folders)?,
            game: saved.game,
            settings,
            words: vec![saved.folder.clone().into()],
        })
    }

    /// Puts a run's failure in the words of this field.
    pub fn explain(&self, error: RunError) -> Failure {
        let RunError::NoEntries(left_out) = error else { return error.into() };
        let places = listed(&self.words.iter().map(shown).collect::<Vec<_>>(), "and");
        console::aside(notes::on_left_out(&left_out, usize::MAX));
        Failure::Failed(match left_out[..] {
            [] => format!(
                "there are no entries in {places}; put compiled .so files there, or add --sparring for the built-ins"
            ),
            _ => format!("there are no entries in {places} that can play; mend the files above"),
        })
    }
}

/// A student's entries, and the class that they practise against: with its sparring partners and the built-ins.
pub(super) struct Practice {
    pub entries: Vec<Entry>,
    pub game: &'static Info,
    pub class: Option<PathBuf>,
    pub pool: Pool,
    pub settings: Settings,
}

impl Practice {
    pub fn gather(words: &[OsString], matches: &ArgMatches) -> Result<Self> {
        let mut settings = Settings::from_flags(matches);
        let class = enter_class(matches.get_one("field"), words, &mut settings)?;
        // The class's length and deadline are for the real tournament.
        settings.forget_defaults(&["games", "precision", "format", "deadline"]);
        let mut finder = Finder::new(class.clone(), &settings)?;
        let (game, entries) = finder.entries(words, &settings)?;
        match &class {
            Some(class) => finder.pool.add_folder(class, true)?,
            None => console::aside([
                "There is no class folder, so the built-ins are the opponents; give one with --field DIR.",
            ]),
        }
        console::aside(settings.origin_note());
        settings.set("sparring", "true");
        Ok(Self { entries, game, class, pool: finder.pool, settings })
    }
}

pub(super) fn cannot_play(file: &str, reason: &str) -> Failure {
    Failure::Failed(format!("{file} can't play: {reason}"))
}
