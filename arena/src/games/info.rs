//! What a game says about itself, as data.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::Duration;

use plugin_api::abi::{Calls, PluginTable};
use serde::{Deserialize, Serialize};

use super::Seating;
use crate::text::whole;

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
    /// The calls that write an answer.
    pub answered: &'static [usize],
    /// The ways in which a game can end.
    pub endings: &'static [&'static str],
    /// The shipped strategies. The first few fill empty seats.
    pub builtins: &'static [Builtin],
    /// Shipped strategies that would spoil the homework. They play only where they are named.
    pub experts: &'static [Builtin],
    /// Finds this game's calls in a plugin's table.
    pub bind: fn(&PluginTable) -> Option<Calls>,
    /// The CPU time that one call may take, by default.
    pub call_limit: Duration,
    /// The time that a call may take on average, by default.
    pub average_limit: Option<Duration>,
    /// A tournament's default precision, in points.
    pub precision: f64,
    /// What [`Game::effort`](super::Game::effort) counts, as the heading of a column. The first
    /// built-in spends just what is needed.
    pub effort: Option<&'static str>,
    /// What differs between the seats at the start, and the names of its bands.
    pub handicaps: Option<(&'static str, &'static [&'static str])>,
    /// The options under which `check` also plays.
    pub edges: &'static [Edge],
    /// The files of a new project.
    pub starter: Starter,
    /// How a person plays.
    pub keyboard: Keyboard,
}

impl Info {
    /// The built-ins, and then the experts.
    pub fn every_builtin(&self) -> impl Iterator<Item = &'static Builtin> + use<> {
        self.builtins.iter().chain(self.experts)
    }

    /// Whether this call writes an answer. What lies in any other's place means nothing.
    pub fn is_answered(&self, call: usize) -> bool {
        self.answered.contains(&call)
    }
}

/// Options, by name, that reach an edge of the rules.
pub type Edge = &'static [(&'static str, &'static str)];

/// A commented strategy with a unit test, in each language. `__AUTHOR__` stands for a string literal.
pub struct Starter {
    /// `src/lib.rs`.
    pub rust: &'static str,
    /// `strategy.c`.
    pub c: &'static str,
    /// `tests/test.c`.
    pub c_test: &'static str,
}

/// What one seat is asked.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    /// An index into [`Info::calls`].
    pub call: usize,
    /// Who is asked.
    pub seat: usize,
    /// All that the seat may see.
    pub view: &'a [u8],
}

/// A person sees only the view that a plugin would.
pub struct Keyboard {
    /// The words of a question, given the seats' names, or none if there is nothing to decide.
    pub prompt: fn(Question<'_>, &[String]) -> Option<String>,
    /// Turns what was typed into an answer, or says what is wrong with it.
    pub reply: fn(Question<'_>, &str, &mut [u8]) -> Result<(), String>,
}

/// An answer that is allowed, but surely not meant.
pub struct Blunder {
    /// What the entry does, as in `shoots itself`.
    pub what: &'static str,
    /// This instance.
    pub example: String,
    /// What to do.
    pub cure: &'static str,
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
    /// How `play` asks for it, and the answer that it offers.
    pub question: Option<(&'static str, &'static str)>,
}

/// The option of each game whose number of seats varies. `play` sets it from its entries.
pub const PLAYERS: GameOption = GameOption {
    name: "players",
    value: "N",
    help: "Seats: 2 to 6 in maze [default: 4], and 2 to 4 in peter [default: 3]",
    question: None,
};

/// An option that is a whole number.
pub(super) fn whole_option(
    options: &Options,
    name: &'static str,
    usual: usize,
    range: RangeInclusive<usize>,
) -> Result<usize, BadOption> {
    let number = options
        .get(name)
        .map_or(Ok(usual as u64), |text| whole(text, *range.start() as u64..=*range.end() as u64));
    number.map(|number| number as usize).map_err(|problem| BadOption { name, problem })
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
    /// The seatings of a block. The first is the lineup in its own order.
    pub seatings: Vec<Seating>,
    /// The forms of the game that are played.
    pub variants: Vec<Variant>,
    /// Every option, in the one spelling that results record.
    pub options: Options,
    /// How many games a referee keeps in flight.
    pub in_flight: usize,
}

impl Format {
    /// For a game without facets. `options` are all of its own, in their one spelling.
    pub(super) fn of_one_variant(
        seats: usize,
        seatings: Vec<Seating>,
        options: &[(&str, String)],
        in_flight: usize,
    ) -> Self {
        let options = options.iter().map(|(name, value)| (name.to_string(), value.clone())).collect();
        Self { seats, seatings, variants: vec![Variant(Vec::new())], options, in_flight }
    }

    /// Games in a match: one lineup in every seating and every variant.
    pub fn match_size(&self) -> usize {
        self.seatings.len() * self.variants.len()
    }
}

/// One form of a game: a value for each of [`Info::facets`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variant(pub Vec<String>);

impl Variant {
    /// As in `fixed-3`, or `game` where there are no facets. It keys the variant's dice, and starts its game ids.
    pub fn id(&self) -> String {
        if self.0.is_empty() { "game".to_owned() } else { self.0.join("-") }
    }
}

/// A [`Builtin`], from the game's table of calls and a strategy's type.
macro_rules! builtin {
    ($calls:ty, $strategy:ty, $name:literal, $about:literal) => {
        crate::games::Builtin { name: $name, about: $about, calls: || <$calls>::of::<$strategy>().erased() }
    };
}

/// The [`Starter`] in the `starter/` folder beside the calling file.
macro_rules! starter {
    () => {
        crate::games::Starter {
            rust: include_str!("starter/lib.rs"),
            c: include_str!("starter/strategy.c"),
            c_test: include_str!("starter/test.c"),
        }
    };
}

pub(super) use {builtin, starter};
