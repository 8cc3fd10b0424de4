"""The truel: three players shoot at each other, and all who are alive at the end win."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

from .rng import Rng

_SEATS = (0, 1, 2)
_RULES = ("fixed", "random", "simultaneous")
_UNLIMITED = 0xFFFFFFFF
# Both tables are indexed by the bits of the living. In the second, seat 3 is any that doesn't exist.
_LIVING = tuple(tuple(seat for seat in _SEATS if alive >> seat & 1) for alive in range(8))
_OPPONENTS = tuple(
    tuple(tuple(other for other in living if other != seat) for seat in range(4)) for living in _LIVING
)


class Trueller(ABC):
    """A strategy for the truel. Each seat of each game gets a new object, made without arguments."""

    __slots__ = ()

    def enter_game(self, number: int, game: TruelStatus) -> None:
        """Called once, before the first shot. `number` is your seat: 0, 1 or 2."""

    @abstractmethod
    def shoot(self, game: TruelStatus, rng: Rng) -> int | None:
        """Called on each of your turns. Return a seat, or None for the air. Either uses a bullet.

        Your own seat always kills you. A dead player, or a seat that doesn't exist, is as harmless as
        the air.
        """


class TruelStatus:
    """All that a player knows about a truel. Seats are 0, 1 and 2.

    A seat that doesn't exist is not alive, has marksmanship 0 and no bullets, and has shot at nobody.

    The arena reuses one object, so a status that you keep is always current. `copy.copy(game)` keeps a
    moment.
    """

    # To unpack each question would take as long as a strategy's whole call. So these are columns, with a
    # row for each question of a batch, and the arena only moves `_row`. The first two have one for each seat.
    __slots__ = ("_alive", "_bullets", "_marksmanship", "_row", "_rule", "_shot_at")
    _marksmanship: Sequence[Sequence[float]]
    _bullets: Sequence[Sequence[int]]
    _alive: Sequence[int]
    _rule: Sequence[int]
    _shot_at: Sequence[int]

    def __init__(
        self,
        *,
        marksmanship: Sequence[float] = (0.5, 0.5, 0.5),
        rule: str = "fixed",
        bullets: int | None | Sequence[int | None] = None,
        dead: Iterable[int] = (),
        shot_at: Iterable[tuple[int, int]] = (),
    ) -> None:
        """Makes a status for your own tests.

        `rule` is "fixed", "random" or "simultaneous". `bullets` is one count for everyone, or three, and
        None is unlimited. `shot_at` has pairs of a shooter and a target.

            TruelStatus(marksmanship=[0.3, 1.0, 0.5], bullets=3, shot_at=[(1, 2)], dead=[2])
        """
        if len(marksmanship) != 3 or not all(0 <= chance <= 1 for chance in marksmanship):
            raise ValueError(f"marksmanship is three numbers from 0 to 1, but this is {marksmanship}")
        if rule not in _RULES:
            raise ValueError(f"the rule is 'fixed', 'random' or 'simultaneous', but this is {rule!r}")
        each = bullets if isinstance(bullets, Sequence) else [bullets] * 3
        counts = [_UNLIMITED if count is None else count for count in each]
        if len(counts) != 3 or min(counts) < 0:
            raise ValueError(f"bullets is one count of 0 or more, or three of them, but this is {bullets}")
        alive = 0b111 - sum({1 << _existing(seat) for seat in dead})
        shots = sum({1 << (4 * _existing(shooter) + _existing(target)) for shooter, target in shot_at})
        self._row = 0
        self._marksmanship = [[float(chance)] for chance in marksmanship]
        self._bullets = [[count] for count in counts]
        self._alive, self._rule, self._shot_at = [alive], [_RULES.index(rule)], [shots]

    def is_alive(self, seat: int) -> bool:
        """Whether the player in `seat` is still in the game."""
        return seat in _LIVING[self._alive[self._row]]

    def marksmanship(self, seat: int) -> float:
        """The chance, from 0 to 1, that the player in `seat` hits an opponent that it aims at."""
        return self._marksmanship[seat][self._row] if 0 <= seat < 3 else 0.0

    def is_fixed_sequential(self) -> bool:
        """Whether the living fire in seat order, from seat 0."""
        return self._rule[self._row] == 0

    def is_random_sequential(self) -> bool:
        """Whether each shooter is drawn by lot, so that one may fire twice in a row."""
        return self._rule[self._row] == 1

    def is_simultaneous(self) -> bool:
        """Whether all the living choose first, and then all their shots land."""
        return self._rule[self._row] == 2

    def has_shot_at(self, shooter: int, target: int) -> bool:
        """Whether `shooter` has aimed at the living `target` in this game, hit or miss."""
        shots = self._shot_at[self._row]
        return 0 <= shooter < 3 and 0 <= target < 3 and shots >> (4 * shooter + target) & 1 == 1

    def bullets_left(self, seat: int) -> int | None:
        """The bullets that `seat` has, counting the one about to be fired. None is unlimited."""
        bullets = self._bullets[seat][self._row] if 0 <= seat < 3 else 0
        return None if bullets == _UNLIMITED else int(bullets)

    def opponents(self, seat: int) -> tuple[int, ...]:
        """The living players other than `seat`, in seat order."""
        return _OPPONENTS[self._alive[self._row]][seat if 0 <= seat < 3 else 3]

    def _arguments(self) -> dict[str, Any]:
        """What makes a status like this one is now."""
        return {
            "marksmanship": [self.marksmanship(seat) for seat in _SEATS],
            "rule": _RULES[self._rule[self._row]],
            "bullets": [self.bullets_left(seat) for seat in _SEATS],
            "dead": [seat for seat in _SEATS if not self.is_alive(seat)],
            "shot_at": [(one, other) for one in _SEATS for other in _SEATS if self.has_shot_at(one, other)],
        }

    def __copy__(self) -> TruelStatus:
        return TruelStatus(**self._arguments())

    def __deepcopy__(self, memo: object) -> TruelStatus:
        return self.__copy__()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TruelStatus) and self._arguments() == other._arguments()

    def __repr__(self) -> str:
        return f"TruelStatus({', '.join(f'{name}={value!r}' for name, value in self._arguments().items())})"


def _existing(seat: int) -> int:
    if seat not in _SEATS:
        raise ValueError(f"the seats are 0, 1 and 2, but this is {seat}")
    return seat
