//! A mixed equilibrium of one simultaneous round. It tries each set of choices that the seats might mix,
//! smallest first, and looks for odds that leave each seat indifferent by Newton's method.

use std::array::from_fn;

use plugin_api::Rng;

use super::equilibrium::{Mix, Profile, Survival};

const TOLERANCE: f64 = 1e-10;
const STARTS: u64 = 12;
const STEPS: usize = 25;

/// What one profile leads to.
pub(super) struct Round {
    pub profile: Profile,
    /// The chance that the round isn't played again.
    pub ends: f64,
    /// That chance, times the survival then.
    pub survival: Survival<f64>,
}

/// One with a fight, if any is found.
pub(super) fn equilibrium(rounds: &[Round], choices: &[Vec<usize>; 3]) -> Option<(Survival<f64>, [Mix; 3])> {
    let allowed = choices.each_ref().map(|targets| targets.iter().fold(0, |set, target| set | 1 << target));
    let supports = (0..512u32).map(|bits| [bits & 7, (bits >> 3) & 7, bits >> 6]);
    let is_allowed = |sets: &[u32; 3]| {
        sets.iter().zip(allowed).all(|(&set, allowed): (_, u32)| set != 0 && set & !allowed == 0)
    };
    // A seat that mixes alone has nobody to keep indifferent.
    let mut supports: Vec<_> = supports
        .filter(is_allowed)
        .filter(|sets| sets.iter().filter(|set| set.count_ones() > 1).count() > 1)
        .collect();
    supports.sort_by_key(|sets| sets.iter().map(|set| set.count_ones()).sum::<u32>());
    let play = (0..STARTS).find_map(|start| {
        supports
            .iter()
            .find_map(|&sets| balance(rounds, sets, start).filter(|play| holds(rounds, choices, play)))
    })?;
    let worth = worth(rounds, &play);
    Some((from_fn(|seat| choices[seat].iter().map(|&target| worth[seat][target]).fold(0.0, f64::max)), play))
}

/// By seat and target: its survival if it keeps to that target, while the others play `play`.
fn worth(rounds: &[Round], play: &[Mix; 3]) -> [[f64; 3]; 3] {
    let mut sums = [[(0.0, 0.0); 3]; 3];
    for Round { profile, ends, survival } in rounds {
        for seat in 0..3 {
            let chance: f64 =
                [(seat + 1) % 3, (seat + 2) % 3].iter().map(|&other| play[other][profile[other]]).product();
            let sum = &mut sums[seat][profile[seat]];
            *sum = (sum.0 + chance * survival[seat], sum.1 + chance * ends);
        }
    }
    sums.map(|targets| targets.map(|(survival, ends)| if ends == 0.0 { 1.0 } else { survival / ends }))
}

fn holds(rounds: &[Round], choices: &[Vec<usize>; 3], play: &[Mix; 3]) -> bool {
    let worth = worth(rounds, play);
    let is_best = |seat: usize, target: usize| {
        choices[seat].iter().all(|&other| worth[seat][other] <= worth[seat][target] + TOLERANCE)
    };
    let is_fight = (0..3).any(|seat| play[seat][seat] < 0.999);
    is_fight
        && (0..3).all(|seat| {
            (0..3).all(|target| {
                play[seat][target] == 0.0 || (play[seat][target] > 0.0 && is_best(seat, target))
            })
        })
}

/// Odds within `sets` under which each seat's choices are worth the same. They may be negative.
fn balance(rounds: &[Round], sets: [u32; 3], start: u64) -> Option<[Mix; 3]> {
    let (mut rng, has) = (Rng::new(start), |seat: usize, target: usize| (sets[seat] >> target) & 1 == 1);
    let mut play: [Mix; 3] = from_fn(|seat| {
        let weights: Mix = from_fn(|target| {
            if !has(seat, target) {
                0.0
            } else if start == 0 {
                1.0
            } else {
                rng.unit().powi(3) + 0.001
            }
        });
        weights.map(|weight| weight / weights.iter().sum::<f64>())
    });
    // Each unknown moves weight from a seat's first choice to another.
    let others = |seat: usize| {
        (0..3)
            .filter(move |&target| has(seat, target))
            .skip(1)
            .map(move |target| (seat, sets[seat].trailing_zeros() as usize, target))
    };
    let unknowns: Vec<_> = (0..3).flat_map(others).collect();
    let shift = |play: &mut [Mix; 3], (seat, first, target): (usize, usize, usize), by: f64| {
        (play[seat][first], play[seat][target]) = (play[seat][first] - by, play[seat][target] + by);
    };
    let gaps = |play: &[Mix; 3]| -> Vec<f64> {
        let worth = worth(rounds, play);
        unknowns.iter().map(|&(seat, first, target)| worth[seat][target] - worth[seat][first]).collect()
    };
    for _ in 0..STEPS {
        let here = gaps(&play);
        if here.iter().all(|gap| gap.abs() < TOLERANCE / 100.0) {
            return Some(play);
        }
        let mut equations = vec![Vec::new(); unknowns.len()];
        for &unknown in &unknowns {
            let mut nudged = play;
            shift(&mut nudged, unknown, 1e-7);
            equations
                .iter_mut()
                .zip(gaps(&nudged))
                .zip(&here)
                .for_each(|((row, there), here)| row.push((there - here) / 1e-7));
        }
        equations.iter_mut().zip(here).for_each(|(row, gap)| row.push(-gap));
        unknowns.iter().zip(eliminate(equations)?).for_each(|(&unknown, by)| shift(&mut play, unknown, by));
        if !play.iter().flatten().all(|chance| chance.abs() < 4.0) {
            return None;
        }
    }
    None
}

/// Gauss-Jordan elimination. Each row ends with its right-hand side.
fn eliminate(mut rows: Vec<Vec<f64>>) -> Option<Vec<f64>> {
    for column in 0..rows.len() {
        let largest =
            (column..rows.len()).max_by(|&a, &b| rows[a][column].abs().total_cmp(&rows[b][column].abs()));
        let pivot = largest.filter(|&row| rows[row][column].abs() > 1e-9)?;
        rows.swap(column, pivot);
        let unit: Vec<f64> = rows[column].iter().map(|cell| cell / rows[column][column]).collect();
        for row in &mut rows {
            let factor = row[column];
            row.iter_mut().zip(&unit).for_each(|(cell, unit)| *cell -= factor * unit);
        }
        rows[column] = unit;
    }
    rows.iter().map(|row| row.last().copied()).collect()
}
