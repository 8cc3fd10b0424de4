"""Your strategy for the duel. The attacker and the defender choose branches of a tree in turn, and
the leaf that they reach is the damage. A correct search always wins, and pruning reads fewer leaves.

    arena test      where would it stand in the class?
    arena play .    watch it play one game
    arena check     shows a small tree on which it chooses wrongly
    pytest          run the tests in test_strategy.py
    arena submit    hand it in
"""

from arena import Duellist, DuelStatus, Rng

AUTHOR = "Your Name"


class Strategy(Duellist):
    def choose(self, game: DuelStatus, rng: Rng) -> int:
        """Called on each of your turns. Return a branch, from 0. You can ask:

            game.level(), game.node()     where the game is; the root is node 0 of level 0
            game.depth()                  the level of the leaves
            game.branches()
            game.child(node, branch)      the node that a branch leads to, one level down
            game.leaf(node)               the damage at a node of the last level; each call is counted
            game.is_attackers_turn()      the attacker moves at even levels, and wants much damage
        """
        # This judges each branch by its first leaf alone. You can do better!
        best = 0
        best_damage = first_leaf(game, 0)
        for branch in range(1, game.branches()):
            damage = first_leaf(game, branch)
            is_better = damage >= best_damage if game.is_attackers_turn() else damage < best_damage
            if is_better:
                best = branch
                best_damage = damage
        return best


def first_leaf(game: DuelStatus, branch: int) -> int:
    """The damage if both sides always take branch 0 after this one."""
    node = game.child(game.node(), branch)
    for _ in range(game.level() + 1, game.depth()):
        node = game.child(node, 0)
    return game.leaf(node)
