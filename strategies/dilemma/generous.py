"""Tit for tat that forgives one defection in three, and so gets over noise."""

from typing import Any

from arena import Rng, Strategy

AUTHOR = "Arena"
GAME = "prisoners-dilemma"
COOPERATE, DEFECT = 0, 1


class Generous(Strategy):
    def choose(self, view: Any, legal: list[int], rng: Rng) -> int:
        return DEFECT if view.their_last == DEFECT and not rng.chance(1 / 3) else COOPERATE
