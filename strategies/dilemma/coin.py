"""Tosses a coin in each turn."""

from typing import Any

from arena import Rng, Strategy

AUTHOR = "Arena"
GAME = "prisoners-dilemma"
COOPERATE, DEFECT = 0, 1


class Coin(Strategy):
    def choose(self, view: Any, legal: list[int], rng: Rng) -> int:
        return DEFECT if rng.chance(0.5) else COOPERATE
