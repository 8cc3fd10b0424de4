"""Each field of its view goes into its move. Those in Java, Rust and C play the same."""

from dataclasses import dataclass
from typing import Annotated

from arena import Rng, Strategy

AUTHOR = "A Student"
GAME = "lots"


def mixed(state, *facts):
    for fact in facts:
        state = (state * 31 + int(fact)) % 1000003
    return state


@dataclass
class View:
    money: int
    worth: float
    has_bought: bool
    prices: Annotated[list[int], 8]
    worths: Annotated[list[float], 8]
    kept: Annotated[list[bool], 8]


class LotsProbe(Strategy):
    def enter_game(self, number: int):
        self.state = number

    def choose(self, view: View, legal: list[int], rng: Rng):
        self.state = mixed(self.state, view.money, view.worth * 4, view.has_bought, *view.prices)
        self.state = mixed(self.state, *(worth * 4 for worth in view.worths), *view.kept, rng.random() * 1000)
        return legal[self.state % len(legal)]
