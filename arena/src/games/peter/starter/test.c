/* `make test` runs this. */
#include "../strategy.c"

#include <assert.h>
#include <stdio.h>

int main(void) {
    Strategy strategy = {0};
    ArenaRng rng = {1};
    PeterStatus game = {.players = 2, .giver = 1, .hand_sizes = {2, 1}, .hand = {14, PETER_CARD}};

    enter_game(&strategy, 0, &game);
    assert(draw(&strategy, &game, &rng) == 0);

    puts("All tests passed.");
    return 0;
}
