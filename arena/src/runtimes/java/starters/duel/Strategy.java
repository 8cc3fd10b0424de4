// Your strategy for the duel. The attacker and the defender choose branches of a tree in turn, and
// the leaf that they reach is the damage. A correct search always wins, and pruning reads fewer leaves.
//
//     arena test      where would it stand in the class?
//     arena play .    watch it play one game
//     arena check     shows a small tree on which it chooses wrongly
//     make test       run the tests in StrategyTest.java
//     arena submit    hand it in

import arena.duel.DuelStatus;
import arena.duel.Duellist;

public class Strategy implements Duellist {
    static final String AUTHOR = "Your Name";

    // Called on each of your turns. Return a branch, from 0. You can ask:
    //
    //     game.level(), game.node()     where the game is; the root is node 0 of level 0
    //     game.depth()                  the level of the leaves
    //     game.branches()
    //     game.child(node, branch)      the node that a branch leads to, one level down
    //     game.leaf(node)               the damage at a node of the last level; each call is counted
    //     game.isAttackersTurn()        the attacker moves at even levels, and wants much damage
    @Override
    public int choose(DuelStatus game) {
        // This judges each branch by its first leaf alone. You can do better!
        int best = 0;
        int bestDamage = firstLeaf(game, 0);
        for (int branch = 1; branch < game.branches(); branch++) {
            int damage = firstLeaf(game, branch);
            boolean isBetter = game.isAttackersTurn() ? damage >= bestDamage : damage < bestDamage;
            if (isBetter) {
                best = branch;
                bestDamage = damage;
            }
        }
        return best;
    }

    /** The damage if both sides always take branch 0 after this one. */
    private static int firstLeaf(DuelStatus game, int branch) {
        int node = game.child(game.node(), branch);
        for (int level = game.level() + 1; level < game.depth(); level++) {
            node = game.child(node, 0);
        }
        return game.leaf(node);
    }
}
