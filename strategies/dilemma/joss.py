"""Tit for tat that tries a defection one time in ten."""

from typing import Any

from arena import Rng, Strategy

AUTHOR = "Arena"
GAME = "prisoners-dilemma"
COOPERATE, DEFECT = 0, 1


class Joss(Strategy):
    def choose(self, view: Any, legal: list[int], rng: Rng) -> int:
        return DEFECT if view.their_last == DEFECT or rng.chance(0.1) else COOPERATE
