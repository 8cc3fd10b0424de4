//! Strategies for the duel.

use plugin_api::Rng;
use plugin_api::duel::{DuelStatus, Duellist};

/// Searches to the leaves, and skips the branches that can't matter.
#[derive(Default)]
pub struct AlphaBeta;

impl Duellist for AlphaBeta {
    fn choose(&mut self, game: &DuelStatus<'_>, _rng: &mut Rng) -> usize {
        search(game, game.level(), game.node(), Some((i64::MIN, i64::MAX))).1
    }
}

/// Searches to the leaves, and reads them all.
#[derive(Default)]
pub struct Minimax;

impl Duellist for Minimax {
    fn choose(&mut self, game: &DuelStatus<'_>, _rng: &mut Rng) -> usize {
        search(game, game.level(), game.node(), None).1
    }
}

/// A node's value and its best branch. It prunes if it is given alpha and beta.
fn search(game: &DuelStatus<'_>, level: usize, node: usize, mut bounds: Option<(i64, i64)>) -> (i64, usize) {
    if level == game.depth() {
        return (game.leaf(node), 0);
    }
    let attacks = level % 2 == 0;
    let mut best = (if attacks { i64::MIN } else { i64::MAX }, 0);
    for branch in 0..game.branches() {
        let (value, _) = search(game, level + 1, game.child(node, branch), bounds);
        if value != best.0 && (value > best.0) == attacks {
            best = (value, branch);
        }
        bounds = bounds
            .map(|(alpha, beta)| if attacks { (alpha.max(value), beta) } else { (alpha, beta.min(value)) });
        if bounds.is_some_and(|(alpha, beta)| alpha >= beta) {
            break;
        }
    }
    best
}

/// Takes the branch with the leaf that it likes best, as if the other side would help.
#[derive(Default)]
pub struct Greedy;

impl Duellist for Greedy {
    fn choose(&mut self, game: &DuelStatus<'_>, _rng: &mut Rng) -> usize {
        let per_branch = game.branches().pow((game.depth() - game.level() - 1) as u32);
        let (first, sign) =
            (game.child(game.node(), 0) * per_branch, if game.is_attackers_turn() { -1 } else { 1 });
        (0..game.branches() * per_branch).min_by_key(|leaf| sign * game.leaf(first + leaf)).unwrap_or(0)
            / per_branch
    }
}

/// Takes any branch.
#[derive(Default)]
pub struct Random;

impl Duellist for Random {
    fn choose(&mut self, game: &DuelStatus<'_>, rng: &mut Rng) -> usize {
        rng.below(game.branches())
    }
}
