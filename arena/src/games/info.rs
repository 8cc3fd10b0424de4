//! What a game says about itself, as data.

use std::collections::BTreeMap;
use std::time::Duration;

use plugin_api::abi::{Calls, PluginTable};
use serde::{Deserialize, Serialize};

use super::Seating;

/// The facts that hold for a game under any options.
pub struct Info {
    /// As in `--game`, and in a plugin's record.
    pub name: &'static str,
    /// For headings.
    pub title: &'static str,
    /// What a winner does, as the heading of the score.
    pub wins: &'static str,
    /// The game's own flags.
    pub options: &'static [GameOption],
    /// The options that tell variants apart. The standings have a column for each value of the first.
    pub facets: &'static [&'static str],
    /// The calls' names. The first is asked of every seat at the start.
    pub calls: &'static [&'static str],
    /// The ways in which a game can end.
    pub endings: &'static [&'static str],
    /// The shipped strategies. The first few fill empty seats.
    pub builtins: &'static [Builtin],
    /// Finds this game's calls in a plugin's table.
    pub bind: fn(&PluginTable) -> Option<Calls>,
    /// The CPU time that one call may take, by default.
    pub call_limit: Duration,
    /// The time that a call may take on average, by default.
    pub average_limit: Option<Duration>,
    /// A tournament's default precision, in points.
    pub precision: f64,
}

/// A strategy that is linked into the arena.
#[derive(Debug)]
pub struct Builtin {
    /// Its name as an entry.
    pub name: &'static str,
    /// What it does, in a few words.
    pub about: &'static str,
    /// Its calls, as a plugin's table would give them.
    pub calls: fn() -> Calls,
}

/// A flag, and key of `arena.toml`, that belongs to a game.
pub struct GameOption {
    /// Without the dashes.
    pub name: &'static str,
    /// The placeholder in `--help`.
    pub value: &'static str,
    /// The text in `--help`.
    pub help: &'static str,
}

/// Values of [`GameOption`]s, by name.
pub type Options = BTreeMap<String, String>;

/// An option's value makes no sense.
#[derive(Debug, PartialEq)]
pub struct BadOption {
    /// Which option.
    pub name: &'static str,
    /// The cause and the cure.
    pub problem: String,
}

/// What a game is configured for. The defaults differ.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// One variant.
    Play,
    /// Any number of variants, in equal shares.
    Tournament,
}

/// The facts that follow from a game's options.
#[derive(Clone, Debug)]
pub struct Format {
    /// Players in each game.
    pub seats: usize,
    /// The seatings of a block.
    pub seatings: Vec<Seating>,
    /// The forms of the game that are played.
    pub variants: Vec<Variant>,
    /// Every option, in the one spelling that results record.
    pub options: Options,
    /// How many games a referee keeps in flight.
    pub in_flight: usize,
}

impl Format {
    /// Games in a match: one lineup in every seating and every variant.
    pub fn match_size(&self) -> usize {
        self.seatings.len() * self.variants.len()
    }
}

/// One form of a game: a value for each of [`Info::facets`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variant(pub Vec<String>);

impl Variant {
    /// As in `fixed-3`. It keys the variant's dice, and starts its game ids.
    pub fn id(&self) -> String {
        self.0.join("-")
    }
}
