//! The truel: three players shoot at each other, and all who are alive at the end win.
//!
//! Implement [`Trueller`], and export it with [`export_trueller!`](crate::export_trueller).
//! Test it with a status from [`TruelStatus::builder`].

mod builder;
mod status;

pub use builder::TruelStatusBuilder;
pub use status::{Opponents, TruelStatus};

use crate::Rng;

/// A strategy for the truel. Each seat of each game gets a new value from [`Default`].
pub trait Trueller {
    /// Called once, before the first shot. `number` is your seat: 0, 1 or 2.
    fn enter_game(&mut self, number: usize, game: &TruelStatus);

    /// Called on each of your turns. Whatever you answer uses a bullet.
    fn shoot(&mut self, game: &TruelStatus, rng: &mut Rng) -> Target;
}

/// Where a shot goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// At the player in this seat. Your own seat always kills you. A dead player, or a seat that
    /// doesn't exist, is as harmless as the air.
    Seat(usize),
    /// A deliberate miss.
    Air,
}

/// Makes a [`Trueller`] the plugin of this crate. Use it once, in a `cdylib`.
///
/// ```
/// # use plugin_api::truel::{Target, TruelStatus, Trueller};
/// #[derive(Default)]
/// struct Pacifist;
///
/// impl Trueller for Pacifist {
///     fn enter_game(&mut self, _number: usize, _game: &TruelStatus) {}
///
///     fn shoot(&mut self, _game: &TruelStatus, _rng: &mut plugin_api::Rng) -> Target {
///         Target::Air
///     }
/// }
///
/// plugin_api::export_trueller!(Pacifist, author = "Your Name");
/// # fn main() {}
/// ```
#[macro_export]
macro_rules! export_trueller {
    ($strategy:ty, author = $author:expr $(,)?) => {
        const _: () = {
            static ARENA_CALLS: $crate::abi::truel::TruelCalls =
                $crate::abi::truel::TruelCalls::of::<$strategy>();
            $crate::__export!("truel", $author, ARENA_CALLS.table());
        };
    };
    ($($other:tt)*) => {
        ::core::compile_error!("write it like this: export_trueller!(MyStrategy, author = \"Your Name\");");
    };
}
