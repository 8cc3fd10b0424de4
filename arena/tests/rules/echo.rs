//! The same game as `echo.py`, which has a mistake for each value of its option but 0.

use plugin_api::custom::{Game, List, Moves, Options, Value};
use plugin_api::{export_game, view, Rng};

view! {
    struct View {
        flag: bool,
        odds: List<f64, 3>,
        seen: List<bool, 5>,
        double: f64,
        r#move: i32,
        cards: List<i32, 4>,
    }
}

struct Echo {
    mistake: i32,
    shown: View,
    moves: Option<Moves>,
}

impl Game for Echo {
    type View = View;
    const SEATS: usize = 2;
    const SCORE_RANGE: (f64, f64) = (0.0, 1.0);
    const OPTIONS: &'static [(&'static str, Value<'static>)] = &[("mistake", Value::Int(0))];

    fn new(rng: &mut Rng, options: &Options) -> Self {
        let flag = rng.chance(0.5);
        let odds = List::of(&Vec::from_iter((0..rng.below(4)).map(|_| rng.below(8) as f64 / 4.0)));
        let seen = List::of(&Vec::from_iter((0..rng.below(6)).map(|_| rng.chance(0.5))));
        let (double, r#move) = (rng.below(8) as f64 / 2.0, rng.below(9) as i32 - 4);
        let cards = List::of(&Vec::from_iter((0..rng.below(5)).map(|_| rng.below(9) as i32 - 4)));
        Self { mistake: options.int("mistake"), shown: View { flag, odds, seen, double, r#move, cards }, moves: None }
    }

    fn to_move(&self) -> Vec<usize> {
        match self.moves {
            None => vec![0, 1],
            Some(_) if self.mistake == 1 => vec![2],
            Some(_) => vec![],
        }
    }

    fn view(&self, _seat: usize) -> View {
        match self.mistake {
            2 => View { cards: List::of(&[0; 5]), ..self.shown },
            3 => View { r#move: std::time::UNIX_EPOCH.elapsed().unwrap().subsec_nanos() as i32, ..self.shown },
            _ => self.shown,
        }
    }

    fn legal_moves(&self, _seat: usize) -> Vec<i32> {
        (-99..100).collect()
    }

    fn play(&mut self, moves: &Moves, _rng: &mut Rng) {
        if self.mistake == 4 {
            std::process::abort();
        }
        self.moves = Some(*moves);
    }

    fn scores(&self) -> Vec<f64> {
        let View { flag, odds, seen, double, r#move, cards } = self.shown;
        let truths = seen.iter().chain([&flag]).filter(|&&truth| truth).count() as i32;
        let total = truths + (4.0 * odds.iter().sum::<f64>() + 2.0 * double) as i32 + r#move + cards.iter().sum::<i32>();
        self.moves.iter().flat_map(Moves::iter).map(|(_, chosen)| f64::from(chosen == total)).collect()
    }
}

export_game!(Echo);
