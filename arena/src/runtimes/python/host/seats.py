"""Holds a strategy's object for each seat that it has, and asks those one lane of a batch."""

from __future__ import annotations

from collections.abc import Callable
from struct import Struct, calcsize
from typing import Any

from arena import Duellist, Game, MazePlayer, PeterPlayer, Rng, Strategy, Trueller, TruelStatus

from . import adapters
from .mailbox import PROGRESS, Mailbox

# It answers one call's questions in order, from the first number up to the second, and adds each answer to
# the list. Before each question, its number goes into the mailbox.
Lane = Callable[[int, int, int, "list[bytes]"], None]

BASES: dict[str, type] = {
    "truel": Trueller,
    "duel": Duellist,
    "maze": MazePlayer,
    "peter": PeterPlayer,
    "custom": Strategy,
    "custom-rules": Game,
}

_TICKET = Struct("<IIQ")
_TRUEL_ANSWER = Struct("<i4x")


def lane_for(game: str, view: str, make: Callable[[], Any], mailbox: Mailbox, rng: Rng) -> Lane:
    if game == "custom":
        # The modules that this needs would slow the start of every other game's workers.
        from . import custom

        return custom.lane_for(view, make, mailbox, rng)
    if game == "truel":
        return _truel_lane(make, mailbox, rng)
    adapter = {"duel": adapters.duel, "maze": adapters.maze, "peter": adapters.peter}[game]
    strategies: dict[int, Any] = {}
    size = mailbox.question_size

    def lane(call: int, first: int, end: int, answers: list[bytes]) -> None:
        for number in range(first, end):
            mailbox.head[PROGRESS] = number
            question = mailbox.questions[number * size : (number + 1) * size]
            slot, seat, rng._state = _TICKET.unpack_from(question)
            if call == 0:
                strategies[slot] = make()
            answer = adapter(call, seat, strategies[slot], question[_TICKET.size :], rng)
            answers.append(answer.ljust(mailbox.answer_size, b"\0"))

    return lane


def _truel_lane(make: Callable[[], Any], mailbox: Mailbox, rng: Rng) -> Lane:
    """A truel's calls take well under a microsecond, so its two loops do as little as they can."""

    def column(kind: Any, offset: int) -> Any:
        """The field at this offset of every question, in place."""
        size = calcsize(kind)
        return mailbox.questions.cast(kind)[offset // size :: mailbox.question_size // size]

    slots, seats, states = column("I", 0), column("I", 4), column("Q", 8)
    game = TruelStatus()
    game._marksmanship = [column("d", 16 + 8 * seat) for seat in range(3)]
    game._bullets = [column("I", 40 + 4 * seat) for seat in range(3)]
    game._alive, game._rule, game._shot_at = column("B", 52), column("B", 53), column("H", 54)
    strategies: list[Any] = [None] * mailbox.capacity
    usual = {target: _TRUEL_ANSWER.pack(-1 if target is None else target) for target in (0, 1, 2, -1, None)}
    head = mailbox.head

    def lane(call: int, first: int, end: int, answers: list[bytes]) -> None:
        rows = range(first, end)
        if call == 0:
            for row, slot, seat, rng._state in zip(rows, slots[first:], seats[first:], states[first:]):
                head[PROGRESS] = game._row = row
                strategies[slot] = strategy = make()
                strategy.enter_game(seat, game)
            return
        for row, slot, rng._state in zip(rows, slots[first:], states[first:]):
            head[PROGRESS] = game._row = row
            target = strategies[slot].shoot(game, rng)
            try:
                answers.append(usual[target])
            except (KeyError, TypeError):
                answers.append(_TRUEL_ANSWER.pack(adapters.as_int(target, "a seat, or None for the air")))

    return lane
