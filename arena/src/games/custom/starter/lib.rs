//! Your strategy for __TITLE__.
//!
//!     arena test      where would it stand in the class?
//!     arena play .    watch it play one game
//!     cargo test      run the tests at the end of this file
//!     arena submit    hand it in

use plugin_api::custom::*;
use plugin_api::{export_strategy, view, Rng};

view! {
    /// What the rules show you. Leave these fields as they are. Read a `List` as you would a slice.
    struct View {
        __FIELDS__: i32,
    }
}

/// What you remember during one game. Each game starts with a new one.
#[derive(Default)]
struct Mine {
    me: usize,
}

impl Strategy for Mine {
    type View = View;

    /// Called once in each game. `number` is your seat, from 0.
    fn enter_game(&mut self, number: usize) {
        self.me = number;
    }

    /// Called whenever you are to move. Answer one of the legal moves.
    ///
    /// __ABOUT__
    fn choose(&mut self, _view: &View, legal: &[i32], rng: &mut Rng) -> i32 {
        // This plays at random. What in the view could help you do better?
        legal[rng.below(legal.len())]
    }
}

export_strategy!(Mine, game = "__GAME__", author = __AUTHOR__);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chooses_a_legal_move() {
        // This is no real position. Put in a view and its legal moves; `arena play .` shows some.
        let chosen = Mine::default().choose(&View::default(), &[0, 1], &mut Rng::new(1));
        assert!([0, 1].contains(&chosen));
    }
}
