"""Your strategy for __TITLE__.

    arena test      where would it stand in the class?
    arena play .    watch it play one game
    pytest          run the tests in test_strategy.py
    arena submit    hand it in
"""

from dataclasses import dataclass

from arena import Rng, Strategy

AUTHOR = "Your Name"
GAME = "__GAME__"


@dataclass
class View:
    """What the rules show you. Leave these fields as they are."""

    __FIELDS__: int


class Mine(Strategy):
    def enter_game(self, number: int) -> None:
        """Called once in each game, on a new object. `number` is your seat, from 0."""
        self.me = number

    def choose(self, view: View, legal: list[int], rng: Rng) -> int:
        """Called whenever you are to move. Return one of the legal moves.

        __ABOUT__
        """
        # This plays at random. What in the view could help you do better?
        return rng.choice(legal)
