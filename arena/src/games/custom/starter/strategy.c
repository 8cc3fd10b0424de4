/* Your strategy for __TITLE__.
 *
 *     arena test      where would it stand in the class?
 *     arena play .    watch it play one game
 *     make test       run tests/test.c
 *     arena submit    hand it in */
#include <arena.h>

/* The type View: what the rules show you. Leave these fields as they are.
 * A list has view->NAME.length items, which are in view->NAME.items. */
ARENA_VIEW("__GAME__",
    int __FIELDS__;
)

/* What you remember during one game. Each game starts with a new one, all zeros.
 * Don't use global variables for this: many games are played at once. */
typedef struct {
    int me;
} Strategy;

/* Called once in each game. `number` is your seat, from 0. */
static void enter_game(Strategy *self, int number) {
    self->me = number;
}

/* Called whenever you are to move. Return one of the legal moves.
 *
 * __ABOUT__
 */
static int choose(Strategy *self, const View *view, const int *legal, int legal_count, ArenaRng *rng) {
    /* This plays at random. What in the view could help you do better? */
    return legal[arena_random_below(rng, legal_count)];
}

ARENA_STRATEGY(Strategy, __AUTHOR__, enter_game, choose)
