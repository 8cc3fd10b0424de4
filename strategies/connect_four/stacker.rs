//! Builds on a column that has its own counter on top, in the hope that nobody notices.

use plugin_api::custom::{List, Strategy};
use plugin_api::{Rng, export_strategy, view};

view! {
    struct View {
        /// Row after row from the bottom: 1 for your counter, -1 for the other's, and 0 for none.
        cells: List<i32, 42>,
    }
}

#[derive(Default)]
struct Stacker;

impl Strategy for Stacker {
    type View = View;

    fn choose(&mut self, view: &View, legal: &[i32], rng: &mut Rng) -> i32 {
        let top = |column: i32| view.cells.iter().skip(column as usize).step_by(7).rfind(|&&cell| cell != 0);
        let own = legal.iter().find(|&&column| top(column) == Some(&1));
        own.copied().unwrap_or_else(|| legal[rng.below(legal.len())])
    }
}

export_strategy!(Stacker, game = "connect-four", author = "Arena");
