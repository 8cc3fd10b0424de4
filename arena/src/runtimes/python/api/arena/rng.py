"""A strategy's own source of luck."""

from __future__ import annotations

from collections.abc import MutableSequence, Sequence
from operator import index
from typing import TypeVar

_Item = TypeVar("_Item")


class Rng:
    """Random numbers, seeded by the arena so that a game can be replayed.

    It tells you nothing about the game's dice or another seat's generator. In your own tests, make one
    with any seed: `Rng(7)` always gives the same numbers.
    """

    # This is SplitMix64, as in the other languages. Three methods spell it out, with literal constants,
    # because a further call and the look-ups of names would slow down every draw.
    __slots__ = ("_state",)

    def __init__(self, seed: int) -> None:
        self._state = index(seed) & 0xFFFFFFFFFFFFFFFF

    def next_u64(self) -> int:
        """64 random bits."""
        self._state = bits = (self._state + 0x9E3779B97F4A7C15) & 0xFFFFFFFFFFFFFFFF
        bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9 & 0xFFFFFFFFFFFFFFFF
        bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB & 0xFFFFFFFFFFFFFFFF
        return bits ^ (bits >> 31)

    def random(self) -> float:
        """A number from 0 up to, but not including, 1."""
        self._state = bits = (self._state + 0x9E3779B97F4A7C15) & 0xFFFFFFFFFFFFFFFF
        bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9 & 0xFFFFFFFFFFFFFFFF
        bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB & 0xFFFFFFFFFFFFFFFF
        return ((bits ^ (bits >> 31)) >> 11) * 2.0**-53

    def below(self, bound: int) -> int:
        """A whole number from 0 up to, but not including, `bound`. It is 0 if `bound` is 0."""
        if bound < 0:
            raise ValueError(f"below() needs a bound of 0 or more, but this is {bound}")
        self._state = bits = (self._state + 0x9E3779B97F4A7C15) & 0xFFFFFFFFFFFFFFFF
        bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9 & 0xFFFFFFFFFFFFFFFF
        bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB & 0xFFFFFFFFFFFFFFFF
        # The product would overflow one of numpy's integers, so `index` makes a plain one of it.
        return (bits ^ (bits >> 31)) * index(bound) >> 64

    def randint(self, a: int, b: int) -> int:
        """A whole number from `a` to `b`, both included."""
        if b < a:
            raise ValueError(f"randint() needs the smaller number first, but got {a} and {b}")
        return a + self.below(b - a + 1)

    def chance(self, probability: float) -> bool:
        """True with the given probability."""
        return self.random() < probability

    def choice(self, items: Sequence[_Item]) -> _Item:
        """One of the items, each as likely as the next. It raises IndexError if there are none."""
        count = len(items)
        position = self.below(count)
        if not count:
            raise IndexError("there is nothing to choose from")
        return items[position]

    def shuffle(self, items: MutableSequence[_Item]) -> None:
        """Puts the items of a list in a random order, in place."""
        for last in range(len(items) - 1, 0, -1):
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]

    def __repr__(self) -> str:
        return f"Rng({self._state})"
