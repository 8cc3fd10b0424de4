//! Commands that a reader can paste into a shell. It only writes their text.

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;

use crate::engine::custom::Rules;
use crate::engine::{AnyGame, Conditions, GameId};
use crate::entries::Entry;
use crate::games::{Info, Options, Purpose, SCORE_RANGE};
use crate::store::checkpoint::RosterFile;
use crate::text::shell_word;
use crate::worker::Limits;

/// An `arena` command. It displays with each word quoted as a shell needs it.
#[derive(Clone, Debug, Default)]
pub struct CommandLine(Vec<OsString>);

impl CommandLine {
    pub fn with(mut self, words: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.0.extend(words.into_iter().map(Into::into));
        self
    }

    /// With `--name value` added.
    pub fn flag(self, name: &str, value: impl ToString) -> Self {
        self.with([format!("--{name}"), value.to_string()])
    }

    /// Its words without the `arena`, to follow a command that was kept as text.
    pub fn tail(&self) -> String {
        self.0.iter().map(|word| format!(" {}", shell_word(word))).collect()
    }
}

impl fmt::Display for CommandLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "arena{}", self.tail())
    }
}

impl RosterFile {
    /// `command`, with the flags that give this roster.
    pub fn added_to(&self, command: CommandLine) -> CommandLine {
        let columns = [("login-column", &self.login), ("deadline-column", &self.deadline)]
            .into_iter()
            .filter_map(|(flag, name)| Some((flag, name.as_ref()?)));
        columns.fold(command.with(["--roster"]).with([&self.path]), |command, (flag, name)| {
            command.flag(flag, name)
        })
    }
}

/// Writes the `play` commands that show a run's games again.
#[derive(Default)]
pub struct Replays {
    /// The file of a teacher's own game. Any other game follows from its entries.
    rules: Option<PathBuf>,
    flags: CommandLine,
}

impl Replays {
    /// The commands name every setting that differs from `play`'s own, since it reads no `arena.toml`.
    pub(crate) fn for_game(game: &dyn AnyGame, conditions: &Conditions) -> Self {
        Self::for_options(game, &game.format().options, conditions)
    }

    /// As [`Replays::for_game`], for games that were played under other options than `game` has.
    pub(crate) fn for_options(game: &dyn AnyGame, options: &Options, conditions: &Conditions) -> Self {
        let usual =
            game.with_options(&Options::new(), Purpose::Play).map(|game| game.format().options.clone());
        Self::differing(game.info(), &usual.unwrap_or_default(), options, conditions)
    }

    pub(crate) fn differing(
        game: &Info,
        usual: &Options,
        options: &Options,
        conditions: &Conditions,
    ) -> Self {
        let mut flags = CommandLine::default();
        for (name, value) in options {
            if !game.facets.contains(&&**name) && usual.get(name) != Some(value) {
                flags = match game.custom() {
                    None => flags.with([format!("--{name}")]).with(value.split(' ')),
                    Some(_) if name == SCORE_RANGE => flags,
                    Some(_) => flags.flag("set", format!("{name}={value}")),
                };
            }
        }
        let usual_limits = Limits::of(game).flags();
        let limits = conditions.limits.flags().into_iter().filter(|flag| !usual_limits.contains(flag));
        let flags = limits.fold(flags, |flags, (name, value)| flags.flag(name, value));
        let rules = Rules::of(game).map(|rules| rules.file().path.clone());
        Self { rules, flags: flags.flag("seed", conditions.seed) }
    }

    /// With another copy of the rules.
    pub(crate) fn with_rules_at(self, rules: Option<PathBuf>) -> Self {
        Self { rules, ..self }
    }

    /// For a game among `players`, who are in seat order.
    pub fn of<'a>(&self, id: &GameId, players: impl IntoIterator<Item = &'a Entry>) -> CommandLine {
        self.with_arguments(id, players.into_iter().map(Entry::argument))
    }

    /// The same, with each player as a command line names it.
    pub fn with_arguments(&self, id: &GameId, players: impl Iterator<Item = OsString>) -> CommandLine {
        let command = CommandLine::default().with(["play"]).with(players);
        let rules = self.rules.iter().flat_map(|path| ["--game".as_ref(), path.as_os_str()]);
        command.with(rules).with(&self.flags.0).flag("game-id", id)
    }

    /// For a game of a run whose entries, in the order of their names, are `entries`.
    pub fn among(&self, id: &GameId, entries: &[Entry]) -> CommandLine {
        self.of(id, id.entries.iter().map(|&entry| &entries[entry]))
    }
}
