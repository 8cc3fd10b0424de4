//! From the words of a command line to the entries that they stand for.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Arg, ArgMatches, value_parser};

use super::settings::Settings;
use super::{Failure, Result, console};
use crate::entries::{Entry, LeftOut, Pool, shown};
use crate::games::{self, Info};
use crate::report::notes;
use crate::text::{listed, quoted};

/// The folder that is searched for an entry's name, after those that a command names.
const DEFAULT_FOLDER: &str = "plugins";

/// The words that name entries or folders.
pub(super) fn entries_argument(placeholder: &'static str, help: &'static str) -> Arg {
    Arg::new("entries").value_name(placeholder).help(help).num_args(1..).value_parser(value_parser!(OsString))
}

pub(super) fn words(matches: &ArgMatches) -> Vec<OsString> {
    matches.get_many("entries").into_iter().flatten().cloned().collect()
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
        let (folders, singles): (Vec<_>, Vec<_>) = words.iter().partition(|word| Path::new(word).is_dir());
        let mut folders: Vec<PathBuf> = folders.into_iter().map(PathBuf::from).collect();
        folders.iter().try_for_each(|folder| settings.add_defaults_of(folder))?;
        let (admission, mut pool) = (settings.admission()?, Pool::default());
        folders.iter().try_for_each(|folder| pool.add_folder(folder, admission.builtins))?;

        folders.push(DEFAULT_FOLDER.into());
        let mut others = Vec::new();
        for word in singles {
            match pool.find_plugin(word, &folders) {
                Some(Ok(entry)) => pool.add_once(entry),
                Some(Err(out)) => pool.refuse(out.file, out.reason),
                None => others.push(word),
            }
        }
        let game = settings.game()?.unwrap_or_else(|| pool.commonest_game());
        for word in others {
            pool.add_once(Pool::find_builtin(word, game, &folders)?);
        }
        for (pattern, meant) in pool.idle_patterns(game, &admission) {
            let hint = meant.map_or(String::new(), |meant| format!("; did you mean {meant}?"));
            console::warn(&format!("exclude {} matches nothing{hint}", quoted(&pattern)));
        }
        Ok(Self { pool, game, settings, words })
    }

    /// Why there is no tournament, where `left_out` are all the files there were.
    pub fn nobody_plays(&self, left_out: &[LeftOut]) -> Failure {
        let places = listed(&self.words.iter().map(shown).collect::<Vec<_>>(), "and");
        console::aside(notes::on_left_out(left_out, usize::MAX));
        Failure::Failed(match left_out {
            [] => format!(
                "there are no entries in {places}; put compiled .so files there, or add --sparring for the built-ins"
            ),
            _ => format!("there are no entries in {places} that can play; mend the files above"),
        })
    }
}

/// One entry for each word, and their game. A file that can't play is an error here.
pub(super) fn named_entries(
    words: &[OsString],
    settings: &Settings,
    folders: &[PathBuf],
) -> Result<(&'static Info, Vec<Entry>)> {
    let (folders, mut pool) = ([folders, &[DEFAULT_FOLDER.into()]].concat(), Pool::default());
    let plugins: Result<Vec<_>, _> =
        words.iter().map(|word| pool.find_plugin(word, &folders).transpose()).collect();
    let plugins = plugins.map_err(|out| cannot_play(&out.file, &out.reason))?;
    let declared = plugins.iter().flatten().find_map(|entry| games::by_name(&entry.file()?.game));
    let game = settings.game()?.or(declared).unwrap_or(games::ALL[0]);
    let entries = words.iter().zip(plugins).map(|(word, plugin)| {
        let entry = plugin.map_or_else(|| Pool::find_builtin(word, game, &folders), Ok)?;
        entry.unfit_for(game).map_or(Ok(entry.clone()), |reason| Err(cannot_play(entry.label(), &reason)))
    });
    Ok((game, entries.collect::<Result<_>>()?))
}

pub(super) fn cannot_play(file: &str, reason: &str) -> Failure {
    Failure::Failed(format!("{file} can't play: {reason}"))
}
