//! Your strategy for the duel. The attacker and the defender choose branches of a tree in turn, and
//! the leaf that they reach is the damage. A correct search always wins, and pruning reads fewer leaves.
//!
//!     arena test      where would it stand in the class?
//!     arena check     shows a small tree on which it chooses wrongly
//!     cargo test      run the tests at the end of this file
//!     arena submit    hand it in

use plugin_api::duel::{DuelStatus, Duellist};
use plugin_api::{export_duellist, Rng};

#[derive(Default)]
struct Strategy;

impl Duellist for Strategy {
    /// Called on each of your turns. Answer a branch, from 0. You can ask:
    ///
    ///     game.level(), game.node()     where the game is; the root is node 0 of level 0
    ///     game.depth()                  the level of the leaves
    ///     game.branches()
    ///     game.child(node, branch)      the node that a branch leads to, one level down
    ///     game.leaf(node)               the damage at a node of the last level; each call is counted
    ///     game.is_attackers_turn()      the attacker moves at even levels, and wants much damage
    fn choose(&mut self, game: &DuelStatus, _rng: &mut Rng) -> usize {
        // This judges each branch by its first leaf alone. You can do better!
        let first_leaf = |&branch: &usize| {
            let mut node = game.child(game.node(), branch);
            for _ in game.level() + 1..game.depth() {
                node = game.child(node, 0);
            }
            game.leaf(node)
        };
        if game.is_attackers_turn() {
            (0..game.branches()).max_by_key(first_leaf).unwrap_or(0)
        } else {
            (0..game.branches()).min_by_key(first_leaf).unwrap_or(0)
        }
    }
}

export_duellist!(Strategy, author = __AUTHOR__);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_defender_takes_the_least_damage() {
        let game = DuelStatus::new(3, &[19, 22, 9, 2, 26, 16, 16, 27, 16]).after(0);
        assert_eq!(Strategy.choose(&game, &mut Rng::new(1)), 2);
    }
}
