//! Defects with one chance after the other has cooperated, and with another after the other has defected. The benchmark fills those in.

use plugin_api::custom::Strategy;
use plugin_api::{export_strategy, view, Rng};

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
struct Reactive;

impl Strategy for Reactive {
    type View = View;

    fn choose(&mut self, view: &View, _legal: &[i32], rng: &mut Rng) -> i32 {
        rng.chance(CHANCES[view.their_last as usize]).into()
    }
}

export_strategy!(Reactive, game = "prisoners-dilemma", author = "A");
