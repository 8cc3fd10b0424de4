//! Holds 8 MiB for each game, but only under simultaneous firing.

use plugin_api::truel::{Target, TruelStatus, Trueller};

#[derive(Default)]
struct Hoarder {
    table: Vec<u8>,
}

impl Trueller for Hoarder {
    fn enter_game(&mut self, _number: usize, game: &TruelStatus) {
        if game.is_simultaneous() {
            self.table = std::hint::black_box(Vec::with_capacity(8 << 20));
        }
    }

    fn shoot(&mut self, _game: &TruelStatus, _rng: &mut plugin_api::Rng) -> Target {
        Target::Air
    }
}

plugin_api::export_trueller!(Hoarder, author = "Tester");
