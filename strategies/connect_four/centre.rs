//! Plays near the middle, where a counter is part of the most lines, and looks at nothing else.

use plugin_api::custom::{List, Strategy};
use plugin_api::{Rng, export_strategy, view};

view! {
    struct View {
        /// Row after row from the bottom: 1 for your counter, -1 for the other's, and 0 for none.
        cells: List<i32, 42>,
    }
}

#[derive(Default)]
struct Centre;

impl Strategy for Centre {
    type View = View;

    fn choose(&mut self, _view: &View, legal: &[i32], rng: &mut Rng) -> i32 {
        let [first, second] = [(); 2].map(|()| legal[rng.below(legal.len())]);
        if (first - 3).abs() <= (second - 3).abs() { first } else { second }
    }
}

export_strategy!(Centre, game = "connect-four", author = "Arena");
