"""Win-stay, lose-shift: keeps its move after 3 or 5 points, and changes it after 0 or 1."""

from typing import Any

from arena import Rng, Strategy

AUTHOR = "Arena"
GAME = "prisoners-dilemma"
COOPERATE, DEFECT = 0, 1


class Pavlov(Strategy):
    def choose(self, view: Any, legal: list[int], rng: Rng) -> int:
        return COOPERATE if view.my_last == view.their_last else DEFECT
