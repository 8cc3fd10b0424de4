"""Never cooperates."""

from typing import Any

from arena import Rng, Strategy

AUTHOR = "Arena"
GAME = "prisoners-dilemma"
COOPERATE, DEFECT = 0, 1


class AlwaysDefect(Strategy):
    def choose(self, view: Any, legal: list[int], rng: Rng) -> int:
        return DEFECT
