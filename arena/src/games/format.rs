//! A game's options, and the seats and variants that follow from them. It is plain data.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::Scale;
use super::seats::{Seating, every_seating};
use crate::text::whole_number;

/// A flag that belongs to one game. It is also a key of `arena.toml`.
pub struct GameOption {
    /// The flag, without its dashes.
    pub name: &'static str,
    /// The placeholder for its value in `--help`.
    pub value: &'static str,
    pub help: &'static str,
    /// The question with which `play` asks for it, and the answer that it offers.
    pub question: Option<(&'static str, &'static str)>,
}

/// The option of each game whose number of seats varies. `play` sets it from its entries.
pub const PLAYERS: GameOption = GameOption {
    name: "players",
    value: "N",
    help: "Seats: 2 to 6 in maze [default: 4], and 2 to 4 in peter [default: 3]",
    question: None,
};

/// The values of a game's options as they were typed, by name.
pub type Options = BTreeMap<String, String>;

/// An option's value can't be used.
#[derive(Debug, PartialEq)]
pub struct BadOption {
    pub name: &'static str,
    /// What is wrong, and how to fix it.
    pub problem: String,
}

/// Reads an option that is a whole number.
pub(super) fn whole_option(
    options: &Options,
    name: &'static str,
    default: usize,
    range: RangeInclusive<usize>,
) -> Result<usize, BadOption> {
    let Some(text) = options.get(name) else { return Ok(default) };
    let number = whole_number(text, *range.start() as u64..=*range.end() as u64);
    number.map(|number| number as usize).map_err(|problem| BadOption { name, problem })
}

/// What a game is configured for, which decides the defaults of its options.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// One variant is played.
    Play,
    /// Any number of variants are played, in equal shares.
    Tournament,
}

/// The facts that follow from a game's options.
#[derive(Clone, Debug)]
pub struct Format {
    pub seats: usize,
    /// The orders in which each lineup is seated. The first is the lineup's own order.
    pub seatings: Vec<Seating>,
    pub variants: Vec<Variant>,
    /// Every option, in the one spelling that results record.
    pub options: Options,
    /// How many games a referee plays at the same time in a small field; a large one gets up to 15 times as many.
    /// Quick games need many, to fill their batches.
    pub in_flight: usize,
}

impl Format {
    /// The format of a quick game without options, in which each lineup is seated in every order.
    pub fn for_seats(seats: usize) -> Self {
        Self::of_one_variant(seats, every_seating(seats), &[], 512)
    }

    /// The format of a game without facets. `options` are all of its options, as results record them.
    pub(super) fn of_one_variant(
        seats: usize,
        seatings: Vec<Seating>,
        options: &[(&str, String)],
        in_flight: usize,
    ) -> Self {
        let options = options.iter().map(|(name, value)| (name.to_string(), value.clone())).collect();
        Self { seats, seatings, variants: vec![Variant(Vec::new())], options, in_flight }
    }

    pub(crate) fn scale(&self) -> Scale {
        Scale::of(&self.options)
    }

    /// The number of games in a match, which is one lineup in every seating and every variant.
    pub fn match_size(&self) -> usize {
        self.seatings.len() * self.variants.len()
    }
}

/// One form of a game: a value for each of [`Info::facets`](super::Info::facets).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variant(pub Vec<String>);

impl Variant {
    /// As in `fixed-3`, or `game` where there are no facets. The variant's dice depend on it, and its game ids
    /// start with it.
    pub fn id(&self) -> String {
        if self.0.is_empty() { "game".to_owned() } else { self.0.join("-") }
    }
}
