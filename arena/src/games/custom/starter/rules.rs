//! The rules of a game of your own. For now it is Nim: take up to three stones, and take the last to win.
//!
//!     make                                   builds rules.so
//!     arena check rules.so                   plays it at random, and looks for mistakes
//!     arena play --game rules.so human       take a seat yourself
//!     arena init CLASS --game rules.so       sets up a class folder for it

use plugin_api::custom::{Game, List, Moves, Options, Value};
use plugin_api::{export_game, view, Rng};

view! {
    /// All that a strategy is shown: `i32`, `f64`, `bool`, and lists of them with their greatest length.
    struct View {
        pile: i32,
        taken: List<i32, 100>,
    }
}

struct MyGame {
    pile: i32,
    taken: Vec<i32>,
}

impl Game for MyGame {
    type View = View;
    const SEATS: usize = 2;
    const SCORE_RANGE: (f64, f64) = (0.0, 1.0);
    /// What `--set pile=15` can change.
    const OPTIONS: &'static [(&'static str, Value<'static>)] = &[("pile", Value::Int(21))];
    /// Without secrets, a person who plays sees all moves and pictures.
    const HAS_SECRETS: bool = false;
    /// Students' projects get this.
    const ABOUT: &'static str = "A move is the number of stones that you take. Whoever takes the last one wins.
        pile is the stones that are left, and taken is the moves so far.";

    fn new(rng: &mut Rng, options: &Options) -> Self {
        let pile = options.int("pile");
        assert!((1..=90).contains(&pile), "the pile must have 1 to 90 stones");
        // All chance must come from the rng.
        Self { pile: pile + rng.below(4) as i32, taken: Vec::new() }
    }

    /// Several seats move at once. None means that the game is over.
    fn to_move(&self) -> Vec<usize> {
        if self.pile > 0 { vec![self.taken.len() % 2] } else { vec![] }
    }

    fn view(&self, _seat: usize) -> View {
        View { pile: self.pile, taken: List::of(&self.taken) }
    }

    fn legal_moves(&self, _seat: usize) -> Vec<i32> {
        (1..=self.pile.min(3)).collect()
    }

    /// `moves[seat]` is a legal move, for each seat that was to move.
    fn play(&mut self, moves: &Moves, _rng: &mut Rng) {
        let (_seat, take) = moves.only();
        self.pile -= take;
        self.taken.push(take);
    }

    fn scores(&self) -> Vec<f64> {
        if self.taken.len() % 2 == 1 { vec![1.0, 0.0] } else { vec![0.0, 1.0] }
    }

    /// Optional, as are `sentence` and `picture`.
    fn move_names(&self) -> Vec<(i32, String)> {
        vec![(1, "one stone".into()), (2, "two stones".into()), (3, "three stones".into())]
    }

    /// Every player may read it. `@0` stands for the name of whoever is in seat 0.
    fn sentence(&self) -> String {
        match self.pile {
            0 => format!("@{} took the last.", 1 - self.taken.len() % 2),
            pile => format!("The pile has {pile}."),
        }
    }
}

export_game!(MyGame);
