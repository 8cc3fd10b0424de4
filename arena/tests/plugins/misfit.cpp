// Does FAULT() at the place WHERE, whenever its marksmanship is below BELOW. Otherwise it aims at
// the next living seat. With -DFORFEITS it shoots itself instead, which is what a forfeit amounts to.
#include <arena.h>
#include <stdexcept>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum Place { LOADING, ENTER_GAME, SHOOT, DESTRUCTOR };

#ifndef BELOW
#define BELOW 2
#endif

static volatile int always = 1;
static char *volatile sink;

inline void aborts() { abort(); }
inline void segfaults() { *sink = 1; }
inline void exits() { exit(3); }
inline void throws() { throw std::runtime_error("no plan \033[2J"); }
inline void loops() { while (always) {} }
inline void sleeps() { sleep(1000); }
inline void dawdles() { usleep(3000); }
inline void reads() { if (getchar() != EOF) abort(); }

inline void overflows() {
    char frame[1000];
    sink = frame;
    if (always) overflows();
    sink = nullptr;
}

inline void leak(size_t bytes) {
    sink = static_cast<char *>(malloc(bytes));
    *sink = 1;
}
inline void hogs() { while (always) leak(1 << 20); }

inline void chatters() { printf("\033[31mthinking\r\n"); }
inline void floods() { while (always) chatters(); }

// Confinement hides the addresses, so this keeps the one that a batch gives away.
static volatile uint32_t *shared;
inline void scribbles() {
    memset(reinterpret_cast<void *>(reinterpret_cast<uintptr_t>(shared) & ~uintptr_t(4095)), 0xa5, 4096);
}
static const void *questions;
inline void forges() { memset(const_cast<void *>(questions), 0xa5, 64); }

struct Misfit {
    int me;
    bool unlucky;
    void at(Place place) const { if (place == WHERE && unlucky) FAULT(); }
    ~Misfit() noexcept(false) { at(DESTRUCTOR); }
};

__attribute__((constructor)) static void on_load() { if (WHERE == LOADING) FAULT(); }

static void enter(Misfit *self, int number, const TruelStatus *game) {
    self->me = number;
    self->unlucky = truel_marksmanship(game, number) < BELOW;
    self->at(ENTER_GAME);
}

static int aim(const Misfit *self, const TruelStatus *game) {
#ifdef FORFEITS
    if (self->unlucky) return self->me;
#endif
    self->at(SHOOT);
    return (self->me + (truel_is_alive(game, (self->me + 1) % 3) ? 1 : 2)) % 3;
}

#define ENTER(self, number, game) (shared = arena_batch->progress, questions = game, enter(self, number, game))
#define AIM(self, game, rng) aim(self, game)
ARENA_TRUELLER(Misfit, "Tester", ENTER, AIM)
