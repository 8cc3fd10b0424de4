/* Riemann, straight from its definition, with the header's tools. With -DFOUL it does that instead
 * on its third turn. */
#include <arena.h>

typedef struct { MazePlace goal; int turns; } Riemann;

static void setup(Riemann *self, const MazeState *state, MazePlace goal) { self->goal = goal; }

static bool finds_move(const MazeState *state, MazePlace to, MazeChoice *choice) {
    static const int directions[] = {MAZE_LEFT, MAZE_RIGHT, MAZE_UP, MAZE_DOWN};
    bool reached[MAZE_MAX_SIDE * MAZE_MAX_SIDE];
    for (int first = 0; first < 4 && maze_contains(state, to); first += 2)
        for (int slide = 0; slide <= (first ? state->columns : state->rows); slide++)
            for (int degrees = 0; degrees < 360; degrees += 90) {
                MazeState after = *state;
                *choice = maze_move(slide & ~1, directions[first + slide % 2], degrees, to);
                if (!maze_slide(&after, choice->index, choice->direction, degrees)) continue;
                maze_reachable(&after, after.players[0].position, reached);
                reached[maze_index(state, after.players[0].position)] = false;
                if (reached[maze_index(state, to)]) return true;
            }
    return false;
}

static MazeChoice take_turn(Riemann *self, const MazeState *state, ArenaRng *rng) {
    MazeChoice choice;
#ifdef FOUL
    if (++self->turns == 3) return FOUL;
#endif
    if (finds_move(state, self->goal, &choice)) return choice;
    for (int tile = 0; tile < state->rows * state->columns; tile++) {
        const MazePlace place = {tile / state->columns, tile % state->columns};
        if (finds_move(state, place, &choice)) return choice;
    }
    return maze_pass();
}

static void win(Riemann *self, bool won) {}

ARENA_MAZE_PLAYER(Riemann, "Tester", setup, take_turn, win)
