"""Aims at a random opponent, exactly as the built-in does, but through the module `random`."""

from __future__ import annotations

import random

from arena import Rng, Trueller, TruelStatus

AUTHOR = "A Student"


class Crazy(Trueller):
    def enter_game(self, number: int, game: TruelStatus) -> None:
        self.me = number

    def shoot(self, game: TruelStatus, rng: Rng) -> int | None:
        opponents = game.opponents(self.me)
        # The built-in draws even when only one opponent is left.
        return opponents[int(random.random() * len(opponents))]
