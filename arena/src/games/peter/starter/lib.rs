//! Your strategy for Schwarzer Peter. Draw hidden cards, lay down pairs, and don't be left with the Peter.
//!
//!     arena test      where would it stand in the class?
//!     arena play .    watch it play one game
//!     cargo test      run the tests at the end of this file
//!     arena submit    hand it in

use plugin_api::peter::{Card, PeterPlayer, PeterStatus};
use plugin_api::{export_peter_player, Rng};

#[derive(Default)]
struct Strategy;

impl PeterPlayer for Strategy {
    /// Called before `game.drawer()` draws from you. Put your hand in any order, but keep its cards.
    /// `card.is_peter()` finds the one that you want to be rid of.
    fn arrange(&mut self, hand: &mut [Card], _game: &PeterStatus, rng: &mut Rng) {
        rng.shuffle(hand);
    }

    /// Called on your turn. Answer a position in the giver's hand, from 0. You can ask:
    ///
    ///     game.giver(), game.me()
    ///     game.hand()               your own cards
    ///     game.hand_size(seat)
    ///     game.draws()              each past draw's drawer, giver, position and hand_size
    ///     game.drop_outs()          who is out, and since when
    fn draw(&mut self, game: &PeterStatus, rng: &mut Rng) -> usize {
        // Nobody can exploit this, but it exploits nobody. Do your opponents have habits?
        rng.below(game.hand_size(game.giver()))
    }
}

export_peter_player!(Strategy, author = __AUTHOR__);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_a_card_that_is_there() {
        let game = PeterStatus::builder(&[Card::heart(7), Card::PETER]).others(&[0, 1]).build();
        assert_eq!(Strategy.draw(&game, &mut Rng::new(1)), 0);
    }
}
