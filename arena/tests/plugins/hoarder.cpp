// Honestly keeps two megabytes for each game.
#include <arena.h>
#include <vector>

struct Hoarder {
    std::vector<char> table;
};

static void enter_game(Hoarder *self, int, const TruelStatus *) { self->table.reserve(2 << 20); }
static int shoot(Hoarder *, const TruelStatus *, ArenaRng *) { return TRUEL_AIR; }

ARENA_TRUELLER(Hoarder, "Tester", enter_game, shoot)
