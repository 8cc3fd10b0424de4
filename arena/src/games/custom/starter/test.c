/* `make test` runs this. */
#include "../strategy.c"

#include <assert.h>
#include <stdio.h>

int main(void) {
    Strategy strategy = {0};
    ArenaRng rng = {1};
    /* This is no real position. Put in a view and its legal moves; `arena play .` shows some. */
    static View view; /* all zeros, and each list empty */
    int legal[] = {0, 1};

    enter_game(&strategy, 0);
    int move = choose(&strategy, &view, legal, 2, &rng);
    assert(move == 0 || move == 1);

    puts("All tests passed.");
    return 0;
}
