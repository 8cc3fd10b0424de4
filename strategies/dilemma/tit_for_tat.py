"""Cooperates first, and then does what the other did last."""

from typing import Any

from arena import Rng, Strategy

AUTHOR = "Arena"
GAME = "prisoners-dilemma"
COOPERATE, DEFECT = 0, 1


class TitForTat(Strategy):
    def choose(self, view: Any, legal: list[int], rng: Rng) -> int:
        return DEFECT if view.their_last == DEFECT else COOPERATE
