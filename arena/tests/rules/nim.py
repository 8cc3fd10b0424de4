"""Nim, as the tests break it: each replaces one line."""

from dataclasses import dataclass
from typing import Annotated

from arena import Game, Rng


@dataclass
class View:
    pile: int
    taken: Annotated[list[int], 21]


class Nim(Game):
    seats = 2
    score_range = (0, 1)

    def __init__(self, rng: Rng, pile: int = 21) -> None:
        self.pile = pile
        self.taken: list[int] = []

    def to_move(self) -> list[int]:
        return [len(self.taken) % 2] if self.pile else []

    def view(self, seat: int) -> View:
        return View(self.pile, self.taken)

    def legal_moves(self, seat: int) -> list[int]:
        return [n for n in (1, 2, 3) if n <= self.pile]

    def play(self, moves: dict[int, int], rng: Rng) -> None:
        (take,) = moves.values()
        self.pile -= take
        self.taken.append(take)

    def scores(self) -> list[float]:
        return [1, 0] if len(self.taken) % 2 else [0, 1]

    def sentence(self) -> str:
        return ""
