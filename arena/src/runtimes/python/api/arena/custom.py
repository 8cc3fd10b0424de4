"""A teacher's own game: its rules, and strategies for it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

from .rng import Rng


class Strategy(ABC):
    """A strategy for a teacher's own game. Each seat of each game gets a new object."""

    def enter_game(self, number: int) -> None:
        """Called once, before the first move. `number` is your seat, from 0."""

    @abstractmethod
    def choose(self, view: Any, legal: list[int], rng: Rng) -> int:
        """Called whenever you are to move. Return one of `legal`, which is never empty.

        `view` has the fields that the rules show you. An illegal move gets the least score.
        """


class Game(ABC):
    """One game in progress. Keep all of its state in `self`, and take all chance from `rng`.

    The first parameter of `__init__` is the `rng`. Each further one is an option for `--set`, and needs a
    default that is an int, a float, a bool or a str. `__init__` may also set any of the attributes below, if
    they depend on the options.

    Students' projects get your class's docstring, your view's, and the comment after each of its fields.
    """

    # From 2 to 6.
    seats: int
    # The least and the greatest score that a seat can get.
    score_range: tuple[float, float]
    # What pages call the game, if that isn't the class's name.
    title: str = ""
    # Words for the moves: a list from move 0 on, or a dict.
    move_names: Sequence[str] | Mapping[int, str] = ()
    # The most moves that can be legal at once. It can be raised to 16,384.
    most_moves: int = 1024
    # If it is false, a person who plays also sees the others' moves and the pictures.
    has_secrets: bool = True

    def __init__(self, rng: Rng) -> None:
        """Sets a game up."""

    @abstractmethod
    def to_move(self) -> Sequence[int]:
        """The seats that are to move. Several move at once, and none means that the game is over."""

    @abstractmethod
    def view(self, seat: int) -> Any:
        """All that a seat which is to move may know, as a dataclass.

        Each field is an int, a float, a bool, or a list of one of those with its greatest length, as in
        `Annotated[list[int], 21]`.
        """

    @abstractmethod
    def legal_moves(self, seat: int) -> Sequence[int]:
        """A seat that is to move must have at least one."""

    @abstractmethod
    def play(self, moves: dict[int, int], rng: Rng) -> None:
        """Takes a legal move of each seat that was to move, by its seat."""

    @abstractmethod
    def scores(self) -> Sequence[float]:
        """Each seat's score, once the game is over."""

    def sentence(self) -> str:
        """What every player may know of the latest moves. `@0` stands for the name of whoever is in seat 0."""
        return ""

    def picture(self) -> str:
        """What a replay draws after the latest moves, as lines of characters. `@0` is a counter of seat 0."""
        return ""
