import os
from arena import Trueller
class Mine(Trueller):
    def shoot(self, game, rng):
        return [None][rng.below(2)]
