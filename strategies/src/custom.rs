//! Strategies that can play any teacher's own game, since they look only at the legal moves.

use plugin_api::Rng;
use plugin_api::custom::Strategy;

plugin_api::view! {
    /// It has none of the game's fields, and so fits every game.
    pub struct Nothing {}
}

/// Plays any legal move, each as often as the next.
#[derive(Default)]
pub struct Random;

impl Strategy for Random {
    type View = Nothing;

    fn choose(&mut self, _view: &Nothing, legal: &[i32], rng: &mut Rng) -> i32 {
        legal[rng.below(legal.len())]
    }
}

/// Plays the move that the rules list first.
#[derive(Default)]
pub struct First;

impl Strategy for First {
    type View = Nothing;

    fn choose(&mut self, _view: &Nothing, legal: &[i32], _rng: &mut Rng) -> i32 {
        legal[0]
    }
}

/// Plays the move that the rules list last.
#[derive(Default)]
pub struct Last;

impl Strategy for Last {
    type View = Nothing;

    fn choose(&mut self, _view: &Nothing, legal: &[i32], _rng: &mut Rng) -> i32 {
        legal[legal.len() - 1]
    }
}
