/* Your strategy for Schwarzer Peter. Draw hidden cards, lay down pairs, and don't be left with the Peter.
 *
 *     arena test      where would it stand in the class?
 *     arena play .    watch it play one game
 *     make test       run tests/test.c
 *     arena submit    hand it in */
#include <arena.h>

/* What you remember during one game. Each game starts with a new one, all zeros.
 * Don't use global variables for this: many games are played at once. */
typedef struct {
    int me;
} Strategy;

/* Called once, after the dealt pairs are laid down. `number` is your seat. */
static void enter_game(Strategy *self, int number, const PeterStatus *game) {
    self->me = number;
}

/* Called before game->drawer draws from you. Put your hand in any order, but keep its cards.
 * PETER_CARD is the one that you want to be rid of. This shuffles. */
static void arrange(Strategy *self, PeterCard *hand, int size, const PeterStatus *game, ArenaRng *rng) {
    for (int last = size - 1; last > 0; last--) {
        int other = arena_random_below(rng, last + 1);
        PeterCard card = hand[last];
        hand[last] = hand[other];
        hand[other] = card;
    }
}

/* Called on your turn. Return a position in the giver's hand, from 0. You can ask:
 *
 *     game->giver, game->hand_sizes[seat], game->hand
 *     peter_past_draw(game, n)    for n below game->draw_count: its drawer, giver and position */
static int draw(Strategy *self, const PeterStatus *game, ArenaRng *rng) {
    /* Nobody can exploit this, but it exploits nobody. Do your opponents have habits? */
    return arena_random_below(rng, game->hand_sizes[game->giver]);
}

ARENA_PETER_PLAYER(Strategy, __AUTHOR__, enter_game, arrange, draw)
