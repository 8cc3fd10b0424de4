//! The rules of a teacher's own game.

use std::ops::Index;

use super::Fields;
use crate::Rng;

/// One game in progress. Keep all of its state in this value, and take all chance from the [`Rng`] that is handed in.
pub trait Game: Sized {
    /// What a seat may see.
    type View: Fields;
    /// From 2 to 6.
    const SEATS: usize;
    /// The least and the greatest score that a seat can get.
    const SCORE_RANGE: (f64, f64);
    /// What `--set` can change: each option's name and its default.
    const OPTIONS: &'static [(&'static str, Value<'static>)] = &[];
    /// The most moves that can be legal at once. It can be raised to 16,384.
    const MOST_MOVES: usize = 1024;
    /// If it is false, a person who plays also sees the others' moves and the pictures.
    const HAS_SECRETS: bool = true;
    /// What pages call the game, if that isn't the type's name.
    const TITLE: &'static str = "";
    /// What the fields and the moves mean. Each student's project gets it as a comment.
    const ABOUT: &'static str = "";

    /// Sets a game up.
    fn new(rng: &mut Rng, options: &Options) -> Self;

    /// The seats that are to move. Several move at once, and none means that the game is over.
    fn to_move(&self) -> Vec<usize>;

    /// All that a seat which is to move may know.
    fn view(&self, seat: usize) -> Self::View;

    /// A seat that is to move must have at least one.
    fn legal_moves(&self, seat: usize) -> Vec<i32>;

    /// Takes a legal move of each seat that was to move.
    fn play(&mut self, moves: &Moves, rng: &mut Rng);

    /// Each seat's score, once the game is over.
    fn scores(&self) -> Vec<f64>;

    /// For rules whose number of seats depends on their options.
    fn seats(&self) -> usize {
        Self::SEATS
    }

    /// For rules whose range of scores depends on their options.
    fn score_range(&self) -> (f64, f64) {
        Self::SCORE_RANGE
    }

    /// Words for some or all of the moves. They may depend on the options, and on nothing else.
    fn move_names(&self) -> Vec<(i32, String)> {
        Vec::new()
    }

    /// What every player may know of the latest moves. `@0` stands for the name of whoever is in seat 0.
    fn sentence(&self) -> String {
        String::new()
    }

    /// What a replay draws after the latest moves, as lines of characters. `@0` stands for a counter of seat 0.
    fn picture(&self) -> String {
        String::new()
    }
}

/// Makes a [`Game`] the plugin of this crate, for `--game`. Use it once, in a `cdylib`.
///
/// `arena new NAME --rules` writes a whole example.
#[macro_export]
macro_rules! export_game {
    ($game:ty $(,)?) => {
        $crate::__export_extension!("custom-rules", $crate::abi::rules::RulesCalls, $game, "");
    };
}

/// The moves of one step. `moves[seat]` is one seat's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moves {
    /// A bit for each seat that has moved.
    pub(crate) seats: u8,
    pub(crate) moves: [i32; 6],
}

impl Moves {
    /// For your own tests: each seat that moves, and its move.
    pub fn of(moves: &[(usize, i32)]) -> Self {
        let mut all = Self { seats: 0, moves: [0; 6] };
        for &(seat, chosen) in moves {
            all.moves[seat] = chosen;
            all.seats |= 1 << seat;
        }
        all
    }

    /// Each seat that has moved, and its move, in seat order.
    pub fn iter(&self) -> impl Iterator<Item = (usize, i32)> + '_ {
        self.moves.iter().copied().enumerate().filter(|&(seat, _)| self.seats >> seat & 1 == 1)
    }

    /// The seat that has moved, and its move, in a game that goes by turns.
    ///
    /// # Panics
    /// Unless exactly one seat has moved.
    #[inline]
    #[track_caller]
    pub fn only(&self) -> (usize, i32) {
        assert!(self.seats.is_power_of_two(), "several seats have moved; use moves[seat] or moves.iter()");
        let seat = self.seats.trailing_zeros() as usize;
        (seat, self.moves[seat])
    }
}

impl Index<usize> for Moves {
    type Output = i32;

    #[inline]
    #[track_caller]
    fn index(&self, seat: usize) -> &i32 {
        assert!(seat < 6 && self.seats >> seat & 1 == 1, "seat {seat} wasn't to move");
        &self.moves[seat]
    }
}

/// The value of an option. Its default says of which kind it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    /// A whole number.
    Int(i32),
    /// Any number.
    Float(f64),
    /// True or false.
    Bool(bool),
    /// A word.
    Text(&'a str),
}

/// A value for each of [`Game::OPTIONS`]. Each method panics if there is no such option of its kind.
#[derive(Clone, Debug)]
pub struct Options(pub(crate) Vec<(&'static str, Value<'static>)>);

macro_rules! getters {
    ($($(#[$about:meta])* $getter:ident, $variant:ident, $kind:ty;)*) => {$(
        $(#[$about])*
        #[track_caller]
        pub fn $getter(&self, name: &str) -> $kind {
            match self.0.iter().find(|(own, _)| *own == name) {
                Some(&(_, Value::$variant(value))) => value,
                _ => panic!("OPTIONS has no Value::{} called {name}", stringify!($variant)),
            }
        }
    )*};
}

impl Options {
    /// For your own tests: the game's defaults.
    pub fn of<G: Game>() -> Self {
        Self(G::OPTIONS.to_vec())
    }

    getters! {
        /// The value of a [`Value::Int`].
        int, Int, i32;
        /// The value of a [`Value::Float`].
        float, Float, f64;
        /// The value of a [`Value::Bool`].
        bool, Bool, bool;
        /// The value of a [`Value::Text`].
        text, Text, &'static str;
    }
}
