"""Cooperates until the other defects, and never forgives."""

from typing import Any

from arena import Rng, Strategy

AUTHOR = "Arena"
GAME = "prisoners-dilemma"
COOPERATE, DEFECT = 0, 1


class Grudger(Strategy):
    was_betrayed = False

    def choose(self, view: Any, legal: list[int], rng: Rng) -> int:
        self.was_betrayed |= view.their_last == DEFECT
        return DEFECT if self.was_betrayed else COOPERATE
