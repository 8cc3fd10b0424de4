//! Strategies for the truel.

use plugin_api::Rng;
use plugin_api::truel::{Target, TruelStatus, Trueller};

/// Aims at the better shot.
#[derive(Default)]
pub struct Hero {
    me: usize,
}

impl Trueller for Hero {
    fn enter_game(&mut self, number: usize, _game: &TruelStatus) {
        self.me = number;
    }

    fn shoot(&mut self, game: &TruelStatus, _rng: &mut Rng) -> Target {
        best_by(game, self.me, |seat| game.marksmanship(seat))
    }
}

/// Aims at the worse shot.
#[derive(Default)]
pub struct Bully {
    me: usize,
}

impl Trueller for Bully {
    fn enter_game(&mut self, number: usize, _game: &TruelStatus) {
        self.me = number;
    }

    fn shoot(&mut self, game: &TruelStatus, _rng: &mut Rng) -> Target {
        best_by(game, self.me, |seat| -game.marksmanship(seat))
    }
}

/// Aims at a random opponent.
#[derive(Default)]
pub struct Crazy {
    me: usize,
}

impl Trueller for Crazy {
    fn enter_game(&mut self, number: usize, _game: &TruelStatus) {
        self.me = number;
    }

    fn shoot(&mut self, game: &TruelStatus, rng: &mut Rng) -> Target {
        rng.choose(game.opponents(self.me)).map_or(Target::Air, Target::Seat)
    }
}

/// Always fires in the air.
#[derive(Default)]
pub struct Pacifist;

impl Trueller for Pacifist {
    fn enter_game(&mut self, _number: usize, _game: &TruelStatus) {}

    fn shoot(&mut self, _game: &TruelStatus, _rng: &mut Rng) -> Target {
        Target::Air
    }
}

/// Martin Gardner's advice: the worst of three shots fires in the air. Otherwise it is a [`Hero`].
#[derive(Default)]
pub struct Gardner {
    me: usize,
}

impl Trueller for Gardner {
    fn enter_game(&mut self, number: usize, _game: &TruelStatus) {
        self.me = number;
    }

    fn shoot(&mut self, game: &TruelStatus, _rng: &mut Rng) -> Target {
        let mine = game.marksmanship(self.me);
        let better = game.opponents(self.me).filter(|&seat| game.marksmanship(seat) > mine);
        if better.count() == 2 { Target::Air } else { best_by(game, self.me, |seat| game.marksmanship(seat)) }
    }
}

/// Shoots back, and never first.
#[derive(Default)]
pub struct Retaliator {
    me: usize,
}

impl Trueller for Retaliator {
    fn enter_game(&mut self, number: usize, _game: &TruelStatus) {
        self.me = number;
    }

    fn shoot(&mut self, game: &TruelStatus, _rng: &mut Rng) -> Target {
        game.opponents(self.me)
            .find(|&seat| game.has_shot_at(seat, self.me))
            .map_or(Target::Air, Target::Seat)
    }
}

/// The living opponent with the highest `merit`, and the lower seat on a tie.
fn best_by(game: &TruelStatus, me: usize, merit: impl Fn(usize) -> f64) -> Target {
    // With one opponent left, both are that one.
    match (game.opponents(me).next(), game.opponents(me).next_back()) {
        (Some(low), Some(high)) => Target::Seat(if merit(high) > merit(low) { high } else { low }),
        _ => Target::Air,
    }
}
