"""Schwarzer Peter: draw hidden cards from a neighbour, lay down pairs, and don't be left with the Peter.

Random play can't be exploited, so all skill lies in noticing the others' habits.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import ClassVar, NamedTuple

from .rng import Rng


class PeterPlayer(ABC):
    """A strategy for Schwarzer Peter. Each seat of each game gets a new object, made without arguments."""

    __slots__ = ()

    def enter_game(self, number: int, game: PeterStatus) -> None:
        """Called once, after the dealt pairs are laid down. `number` is your seat, from 0."""

    @abstractmethod
    def arrange(self, hand: list[Card], game: PeterStatus, rng: Rng) -> None:
        """Called before someone draws from you. Reorder `hand` in place. Changing its cards loses."""

    @abstractmethod
    def draw(self, game: PeterStatus, rng: Rng) -> int:
        """Called on your turn. Return a position in the giver's hand, from 0. Any other number loses."""


class Card:
    """One of the 17 cards: spades and hearts from 6 to the ace, without the jack of hearts.

    Make one with `Card.spade` or `Card.heart`. Cards sort by rank, and print as in `10♥`.
    """

    __slots__ = ("_code",)

    PETER: ClassVar[Card]
    """The jack of spades, which has no partner."""

    def __init__(self, rank: int, *, is_heart: bool) -> None:
        if not 6 <= rank <= 14:
            raise ValueError(f"the ranks go from 6 to 14, but this is {rank}")
        self._code = 2 * rank + is_heart

    @staticmethod
    def spade(rank: int) -> Card:
        """The ranks are 6 to 10, and then 11 to 14 for the jack, queen, king and ace."""
        return Card(rank, is_heart=False)

    @staticmethod
    def heart(rank: int) -> Card:
        """The ranks are those of `Card.spade`."""
        return Card(rank, is_heart=True)

    @staticmethod
    def deck() -> list[Card]:
        """All 17, in their order."""
        cards = [card for rank in range(6, 15) for card in (Card.spade(rank), Card.heart(rank))]
        cards.remove(Card.heart(11))
        return cards

    def rank(self) -> int:
        """From 6 to 14. The two cards of a rank are a pair."""
        return self._code >> 1

    def is_heart(self) -> bool:
        """Otherwise it is a spade."""
        return self._code & 1 == 1

    def is_peter(self) -> bool:
        """Whether whoever is left with it loses."""
        return self._code == Card.PETER._code

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Card) and self._code == other._code

    def __lt__(self, other: Card) -> bool:
        return self._code < other._code if isinstance(other, Card) else NotImplemented

    def __le__(self, other: Card) -> bool:
        return self._code <= other._code if isinstance(other, Card) else NotImplemented

    def __hash__(self) -> int:
        return self._code

    def __repr__(self) -> str:
        rank = self.rank()
        return f"{'JQKA'[rank - 11] if rank > 10 else rank}{'♥' if self.is_heart() else '♠'}"


Card.PETER = Card.spade(11)


class Draw(NamedTuple):
    """A past draw, as everyone saw it.

    `drawer` took the card at `position`, from 0, out of the `hand_size` cards of `giver`. `paired` says
    whether the drawer then laid down a pair.
    """

    drawer: int
    giver: int
    position: int
    hand_size: int
    paired: bool = False


class DropOut(NamedTuple):
    """A player ran out of cards, and so has not lost. `after_draws` is 0 straight after the deal."""

    seat: int
    after_draws: int


class PeterStatus:
    """All that one player knows. Each call brings a new status. A seat that doesn't exist has no cards."""

    __slots__ = ("_drawer", "_draws", "_giver", "_hand", "_hand_sizes", "_laid_down", "_me", "_out_after")

    def __init__(
        self,
        hand: Iterable[Card],
        *,
        others: Sequence[int] = (1,),
        giving_to: int | None = None,
        draws: Iterable[Draw] = (),
        laid_down: Iterable[int] = (),
    ) -> None:
        """Makes a status for your own tests, for seat 0 with this hand.

        `others` has the sizes of the hands in seats 1 and up. You draw from the last that has cards,
        unless `giving_to` names a seat that draws from you. `laid_down` has ranks.

            PeterStatus(hand=[Card.heart(7), Card.PETER], others=[0, 3], draws=[Draw(2, 0, 1, 3)])
        """
        if not 1 <= len(others) <= 3:
            raise ValueError(f"there are 1 to 3 others, but this has {len(others)}")
        last_with_cards = max((seat for seat, size in enumerate(others, 1) if size > 0), default=0)
        self._me = 0
        self._hand = tuple(hand)
        self._hand_sizes: Sequence[int] = (len(self._hand), *others)
        self._drawer = 0 if giving_to is None else giving_to
        self._giver = last_with_cards if giving_to is None else 0
        self._laid_down: int = sum({1 << rank for rank in laid_down})
        self._draws = tuple(draws)
        self._out_after: Sequence[int] = (0, 0, 0, 0)

    def players(self) -> int:
        """How many seats there are: 2 to 4."""
        return len(self._hand_sizes)

    def me(self) -> int:
        """Your own seat."""
        return self._me

    def hand(self) -> tuple[Card, ...]:
        """Your cards, in their order. A drawn card that makes no pair joins the end."""
        return self._hand

    def hand_size(self, seat: int) -> int:
        """How many cards a seat holds."""
        return self._hand_sizes[seat] if 0 <= seat < len(self._hand_sizes) else 0

    def is_out(self, seat: int) -> bool:
        """Whether a seat has no cards left."""
        return self.hand_size(seat) == 0

    def drawer(self) -> int:
        """Whose turn it is to draw."""
        return self._drawer

    def giver(self) -> int:
        """From whom the drawer draws."""
        return self._giver

    def is_laid_down(self, rank: int) -> bool:
        """Whether the pair of this rank lies on the table."""
        return rank >= 0 and self._laid_down >> rank & 1 == 1

    def draws(self) -> tuple[Draw, ...]:
        """Every draw so far, from the first."""
        return self._draws

    def drop_outs(self) -> tuple[DropOut, ...]:
        """Everyone who has dropped out, in seat order."""
        seats = range(self.players())
        return tuple(DropOut(seat, self._out_after[seat]) for seat in seats if self.is_out(seat))

    def __repr__(self) -> str:
        return (
            f"PeterStatus(me={self._me}, hand={list(self._hand)}, hand_sizes={list(self._hand_sizes)}, "
            f"drawer={self._drawer}, giver={self._giver}, draws={len(self._draws)})"
        )
