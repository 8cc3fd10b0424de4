/* `make test` runs this. */
#include "../strategy.c"

#include <assert.h>
#include <stdio.h>

int main(void) {
    Strategy strategy = {0};
    ArenaRng rng = {1};
    MazePlace goal = {1, 3};
    MazeState state = {.rows = 2, .columns = 4, .spare = 15, .last_direction = MAZE_NO_SLIDE, .player_count = 1};
    memset(state.tiles, 15, 8); /* open on all four sides */

    setup(&strategy, &state, goal);
    MazeChoice choice = take_turn(&strategy, &state, &rng);
    assert(choice.destination.row == 1 && choice.destination.column == 3);

    puts("All tests passed.");
    return 0;
}
