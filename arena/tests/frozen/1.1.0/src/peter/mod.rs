//! Schwarzer Peter: draw hidden cards from a neighbour, lay down pairs, and don't be left with the Peter.
//!
//! Implement [`PeterPlayer`], and export it with [`export_peter_player!`](crate::export_peter_player).
//! Random play can't be exploited, so all skill lies in noticing the others' habits.

mod card;
mod status;

pub use card::Card;
pub use status::{Draw, DropOut, PeterStatus, PeterStatusBuilder};

use crate::Rng;

/// A strategy for Schwarzer Peter. Each seat of each game gets a new value from [`Default`].
pub trait PeterPlayer {
    /// Called once, after the dealt pairs are laid down. `number` is your seat, from 0.
    fn enter_game(&mut self, _number: usize, _game: &PeterStatus) {}

    /// Called before someone draws from you. Put `hand` in any order. Changing its cards loses.
    fn arrange(&mut self, hand: &mut [Card], game: &PeterStatus, rng: &mut Rng);

    /// Called on your turn. Answer a position in the giver's hand, from 0. Any other number loses.
    fn draw(&mut self, game: &PeterStatus, rng: &mut Rng) -> usize;
}

/// Makes a [`PeterPlayer`] the plugin of this crate. Use it once, in a `cdylib`.
///
/// ```
/// use plugin_api::peter::{Card, PeterPlayer, PeterStatus};
/// use plugin_api::Rng;
///
/// #[derive(Default)]
/// struct Shuffler;
///
/// impl PeterPlayer for Shuffler {
///     fn arrange(&mut self, hand: &mut [Card], _game: &PeterStatus, rng: &mut Rng) {
///         rng.shuffle(hand);
///     }
///
///     fn draw(&mut self, game: &PeterStatus, _rng: &mut Rng) -> usize {
///         game.hand_size(game.giver()) - 1
///     }
/// }
///
/// plugin_api::export_peter_player!(Shuffler, author = "Your Name");
/// # fn main() {}
/// ```
#[macro_export]
macro_rules! export_peter_player {
    ($strategy:ty, author = $author:expr $(,)?) => {
        $crate::__export_extension!("peter", $crate::abi::peter::PeterCalls, $strategy, $author);
    };
    ($($other:tt)*) => {
        ::core::compile_error!(
            "write it like this: export_peter_player!(MyStrategy, author = \"Your Name\");"
        );
    };
}
