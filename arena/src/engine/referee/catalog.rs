//! Turns a game's name and options into a value. It keeps the list of the games that a program has added.

use std::sync::{PoisonError, RwLock};

use super::custom::CustomGame;
use crate::engine::AnyGame;
use crate::engine::custom::Rules;
use crate::games::{self, BadOption, Game, Info, Options, Purpose, Visitor};

type Configure = fn(&Options, Purpose) -> Result<Box<dyn AnyGame>, BadOption>;

static ADDED: RwLock<Vec<(&str, Configure)>> = RwLock::new(Vec::new());

/// Gives this program one more game, which every command then knows. Workers are copies of the program, so call it
/// before [`serve_if_worker`](crate::worker::serve_if_worker).
///
/// # Panics
/// If the game's name is taken, or if it has fewer than two built-in strategies.
pub fn add_game<G: Game>() {
    games::add(G::INFO);
    ADDED.write().unwrap_or_else(PoisonError::into_inner).push((G::INFO.name, Lookup.visit::<G>()));
}

/// One of [`games::all`], or a teacher's own, under these options.
pub(crate) fn configure(
    game: &Info,
    options: &Options,
    purpose: Purpose,
) -> Result<Box<dyn AnyGame>, BadOption> {
    if let Some(rules) = Rules::of(game) {
        return CustomGame::configure(rules, options);
    }
    let added = ADDED.read().unwrap_or_else(PoisonError::into_inner);
    let added = added.iter().find(|(name, _)| *name == game.name).map(|&(_, configure)| configure);
    added.unwrap_or_else(|| games::visit(game, Lookup))(options, purpose)
}

struct Lookup;

impl Visitor for Lookup {
    type Output = Configure;

    fn visit<G: Game>(self) -> Configure {
        |options, purpose| Ok(Box::new(G::configure(options, purpose)?))
    }
}
