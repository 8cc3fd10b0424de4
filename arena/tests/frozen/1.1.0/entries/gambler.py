"""Each kind of luck that a seed promises to repeat goes into its aim."""

import random

from arena import Rng, Trueller

AUTHOR = "A Student"


def mixed(state, *facts):
    for fact in facts:
        state = (state * 31 + int(fact)) % 1000003
    return state


class Gambler(Trueller):
    def shoot(self, game, rng):
        cards = [0, 1, 2, 3]
        rng.shuffle(cards)
        random.shuffle(cards)
        state = mixed(0, *cards, rng.next_u64(), rng.below(7), rng.randint(2, 9), rng.chance(0.5), rng.choice(cards))
        state = mixed(state, random.random() * 1000, random.randrange(7), random.choice(cards))
        state = mixed(state, random.Random().random() * 1000, Rng(state).next_u64())
        return state % 3
