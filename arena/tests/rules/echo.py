"""A seat scores 1 if its move is a sum over its whole view, which has a field of each type."""

from dataclasses import dataclass
from typing import Annotated

from arena import Game, Rng


@dataclass
class View:
    flag: bool
    odds: Annotated[list[float], 3]
    seen: Annotated[list[bool], 5]
    double: float
    move: int  # from -4 to 4, and no comment ends here: */ /* ??/ \u000a \
    cards: Annotated[list[int], 4]


class Echo(Game):
    r'''Add up all that you see.

    None of this may end a comment: """ */ \u000a ``` \
    '''

    title = 'Echo\'s game */ """'
    seats = 2
    score_range = (0, 1)

    def __init__(self, rng: Rng) -> None:
        self.shown = View(
            rng.chance(0.5),
            [rng.below(8) / 4 for _ in range(rng.below(4))],
            [rng.chance(0.5) for _ in range(rng.below(6))],
            rng.below(8) / 2,
            rng.below(9) - 4,
            [rng.below(9) - 4 for _ in range(rng.below(5))],
        )
        self.moves: dict[int, int] = {}

    def to_move(self) -> list[int]:
        return [] if self.moves else [0, 1]

    def view(self, seat: int) -> View:
        return self.shown

    def legal_moves(self, seat: int) -> range:
        return range(-99, 100)

    def play(self, moves: dict[int, int], rng: Rng) -> None:
        self.moves = moves

    def scores(self) -> list[bool]:
        view = self.shown
        total = view.flag + 4 * sum(view.odds) + sum(view.seen) + 2 * view.double + view.move + sum(view.cards)
        return [move == total for move in self.moves.values()]
