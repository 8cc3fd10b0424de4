/* Schwarzer Peter: does ARRANGE to its hand, and draws at DRAW. It aborts if the history is wrong. */
#include <arena.h>
#include <stdlib.h>

#ifndef ARRANGE
#define ARRANGE (void)0
#endif
#ifndef DRAW
#define DRAW game->hand_sizes[game->giver] - 1
#endif

typedef struct { int me, last_number, last_position, last_size; } Player;

static void enter_game(Player *self, int number, const PeterStatus *game) { self->me = number; }

static void arrange(Player *self, PeterCard *hand, int size, const PeterStatus *game, ArenaRng *rng) { ARRANGE; }

static int draw(Player *self, const PeterStatus *game, ArenaRng *rng) {
    const PeterDraw last = peter_past_draw(game, self->last_number);
    if (self->last_size && (last.drawer != self->me || last.position != self->last_position || last.hand_size != self->last_size))
        abort();
    self->last_number = game->draw_count;
    self->last_size = game->hand_sizes[game->giver];
    return self->last_position = DRAW;
}

ARENA_PETER_PLAYER(Player, "Tester", enter_game, arrange, draw)
