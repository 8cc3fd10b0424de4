//! Each field of its view goes into its move. Those in Python, Java and C play the same.

use plugin_api::custom::{List, Strategy};
use plugin_api::{export_strategy, view, Rng};

view! {
    struct View {
        money: i32,
        worth: f64,
        has_bought: bool,
        prices: List<i32, 8>,
        worths: List<f64, 8>,
        kept: List<bool, 8>,
    }
}

#[derive(Default)]
struct LotsProbe {
    state: i32,
}

impl Strategy for LotsProbe {
    type View = View;

    fn enter_game(&mut self, number: usize) {
        self.state = number as i32;
    }

    fn choose(&mut self, view: &View, legal: &[i32], rng: &mut Rng) -> i32 {
        let mut facts = vec![view.money, (view.worth * 4.0) as i32, view.has_bought as i32];
        facts.extend(view.prices.iter());
        facts.extend(view.worths.iter().map(|worth| (worth * 4.0) as i32));
        facts.extend(view.kept.iter().map(|&kept| kept as i32));
        facts.push((rng.unit() * 1000.0) as i32);
        self.state = facts.iter().fold(self.state, |state, fact| (state * 31 + fact) % 1000003);
        legal[self.state as usize % legal.len()]
    }
}

export_strategy!(LotsProbe, game = "lots", author = "A Student");
