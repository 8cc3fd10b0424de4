#include <arena.h>

typedef struct { int me; } Avenger; /* zeroed for each seat of each game */

static void enter_game(Avenger *self, int number, const TruelStatus *game) { self->me = number; }

static int shoot(Avenger *self, const TruelStatus *game, ArenaRng *rng) {
    for (int other = 0; other < 3; other++)
        if (other != self->me && truel_is_alive(game, other) && truel_has_shot_at(game, other, self->me))
            return other;
    return -1; /* anything outside 0..2 is the air */
}

ARENA_TRUELLER(Avenger, "Your Name", enter_game, shoot)
