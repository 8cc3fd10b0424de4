//! An SVG map of who is the truel's favourite under optimal play, over two seats' marksmanships. It only computes.

use minijinja::context;
use strategies::experts::equilibrium::{Rule, State};

use crate::analysis::solve::Puzzle;
use crate::games::truel::Marksmanship;

/// The side of the square, in pixels.
const SIDE: usize = 480;
/// About how many states it may solve in all.
const MAX_STATES: usize = 8_000_000;

/// Seat 0 goes to the right, and seat 1 up. Seat 2 has the puzzle's marksmanship, or else 1.
pub fn svg(puzzle: &Puzzle) -> String {
    let given = match puzzle.marksmanship {
        Marksmanship::Given(chances) => Some(chances.map(|chance| chance.value())),
        _ => None,
    };
    let third = given.map_or(1.0, |skill| skill[2]);
    let solve = |first: f64, second: f64| {
        let mut solver = puzzle.solver([first, second, third]);
        let survival = solver.solve(State::opening(puzzle.bullets)).survival;
        ((0..3).rev().max_by(|&a, &b| survival[a].total_cmp(&survival[b])).unwrap_or(0), solver.nodes().len())
    };
    let cost = solve(0.3, 0.6).1 * if puzzle.rule == Rule::Simultaneous { 20 } else { 1 };
    let cells = [240, 160, 120, 80, 60, 40, 24]
        .into_iter()
        .find(|cells| cells * cells * cost <= MAX_STATES)
        .unwrap_or(16);
    let size = SIDE / cells;
    let middle = |cell: usize| (cell as f64 + 0.5) / cells as f64;
    let mut paths = [const { String::new() }; 3];
    for row in 0..cells {
        let favourites: Vec<usize> = (0..cells).map(|column| solve(middle(column), middle(row)).0).collect();
        let top = SIDE - (row + 1) * size;
        let mut left = 0;
        for run in favourites.chunk_by(|a, b| a == b) {
            let width = run.len() * size;
            paths[run[0]] += &format!("M{left} {top}h{width}v{size}h-{width}z");
            left += width;
        }
    }
    let point = given.map(|skill| [skill[0], 1.0 - skill[1]].map(|share| (share * SIDE as f64).round()));
    let third = (third * 1e3).round() / 1e3;
    let rules = super::solution::rules(puzzle);
    super::page::render("map.svg", context! { paths, point, side => SIDE, third, rules })
}
