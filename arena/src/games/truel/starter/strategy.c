/* Your strategy for the truel. Three players shoot at each other, and all who survive win.
 *
 *     arena test      where would it stand in the class?
 *     arena play .    watch it play one game
 *     make test       run tests/test.c
 *     arena submit    hand it in */
#include <arena.h>

/* What you remember during one game. Each game starts with a new one, all zeros.
 * Don't use global variables for this: thousands of games are played at once. */
typedef struct {
    int me;
} Strategy;

/* Called once, before the first shot. `number` is your seat: 0, 1 or 2. */
static void enter_game(Strategy *self, int number, const TruelStatus *game) {
    self->me = number;
}

/* Called on each of your turns. Return a seat, or TRUEL_AIR. You can ask:
 *
 *     truel_is_alive(game, n)
 *     truel_marksmanship(game, n)      seat n's chance to hit, from 0 to 1
 *     truel_bullets_left(game, n)      -1 is unlimited
 *     truel_has_shot_at(game, a, b)    has a aimed at b in this game?
 *     truel_is_fixed_sequential(game), truel_is_random_sequential(game), truel_is_simultaneous(game)
 *     arena_random(rng)                a number from 0 up to 1; use it in place of rand() */
static int shoot(Strategy *self, const TruelStatus *game, ArenaRng *rng) {
    int left = (self->me + 1) % 3, right = (self->me + 2) % 3;
    if (!truel_is_alive(game, left)) return right;
    if (!truel_is_alive(game, right)) return left;
    /* This aims at a random opponent. You can do better! */
    return arena_random(rng) < 0.5 ? left : right;
}

ARENA_TRUELLER(Strategy, __AUTHOR__, enter_game, shoot)
