/* Each field of its view goes into its move. Those in Python, Java and Rust play the same. */

#include <arena.h>

ARENA_VIEW("lots",
    int money;
    double worth;
    bool has_bought;
    ARENA_LIST(int, 8) prices;
    ARENA_LIST(double, 8) worths;
    ARENA_LIST(bool, 8) kept;
)

typedef struct {
    int state;
} LotsProbe;

static void mix(LotsProbe *self, int fact) {
    self->state = (self->state * 31 + fact) % 1000003;
}

static void enter_game(LotsProbe *self, int number) {
    self->state = number;
}

static int choose(LotsProbe *self, const View *view, const int *legal, int legal_count, ArenaRng *rng) {
    mix(self, view->money);
    mix(self, (int)(view->worth * 4));
    mix(self, view->has_bought);
    for (int at = 0; at < view->prices.length; at++) mix(self, view->prices.items[at]);
    for (int at = 0; at < view->worths.length; at++) mix(self, (int)(view->worths.items[at] * 4));
    for (int at = 0; at < view->kept.length; at++) mix(self, view->kept.items[at]);
    mix(self, (int)(arena_random(rng) * 1000));
    return legal[self->state % legal_count];
}

ARENA_STRATEGY(LotsProbe, "A Student", enter_game, choose)
