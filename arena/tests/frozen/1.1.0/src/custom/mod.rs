//! A teacher's own game: its rules, and strategies for it.
//!
//! The rules implement [`Game`], and are exported with [`export_game!`](crate::export_game). A strategy implements
//! [`Strategy`], and is exported with [`export_strategy!`](crate::export_strategy). Both declare what a seat may see with
//! [`view!`](crate::view), and `arena new` writes that declaration for a strategy.

mod game;
mod view;

pub use game::{Game, Moves, Options, Value};
#[doc(hidden)]
pub use view::{declaration, FieldInfo, Writer};
pub use view::{Field, Fields, Item, List};

use crate::Rng;

/// A strategy for a teacher's own game. Each seat of each game gets a new value from [`Default`].
pub trait Strategy {
    /// What the rules show it.
    type View: Fields;

    /// Called once, before the first move. `number` is your seat, from 0.
    fn enter_game(&mut self, _number: usize) {}

    /// Called whenever you are to move. Answer one of `legal`, which is never empty. Any other number gets the least score.
    fn choose(&mut self, view: &Self::View, legal: &[i32], rng: &mut Rng) -> i32;
}

/// Makes a [`Strategy`] the plugin of this crate. Use it once, in a `cdylib`.
///
/// ```
/// use plugin_api::custom::{List, Strategy};
/// use plugin_api::Rng;
///
/// plugin_api::view! {
///     struct View {
///         pile: i32,
///         taken: List<i32, 21>,
///     }
/// }
///
/// #[derive(Default)]
/// struct Fours;
///
/// impl Strategy for Fours {
///     type View = View;
///
///     fn choose(&mut self, view: &View, _legal: &[i32], _rng: &mut Rng) -> i32 {
///         (view.pile % 4).max(1)
///     }
/// }
///
/// plugin_api::export_strategy!(Fours, game = "nim", author = "Your Name");
/// # fn main() {}
/// ```
#[macro_export]
macro_rules! export_strategy {
    ($strategy:ty, game = $game:expr, author = $author:expr $(,)?) => {
        $crate::__export_extension!("custom", $crate::abi::custom::StrategyCalls, $strategy, $author);

        const _: () = {
            #[export_name = "arena_plugin_view"]
            static VIEW: [u8; $crate::abi::custom::DECLARATION_BYTES] = $crate::custom::declaration(
                $game,
                <<$strategy as $crate::custom::Strategy>::View as $crate::custom::Fields>::FIELDS,
            );
        };
    };
    ($($other:tt)*) => {
        ::core::compile_error!(
            "write it like this: export_strategy!(MyStrategy, game = \"its-name\", author = \"Your Name\");"
        );
    };
}
