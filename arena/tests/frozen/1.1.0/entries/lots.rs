//! A teacher's rules that use all that rules can. lots.py is the same game.

use plugin_api::custom::{Game, List, Moves, Options, Value};
use plugin_api::{export_game, view, Rng};

const KEEP: i32 = -1;
const SELL: i32 = -2;

view! {
    struct View {
        money: i32,
        /// Of the lot on offer.
        worth: f64,
        has_bought: bool,
        prices: List<i32, 8>,
        worths: List<f64, 8>,
        kept: List<bool, 8>,
    }
}

struct Lots {
    tax: f64,
    ties: bool,
    unit: &'static str,
    worths: Vec<f64>,
    money: Vec<i32>,
    gains: Vec<f64>,
    prices: Vec<i32>,
    kept: Vec<bool>,
    buyer: Option<usize>,
}

impl Game for Lots {
    type View = View;
    const SEATS: usize = 2;
    const SCORE_RANGE: (f64, f64) = (-10.0, 50.0);
    const OPTIONS: &'static [(&'static str, Value<'static>)] = &[
        ("players", Value::Int(2)),
        ("tax", Value::Float(0.25)),
        ("ties", Value::Bool(true)),
        ("money", Value::Text("coins")),
    ];
    const MOST_MOVES: usize = 32;
    const HAS_SECRETS: bool = false;
    const TITLE: &'static str = "Sealed lots";
    const ABOUT: &'static str = "All bid at once. The buyer then keeps the lot, or sells it for 2.";

    fn new(rng: &mut Rng, options: &Options) -> Self {
        let players = options.int("players") as usize;
        let mut worths: Vec<f64> = (0..=players).map(|_| rng.below(32) as f64 / 4.0).collect();
        rng.shuffle(&mut worths);
        Self {
            tax: options.float("tax"),
            ties: options.bool("ties"),
            unit: options.text("money"),
            worths,
            money: vec![6; players],
            gains: vec![0.0; players],
            prices: Vec::new(),
            kept: Vec::new(),
            buyer: None,
        }
    }

    fn seats(&self) -> usize {
        self.money.len()
    }

    fn score_range(&self) -> (f64, f64) {
        (-10.0, 40.0 + 10.0 * self.seats() as f64)
    }

    fn move_names(&self) -> Vec<(i32, String)> {
        vec![(KEEP, "keep".into()), (SELL, "sell".into())]
    }

    fn to_move(&self) -> Vec<usize> {
        match self.buyer {
            Some(buyer) => vec![buyer],
            None if self.kept.len() < self.worths.len() => (0..self.seats()).collect(),
            None => Vec::new(),
        }
    }

    fn view(&self, seat: usize) -> View {
        let lot = self.kept.len();
        View {
            money: self.money[seat],
            worth: self.worths[lot],
            has_bought: self.buyer == Some(seat),
            prices: List::of(&self.prices),
            worths: List::of(&self.worths[..lot]),
            kept: List::of(&self.kept),
        }
    }

    fn legal_moves(&self, seat: usize) -> Vec<i32> {
        if self.buyer == Some(seat) { vec![KEEP, SELL] } else { (0..=self.money[seat]).collect() }
    }

    fn play(&mut self, moves: &Moves, rng: &mut Rng) {
        if self.buyer.take().is_none() {
            let price = moves.iter().map(|(_, bid)| bid).max().unwrap();
            let highest: Vec<usize> = (0..self.seats()).filter(|&seat| moves[seat] == price).collect();
            let buyer = if self.ties { *rng.choose(&highest).unwrap() } else { highest[0] };
            self.money[buyer] -= price;
            self.prices.push(price);
            self.buyer = Some(buyer);
            return;
        }
        let (buyer, chosen) = moves.only();
        if chosen == KEEP {
            self.gains[buyer] += self.worths[self.kept.len()] - if rng.chance(0.5) { self.tax } else { 0.0 };
        } else {
            self.money[buyer] += 2;
        }
        self.kept.push(chosen == KEEP);
    }

    fn scores(&self) -> Vec<f64> {
        self.money.iter().zip(&self.gains).map(|(&money, gain)| f64::from(money) + gain).collect()
    }

    fn sentence(&self) -> String {
        let paid = self.buyer.zip(self.prices.last());
        paid.map_or(String::new(), |(buyer, price)| format!("@{} pays {} {}.", buyer, price, self.unit))
    }

    fn picture(&self) -> String {
        let line = |(seat, &money): (usize, &i32)| format!("@{} {}|", seat, "$".repeat(money as usize));
        self.money.iter().enumerate().map(line).collect::<Vec<_>>().join("\n")
    }
}

export_game!(Lots);
