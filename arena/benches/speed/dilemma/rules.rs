//! The prisoner's dilemma of `strategies/dilemma`, in Rust. The benchmark has the arena build it, as a teacher would.

use plugin_api::custom::{Game, Moves, Options};
use plugin_api::{export_game, view, Rng};

const PAYOFF: [[i32; 2]; 2] = [[3, 0], [5, 1]];

view! {
    struct View {
        turn: i32,
        my_last: i32,
        their_last: i32,
        my_score: i32,
        their_score: i32,
    }
}

#[derive(Default)]
struct PrisonersDilemma {
    turn: i32,
    last: [i32; 2],
    points: [i32; 2],
}

impl Game for PrisonersDilemma {
    type View = View;
    const SEATS: usize = 2;
    const SCORE_RANGE: (f64, f64) = (0.0, 1000.0);

    fn new(_rng: &mut Rng, _options: &Options) -> Self {
        Self::default()
    }

    fn to_move(&self) -> Vec<usize> {
        if self.turn < 200 { vec![0, 1] } else { vec![] }
    }

    fn view(&self, seat: usize) -> View {
        let Self { turn, last, points } = *self;
        View { turn, my_last: last[seat], their_last: last[1 - seat], my_score: points[seat], their_score: points[1 - seat] }
    }

    fn legal_moves(&self, _seat: usize) -> Vec<i32> {
        vec![0, 1]
    }

    fn play(&mut self, moves: &Moves, _rng: &mut Rng) {
        self.last = [moves[0], moves[1]];
        for seat in 0..2 {
            self.points[seat] += PAYOFF[moves[seat] as usize][moves[1 - seat] as usize];
        }
        self.turn += 1;
    }

    fn scores(&self) -> Vec<f64> {
        self.points.map(f64::from).to_vec()
    }
}

export_game!(PrisonersDilemma);
