/* `make test` runs this. */
#include "../strategy.c"

#include <assert.h>
#include <stdio.h>

int main(void) {
    Strategy strategy = {0};
    ArenaRng rng = {1};
    TruelStatus game = truel_status(0.3, 1.0, 0.5);
    truel_set_dead(&game, 1);

    enter_game(&strategy, 0, &game);
    assert(shoot(&strategy, &game, &rng) == 2);

    puts("All tests passed.");
    return 0;
}
