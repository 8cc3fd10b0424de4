//! Holds each reported equilibrium to its definition, with a calculation that shares nothing with the solver.

use std::collections::HashMap;

use plugin_api::Rng;
use proptest::prelude::*;
use strategies::experts::equilibrium::{Mix, Rule};

use super::{Move, Puzzle};
use crate::games::truel::{Chance, Truel};
use crate::games::{Game, Purpose};

/// The living, whose turn it is in fixed order, and the bullets.
type Position = ([bool; 3], usize, [u32; 3]);

/// One seat's survival while the others keep to the reported play.
struct Deviation<'a> {
    puzzle: Puzzle,
    skill: [f64; 3],
    play: &'a [Move],
    seat: usize,
    /// Whether the seat does its best, or keeps to the play too.
    deviates: bool,
    known: HashMap<Position, f64>,
}

impl Deviation<'_> {
    fn mix(&self, (alive, _, bullets): Position, seat: usize) -> Mix {
        let bullets = self.puzzle.bullets.map(|_| bullets);
        match alive {
            [true, true, true] => {
                self.play.iter().find(|choice| choice.seat == seat && choice.bullets == bullets).unwrap().aim
            }
            _ => std::array::from_fn(|other| f64::from(u8::from(alive[other] && other != seat))),
        }
    }

    /// The value before a shot, given the values `after` it.
    fn step(&mut self, position: Position, after: &mut dyn FnMut(&mut Self, Position) -> f64) -> f64 {
        let (alive, turn, bullets) = position;
        let armed: Vec<usize> =
            (turn..turn + 3).map(|seat| seat % 3).filter(|&seat| alive[seat] && bullets[seat] > 0).collect();
        if armed.is_empty() || alive.iter().filter(|&&is| is).count() < 2 {
            return f64::from(u8::from(alive[self.seat]));
        }
        let volleys = match self.puzzle.rule {
            Rule::Fixed => vec![vec![armed[0]]],
            Rule::Random => armed.iter().map(|&seat| vec![seat]).collect(),
            Rule::Simultaneous => vec![armed],
        };
        let mut total = 0.0;
        for shooters in &volleys {
            let mut own = vec![None];
            if self.deviates && shooters.contains(&self.seat) {
                // With unlimited bullets, two survivors are taken to fight.
                let has_air = self.puzzle.has_air && (self.puzzle.bullets.is_some() || alive == [true; 3]);
                own = (0..3)
                    .filter(|&target| alive[target] && (has_air || target != self.seat))
                    .map(Some)
                    .collect();
            }
            let worth = own.into_iter().map(|chosen| {
                let turn = if self.puzzle.rule == Rule::Fixed { (shooters[0] + 1) % 3 } else { 0 };
                let mut outcomes = vec![(1.0, (alive, turn, bullets))];
                for &seat in shooters {
                    let mix = chosen.filter(|_| seat == self.seat).map_or_else(
                        || self.mix(position, seat),
                        |chosen| [0, 1, 2].map(|target| f64::from(u8::from(target == chosen))),
                    );
                    for (chance, mut next) in std::mem::take(&mut outcomes) {
                        next.2[seat] -= u32::from(self.puzzle.bullets.is_some());
                        for (target, aim) in mix.into_iter().enumerate() {
                            let hit = if target == seat { 0.0 } else { self.skill[seat] };
                            let mut fallen = next;
                            fallen.0[target] = false;
                            let both = [(chance * aim * hit, fallen), (chance * aim * (1.0 - hit), next)];
                            outcomes.extend(both.into_iter().filter(|&(chance, _)| chance > 0.0));
                        }
                    }
                }
                outcomes.into_iter().map(|(chance, next)| chance * after(self, next)).sum::<f64>()
            });
            total += worth.fold(0.0, f64::max) / volleys.len() as f64;
        }
        total
    }

    fn finite(&mut self, position: Position) -> f64 {
        if !self.known.contains_key(&position) {
            let value = self.step(position, &mut Self::finite);
            self.known.insert(position, value);
        }
        self.known[&position]
    }

    /// Value iteration down from certain survival, which is what an endless peace gives.
    fn endless(&mut self, turn: usize) -> f64 {
        let positions: Vec<Position> =
            (0..24).map(|bits| ([1, 2, 4].map(|bit| bits & bit != 0), bits / 8, [1; 3])).collect();
        self.known = positions.iter().map(|&position| (position, 1.0)).collect();
        for _ in 0..5000 {
            let mut change = 0.0;
            for &position in &positions {
                let value = self.step(position, &mut |this, next| this.known[&next]);
                change += (self.known.insert(position, value).unwrap() - value).abs();
            }
            if change < 1e-12 {
                break;
            }
        }
        self.known[&([true; 3], turn, [1; 3])]
    }
}

fn check(rule: &str, bullets: &str, skill: [&str; 3], has_air: bool) {
    let options = [("rule", rule), ("bullets", bullets), ("marksmanship", &skill.join(","))]
        .map(|(name, value)| (name.to_owned(), value.to_owned()));
    let puzzle =
        Puzzle::new(&Truel::configure(&options.clone().into(), Purpose::Play).unwrap(), has_air).unwrap();
    let solution = puzzle.equilibrium();
    let skill = skill.map(|text| text.parse::<Chance>().unwrap().value());
    for seat in 0..3 {
        // Each state with three alive starts a subgame.
        let values = |deviates: bool| -> Vec<f64> {
            let mut deviation =
                Deviation { puzzle, skill, play: &solution.play, seat, deviates, known: HashMap::new() };
            let value = |choice: &Move| {
                let turn = if puzzle.rule == Rule::Fixed { choice.seat } else { 0 };
                match choice.bullets {
                    Some(bullets) => deviation.finite(([true; 3], turn, bullets)),
                    None => deviation.endless(turn),
                }
            };
            solution.play.iter().map(value).collect()
        };
        let [kept, best] = [false, true].map(values);
        assert!(
            (kept[0] - solution.seats[seat].score).abs() < 1e-8,
            "{options:?}: seat {seat} gets {kept:?}: {solution:?}"
        );
        assert!(
            kept.iter().zip(&best).all(|(kept, best)| *best < kept + 1e-8),
            "{options:?} {has_air}: seat {seat} gains: {kept:?} {best:?}"
        );
    }
}

const RULES: [&str; 3] = ["fixed", "random", "simultaneous"];

#[test]
fn no_deviation_gains_on_the_edges() {
    for (index, rule) in (0..27 * 2).flat_map(|index| RULES.map(|rule| (index, rule))) {
        for bullets in ["1", "2", "unlimited"] {
            check(rule, bullets, [1, 3, 9].map(|place| ["0", "1/2", "1"][index / place % 3]), index < 27);
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded_cases())]

    #[test]
    fn no_deviation_gains_anywhere(seed: u64) {
        let mut rng = Rng::new(seed);
        let skill = [(); 3].map(|()| format!("{}/100", 3 + rng.below(98)));
        for rule in RULES {
            let bullets = ["1", "2", "3", "unlimited"][rng.below(4)];
            check(rule, bullets, skill.each_ref().map(String::as_str), rng.chance(0.8));
        }
    }
}
