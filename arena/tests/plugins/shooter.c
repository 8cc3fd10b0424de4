/* A strategy that a test gives as -DTARGET=expression. By default it is a hero. */
#include <arena.h>
#include <stdlib.h>

#ifndef AUTHOR
#define AUTHOR "Tester"
#endif
#ifndef TARGET
#define TARGET best
#endif

/* Whether another seat has aimed at anyone. */
#define ARMED(seat) (truel_has_shot_at(game, seat, me) || truel_has_shot_at(game, seat, 3 - me - (seat)))

typedef struct { int me, shots; } Shooter;

static void enter_game(Shooter *self, int number, const TruelStatus *game) { self->me = number; }

static int shoot(Shooter *self, const TruelStatus *game, ArenaRng *rng) {
    static unsigned calls;
    const int me = self->me, low = me == 0 ? 1 : 0, high = me == 2 ? 1 : 2, shots = self->shots++;
    const int both = truel_is_alive(game, low) && truel_is_alive(game, high);
    const int first = truel_is_alive(game, low) ? low : high, last = truel_is_alive(game, high) ? high : low;
    const double mine = truel_marksmanship(game, me);
    const int best = truel_marksmanship(game, last) > truel_marksmanship(game, first) ? last : first;
    const int worst = truel_marksmanship(game, last) < truel_marksmanship(game, first) ? last : first;
    calls++;
    (void)both, (void)mine, (void)best, (void)worst, (void)shots, (void)calls;
    return TARGET;
}

ARENA_TRUELLER(Shooter, AUTHOR, enter_game, shoot)
