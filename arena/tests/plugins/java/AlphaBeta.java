import arena.duel.DuelStatus;
import arena.duel.Duellist;

/** Searches with pruning, and reads exactly the leaves that the built-in reads. */
public class AlphaBeta implements Duellist {
    private int bestBranch;

    @Override
    public int choose(DuelStatus game) {
        search(game, game.level(), game.node(), Integer.MIN_VALUE, Integer.MAX_VALUE);
        return bestBranch;
    }

    /** A node's value. At the game's own node it also notes the first of the best branches. */
    private int search(DuelStatus game, int level, int node, int alpha, int beta) {
        if (level == game.depth()) {
            return game.leaf(node);
        }
        boolean attacks = level % 2 == 0;
        int best = attacks ? Integer.MIN_VALUE : Integer.MAX_VALUE;
        for (int branch = 0; branch < game.branches() && alpha < beta; branch++) {
            int value = search(game, level + 1, game.child(node, branch), alpha, beta);
            if (attacks ? value > best : value < best) {
                best = value;
                if (level == game.level()) {
                    bestBranch = branch;
                }
            }
            if (attacks) {
                alpha = Math.max(alpha, value);
            } else {
                beta = Math.min(beta, value);
            }
        }
        return best;
    }
}
