"""Each answer of the API goes into its aim. TruelProbe.java plays the same."""

import copy

from arena import Rng, Trueller, TruelStatus

AUTHOR = "A Student"


def mixed(state, *facts):
    for fact in facts:
        state = (state * 31 + int(fact)) % 1000003
    return state


def seen(game):
    state = mixed(0, game.is_fixed_sequential(), game.is_random_sequential(), game.is_simultaneous())
    for seat in range(3):
        bullets = game.bullets_left(seat)
        state = mixed(state, game.is_alive(seat), game.marksmanship(seat) * 1000, -1 if bullets is None else bullets)
        state = mixed(state, *game.opponents(seat), *(game.has_shot_at(seat, other) for other in range(3)))
    return state


MADE = seen(TruelStatus(marksmanship=[0.25, 1.0, 0.5], rule="random", bullets=[3, 1, 3], dead=[2], shot_at=[(1, 0)]))


class TruelProbe(Trueller):
    def enter_game(self, number: int, game: TruelStatus):
        self.me, self.kept, self.start = number, game, copy.copy(game)
        self.state = mixed(MADE, number)

    def shoot(self, game: TruelStatus, rng: Rng):
        assert self.kept == game
        self.state = mixed(self.state, seen(self.start), seen(game), rng.random() * 1000)
        aims = [*game.opponents(self.me), None]
        return aims[self.state % len(aims)]
