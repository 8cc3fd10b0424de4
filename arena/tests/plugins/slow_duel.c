/* Takes half a second for each turn of the duel, which is within the limit. */
#include <arena.h>
#include <unistd.h>

typedef struct { int me; } Slow;

static void enter_game(Slow *self, int number, DuelStatus *game) { self->me = number; }

static int choose(Slow *self, DuelStatus *game, ArenaRng *rng) {
    usleep(500000);
    return 0;
}

ARENA_DUELLIST(Slow, "Tester", enter_game, choose)
