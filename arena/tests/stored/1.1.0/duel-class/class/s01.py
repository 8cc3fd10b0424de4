"""Searches with pruning, and reads exactly the leaves that the built-in reads."""

from math import inf

from arena import Duellist, DuelStatus, Rng

AUTHOR = "A Student"


class AlphaBeta(Duellist):
    def choose(self, game: DuelStatus, rng: Rng) -> int:
        return search(game, game.level(), game.node(), -inf, inf)[1]


def search(game: DuelStatus, level: int, node: int, alpha: float, beta: float) -> tuple[float, int]:
    """A node's value, and the first of its best branches."""
    if level == game.depth():
        return game.leaf(node), 0
    attacks = level % 2 == 0
    best = (-inf if attacks else inf, 0)
    for branch in range(game.branches()):
        value, _ = search(game, level + 1, game.child(node, branch), alpha, beta)
        if (value > best[0]) if attacks else (value < best[0]):
            best = (value, branch)
        if attacks:
            alpha = max(alpha, value)
        else:
            beta = min(beta, value)
        if alpha >= beta:
            break
    return best
