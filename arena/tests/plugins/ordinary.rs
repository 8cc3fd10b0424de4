//! Uses what ordinary Rust uses, and fires in the air.

use std::cell::Cell;
use std::collections::HashMap;
use std::time::Instant;

use plugin_api::truel::{Target, TruelStatus, Trueller};
use rand::RngExt;

thread_local!(static CALLS: Cell<u32> = const { Cell::new(0) });

#[derive(Default)]
struct Ordinary {
    notes: HashMap<usize, Vec<f64>>,
}

impl Trueller for Ordinary {
    fn enter_game(&mut self, number: usize, game: &TruelStatus) {
        self.notes.insert(number, vec![game.marksmanship(number).exp(), rand::random()]);
    }

    fn shoot(&mut self, _game: &TruelStatus, rng: &mut plugin_api::Rng) -> Target {
        CALLS.set(CALLS.get() + 1);
        self.notes.insert(rng.random_range(3..9), vec![Instant::now().elapsed().as_secs_f64()]);
        println!("all is well");
        Target::Air
    }
}

plugin_api::export_trueller!(Ordinary, author = "Tester");
