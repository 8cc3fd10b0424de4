//! The two strong strategies for the truel. Reading them spoils the homework.

pub mod equilibrium;
mod mixed;
mod veteran;

use equilibrium::{Rule, Setting, Solver, State};
use plugin_api::Rng;
use plugin_api::truel::{Target, TruelStatus, Trueller};
pub use veteran::Veteran;

/// More bullets than this play much as unlimited ones do.
const FEW_BULLETS: u32 = 5;

/// Plays its part of the equilibrium.
#[derive(Default)]
pub struct Nash {
    me: usize,
}

impl Trueller for Nash {
    fn enter_game(&mut self, number: usize, _game: &TruelStatus) {
        self.me = number;
    }

    fn shoot(&mut self, game: &TruelStatus, rng: &mut Rng) -> Target {
        if game.opponents(self.me).len() < 2 {
            return game.opponents(self.me).next().map_or(Target::Air, Target::Seat);
        }
        let left = [0, 1, 2].map(|seat| game.bullets_left(seat).unwrap_or(u32::MAX));
        let bullets = left.into_iter().max().filter(|&most| most <= FEW_BULLETS);
        let setting = Setting {
            rule: Rule::of(game),
            skill: [0, 1, 2].map(|seat| game.marksmanship(seat)),
            bullets,
            has_air: true,
        };
        let state = State { alive: 0b111, turn: self.me, bullets: bullets.map_or([1; 3], |_| left) };
        let mix = Solver::new(setting).solve(state).play[self.me];
        let mut roll = if mix.contains(&1.0) { 0.0 } else { rng.unit() };
        let target = mix.iter().position(|chance| {
            roll -= chance;
            roll < 0.0
        });
        target.filter(|&seat| seat != self.me).map_or(Target::Air, Target::Seat)
    }
}
