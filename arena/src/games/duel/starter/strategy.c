/* Your strategy for the duel. The attacker and the defender choose branches of a tree in turn, and
 * the leaf that they reach is the damage. A correct search always wins, and pruning reads fewer leaves.
 *
 *     arena test      where would it stand in the class?
 *     arena check     shows a small tree on which it chooses wrongly
 *     make test       run tests/test.c
 *     arena submit    hand it in */
#include <arena.h>

/* What you remember during one game. Each game starts with a new one, all zeros. */
typedef struct {
    int me;
} Strategy;

/* Called once, at the start. Seat 0 attacks, and wants much damage. Seat 1 defends. */
static void enter_game(Strategy *self, int number, DuelStatus *game) {
    self->me = number;
}

/* Called on each of your turns. Return a branch, from 0. You can ask:
 *
 *     game->level, game->node    where the game is; the root is node 0 of level 0
 *     game->depth                the level of the leaves
 *     game->branches             child c of node n is node n * branches + c, one level down
 *     duel_leaf(game, node)      the damage at a node of the last level; each call is counted */
static int choose(Strategy *self, DuelStatus *game, ArenaRng *rng) {
    int best = 0, best_damage = 0;
    for (int branch = 0; branch < game->branches; branch++) {
        /* This judges each branch by its first leaf alone. You can do better! */
        int node = game->node * game->branches + branch;
        for (int level = game->level + 1; level < game->depth; level++) node *= game->branches;
        int damage = duel_leaf(game, node);
        if (branch == 0 || (game->level % 2 == 0 ? damage > best_damage : damage < best_damage)) {
            best = branch;
            best_damage = damage;
        }
    }
    return best;
}

ARENA_DUELLIST(Strategy, __AUTHOR__, enter_game, choose)
