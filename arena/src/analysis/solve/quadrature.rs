//! The points and weights with which the solver integrates over a drawn marksmanship. It touches nothing.
//!
//! Most strategies change their minds where two marksmanships cross. So each of the six orders is
//! integrated by itself, with Gauss-Legendre nodes, which is close to exact for a smooth function.

use crate::games::truel::Marksmanship;

const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// `6 × nodes³` points, with weights that add up to 1.
pub(super) fn points(kind: Marksmanship, nodes: usize) -> Vec<([f64; 3], f64)> {
    let density = |skill: f64| {
        if kind == Marksmanship::Normal { libm::exp(-0.5 * ((skill - 0.5) / 0.15).powi(2)) } else { 1.0 }
    };
    let line = gauss_legendre(nodes);
    let mut points = Vec::new();
    for order in ORDERS {
        for index in 0..nodes.pow(3) {
            let [(u, a), (v, b), (w, c)] =
                [index / nodes / nodes, index / nodes % nodes, index % nodes].map(|node| line[node]);
            let ranked = [u, u * v, u * v * w];
            let weight = a * b * c * u * u * v * ranked.map(density).iter().product::<f64>();
            points.push((order.map(|rank| ranked[rank]), weight));
        }
    }
    let total: f64 = points.iter().map(|(_, weight)| weight).sum();
    points.into_iter().map(|(skill, weight)| (skill, weight / total)).collect()
}

/// The roots of a Legendre polynomial, moved to 0 to 1, with their weights.
fn gauss_legendre(nodes: usize) -> Vec<(f64, f64)> {
    let n = nodes as f64;
    let value_and_slope = |x: f64| {
        let (lower, value) = (2..=nodes)
            .map(|k| k as f64)
            .fold((1.0, x), |(a, b), k| (b, ((2.0 * k - 1.0) * x * b - (k - 1.0) * a) / k));
        (value, n * (x * value - lower) / (x * x - 1.0))
    };
    let node = |index: usize| {
        let guess = libm::cos(std::f64::consts::PI * (index as f64 + 0.75) / (n + 0.5));
        let x = (0..8).fold(guess, |x, _| x - value_and_slope(x).0 / value_and_slope(x).1);
        ((1.0 + x) / 2.0, 1.0 / ((1.0 - x * x) * value_and_slope(x).1.powi(2)))
    };
    (0..nodes).map(node).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_of_three_uniform_draws_is_three_quarters() {
        let best = points(Marksmanship::Uniform, 4)
            .into_iter()
            .map(|(skill, weight)| weight * skill.into_iter().fold(0.0, f64::max));
        assert!((best.sum::<f64>() - 0.75).abs() < 1e-12);
    }
}
