//! Panics in a place that depends on its marksmanship.

use plugin_api::truel::{Target, TruelStatus, Trueller};

#[derive(Default)]
struct Panicky {
    skill: f64,
}

impl Trueller for Panicky {
    fn enter_game(&mut self, number: usize, game: &TruelStatus) {
        self.skill = game.marksmanship(number);
        assert!(self.skill != 0.25, "not ready");
    }

    fn shoot(&mut self, _game: &TruelStatus, _rng: &mut plugin_api::Rng) -> Target {
        [Target::Air; 9][(self.skill * 10.0) as usize]
    }
}

impl Drop for Panicky {
    fn drop(&mut self) {
        assert!(self.skill != 0.5, "not done");
    }
}

plugin_api::export_trueller!(Panicky, author = "Tester");
