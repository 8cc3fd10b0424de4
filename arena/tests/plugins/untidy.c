/* A hero with a habit, which a test gives as -DENTER=statement or -DSHOOT=statement. */
#include <arena.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#ifndef ENTER
#define ENTER
#endif
#ifndef SHOOT
#define SHOOT
#endif
#ifndef DECLARE
#define DECLARE
#endif

DECLARE;

/* These count over the worker's life. */
static unsigned games, calls;
static char *volatile sink;

/* It counts CPU time, as the limits do, so the machine's speed doesn't matter. */
static inline void work_for(double seconds) {
    struct timespec began, now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &began);
    do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    while (now.tv_sec - began.tv_sec + 1e-9 * (now.tv_nsec - began.tv_nsec) < seconds);
}

static inline void leak(size_t bytes) { memset(sink = malloc(bytes), 1, bytes); }

static inline void recurse(int kibibytes) {
    char frame[1000];
    sink = frame;
    if (kibibytes > 0) recurse(kibibytes - 1);
    sink = NULL;
}

static inline void *rest(void *nothing) { return nothing; }

typedef struct { int me, shots; } Untidy;

static void enter_game(Untidy *self, int number, const TruelStatus *game) {
    self->me = number;
    games++;
    ENTER;
}

static int shoot(Untidy *self, const TruelStatus *game, ArenaRng *rng) {
    const int me = self->me, low = me == 0 ? 1 : 0, high = me == 2 ? 1 : 2;
    const int first = truel_is_alive(game, low) ? low : high, last = truel_is_alive(game, high) ? high : low;
    const double mine = truel_marksmanship(game, me);
    calls++;
    self->shots++;
    (void)mine;
    SHOOT;
    return truel_marksmanship(game, last) > truel_marksmanship(game, first) ? last : first;
}

ARENA_TRUELLER(Untidy, "Tester", enter_game, shoot)
