/* `make test` runs this. */
#include "../strategy.c"

#include <assert.h>
#include <stdio.h>

int main(void) {
    const uint32_t leaves[] = {19, 22, 9, 2, 26, 16, 16, 27, 16};
    Strategy strategy = {0};
    ArenaRng rng = {1};
    DuelStatus game = duel_status(2, 3, leaves);

    enter_game(&strategy, 1, &game);
    game.level = 1; /* the attacker chose branch 0 */
    assert(choose(&strategy, &game, &rng) == 2);

    puts("All tests passed.");
    return 0;
}
