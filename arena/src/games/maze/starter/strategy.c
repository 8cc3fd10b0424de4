/* Your strategy for Maze. Slide a row or a column, walk to your treasures, and get home first.
 *
 *     arena test      where would it stand in the class?
 *     arena play .    watch it play one game
 *     make test       run tests/test.c
 *     arena submit    hand it in */
#include <arena.h>

/* What you remember during one game. Each game starts with a new one, all zeros.
 * Don't use global variables for this: many games are played at once. */
typedef struct {
    MazePlace goal;
} Strategy;

/* Called at the start, and again, with no state, each time that you reach your goal. */
static void setup(Strategy *self, const MazeState *state, MazePlace goal) {
    self->goal = goal;
}

/* Called on each of your turns. An illegal move ejects you. You are state->players[0], and
 * arena-api/include/arena.h describes the rest. */
static MazeChoice take_turn(Strategy *self, const MazeState *state, ArenaRng *rng) {
    MazeChoice choice = maze_pass();
    bool reached[MAZE_MAX_SIDE * MAZE_MAX_SIDE];
    int choices = 0;
    for (int index = 0; index < state->rows || index < state->columns; index += 2)
        for (int direction = 0; direction < 4; direction++) {
            /* This never turns the spare tile. You can do better! */
            MazeState after = *state;
            if (!maze_slide(&after, index, direction, 0)) continue;
            maze_reachable(&after, after.players[0].position, reached);
            reached[maze_index(state, after.players[0].position)] = false; /* you must move */

            if (maze_contains(state, self->goal) && reached[maze_index(state, self->goal)])
                return maze_move(index, direction, 0, self->goal);
            /* Otherwise go anywhere, with each place as likely as the next. */
            for (int tile = 0; tile < state->rows * state->columns; tile++)
                if (reached[tile] && arena_random_below(rng, ++choices) == 0) {
                    MazePlace place = {tile / state->columns, tile % state->columns};
                    choice = maze_move(index, direction, 0, place);
                }
        }
    return choice;
}

static void win(Strategy *self, bool won) {}

ARENA_MAZE_PLAYER(Strategy, __AUTHOR__, setup, take_turn, win)
