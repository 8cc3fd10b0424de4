"""The rules of a game of your own. For now it is Nim: take up to three stones, and take the last to win.

    arena check rules.py                   plays it at random, and looks for mistakes
    arena play --game rules.py human       take a seat yourself
    arena init CLASS --game rules.py       sets up a class folder for it
"""

from dataclasses import dataclass
from typing import Annotated

from arena import Game, Rng


# All that a strategy is shown: ints, floats, bools, and lists of them with their greatest length.
# Students' projects get the comment after each field, and the docstring of the game's class.
@dataclass
class View:
    pile: int  # the stones that are left
    taken: Annotated[list[int], 100]  # the moves so far


class MyGame(Game):
    """A move is the number of stones that you take. Whoever takes the last one wins."""

    seats = 2
    score_range = (0, 1)
    # These two are optional. Without secrets, a person who plays sees all moves and pictures.
    move_names = {1: "one stone", 2: "two stones", 3: "three stones"}
    has_secrets = False

    def __init__(self, rng: Rng, pile: int = 21) -> None:
        """Sets one game up. Each parameter after `rng` is an option: --set pile=15."""
        if not 1 <= pile <= 90:
            raise ValueError("the pile must have 1 to 90 stones")
        # All chance must come from the rng.
        self.pile = pile + rng.below(4)
        self.taken: list[int] = []

    def to_move(self) -> list[int]:
        """Several seats move at once. None means that the game is over."""
        return [len(self.taken) % 2] if self.pile else []

    def view(self, seat: int) -> View:
        return View(self.pile, self.taken)

    def legal_moves(self, seat: int) -> list[int]:
        return [take for take in (1, 2, 3) if take <= self.pile]

    def play(self, moves: dict[int, int], rng: Rng) -> None:
        """`moves` has a legal move for each seat that was to move."""
        (take,) = moves.values()
        self.pile -= take
        self.taken.append(take)

    def scores(self) -> list[float]:
        return [1, 0] if len(self.taken) % 2 else [0, 1]

    def sentence(self) -> str:
        """Optional, as is `picture`. Every player may read it. @0 stands for whoever is in seat 0."""
        return f"The pile has {self.pile}." if self.pile else f"@{1 - len(self.taken) % 2} took the last."
