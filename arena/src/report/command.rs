//! Commands that a reader can paste into a shell.

use std::ffi::OsString;
use std::fmt;

use crate::engine::{Conditions, GameId};
use crate::entries::Entry;
use crate::games::{Game, Options, Purpose};
use crate::text::shell_word;
use crate::worker::Limits;

/// An `arena` command. It displays with each word quoted as a shell needs it.
#[derive(Clone, Debug, Default)]
pub struct CommandLine(Vec<OsString>);

impl CommandLine {
    /// With these words added.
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

/// Writes the `play` commands that show a run's games again.
#[derive(Default)]
pub struct Replays {
    flags: CommandLine,
}

impl Replays {
    /// The commands name every setting that differs from `play`'s own, since it reads no `arena.toml`.
    pub fn new<G: Game>(options: &Options, conditions: &Conditions) -> Self {
        let usual = G::configure(&Options::new(), Purpose::Play).map(|game| game.format().options.clone());
        let usual = usual.unwrap_or_default();
        let options = options.iter();
        let options = options
            .filter(|&(name, value)| !G::INFO.facets.contains(&&**name) && usual.get(name) != Some(value));
        let usual_limits = Limits::of(G::INFO).flags();
        let limits = conditions.limits.flags().into_iter().filter(|flag| !usual_limits.contains(flag));
        let flags = options.fold(CommandLine::default(), |flags, (name, value)| {
            flags.with([format!("--{name}")]).with(value.split(' '))
        });
        let flags = limits.fold(flags, |flags, (name, value)| flags.flag(name, value));
        Self { flags: flags.flag("seed", conditions.seed) }
    }

    /// For a game among `players`, who are in seat order.
    pub fn of<'a>(&self, id: &GameId, players: impl IntoIterator<Item = &'a Entry>) -> CommandLine {
        self.with_arguments(id, players.into_iter().map(Entry::argument))
    }

    /// The same, with each player as a command line names it.
    pub fn with_arguments(&self, id: &GameId, players: impl Iterator<Item = OsString>) -> CommandLine {
        let command = CommandLine::default().with(["play"]).with(players);
        command.with(&self.flags.0).flag("game-id", id)
    }

    /// For a game of a run whose entries, in the order of their names, are `entries`.
    pub fn among(&self, id: &GameId, entries: &[Entry]) -> CommandLine {
        self.of(id, id.entries.iter().map(|&entry| &entries[entry]))
    }
}
