//! Your strategy for the truel. Three players shoot at each other, and all who survive win.
//!
//!     arena test      where would it stand in the class?
//!     arena play .    watch it play one game
//!     cargo test      run the tests at the end of this file
//!     arena submit    hand it in

use plugin_api::truel::{Target, TruelStatus, Trueller};
use plugin_api::{export_trueller, Rng};

/// What you remember during one game. Each game starts with a new one, with every number 0.
#[derive(Default)]
struct Strategy {
    me: usize,
}

impl Trueller for Strategy {
    /// Called once, before the first shot. `number` is your seat: 0, 1 or 2.
    fn enter_game(&mut self, number: usize, _game: &TruelStatus) {
        self.me = number;
    }

    /// Called on each of your turns. Answer `Target::Seat(n)` or `Target::Air`. You can ask:
    ///
    ///     game.opponents(self.me)    the other seats that are still alive
    ///     game.marksmanship(n)       seat n's chance to hit, from 0.0 to 1.0
    ///     game.bullets_left(n)       Some(3), or None for unlimited
    ///     game.has_shot_at(a, b)     has a aimed at b in this game?
    ///     game.is_alive(n)
    ///     game.is_fixed_sequential(), game.is_random_sequential(), game.is_simultaneous()
    ///     rng.chance(0.25)           true one time in four
    fn shoot(&mut self, game: &TruelStatus, rng: &mut Rng) -> Target {
        // This aims at a random opponent. You can do better!
        match rng.choose(game.opponents(self.me)) {
            Some(seat) => Target::Seat(seat),
            None => Target::Air,
        }
    }
}

export_trueller!(Strategy, author = __AUTHOR__);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn aims_at_the_last_opponent() {
        let game = TruelStatus::builder().marksmanship([0.3, 1.0, 0.5]).dead(1).build();
        let mut strategy = Strategy::default();
        strategy.enter_game(0, &game);
        assert_eq!(strategy.shoot(&game, &mut Rng::new(1)), Target::Seat(2));
    }
}
