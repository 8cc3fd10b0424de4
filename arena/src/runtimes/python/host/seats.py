"""Holds a strategy's object for each seat that it has, and asks those one lane of a batch."""

from __future__ import annotations

from collections.abc import Callable
from struct import Struct
from typing import Any

from arena import Duellist, MazePlayer, PeterPlayer, Rng, Trueller, TruelStatus

from . import adapters
from .mailbox import PROGRESS, Mailbox

# It answers the questions of one call in order, and adds each answer to the list. Before each question,
# its index goes into the mailbox.
Lane = Callable[[int, memoryview, "list[bytes]"], None]

BASES: dict[str, type] = {"truel": Trueller, "duel": Duellist, "maze": MazePlayer, "peter": PeterPlayer}

_TICKET = Struct("<IIQ")
_TRUEL_QUESTION = Struct("<IIQ3d3IBBH8x")
_TRUEL_ANSWER = Struct("<i4x")


def lane_for(game: str, make: Callable[[], Any], mailbox: Mailbox, rng: Rng) -> Lane:
    if game == "truel":
        return _truel_lane(make, mailbox.head, rng)
    adapter = {"duel": adapters.duel, "maze": adapters.maze, "peter": adapters.peter}[game]
    strategies: dict[int, Any] = {}
    size = mailbox.question_size

    def lane(call: int, questions: memoryview, answers: list[bytes]) -> None:
        for mailbox.head[PROGRESS], start in enumerate(range(0, len(questions), size)):
            slot, seat, rng._state = _TICKET.unpack_from(questions, start)
            if call == 0:
                strategies[slot] = make()
            answer = adapter(call, seat, strategies[slot], questions[start + _TICKET.size : start + size], rng)
            answers.append(answer.ljust(mailbox.answer_size, b"\0"))

    return lane


def _truel_lane(make: Callable[[], Any], head: memoryview, rng: Rng) -> Lane:
    """A truel's calls take about a microsecond, so these two loops do as little as they can."""
    strategies: dict[int, Any] = {}
    game = TruelStatus()
    usual = {target: _TRUEL_ANSWER.pack(-1 if target is None else target) for target in (0, 1, 2, -1, None)}

    def lane(call: int, questions: memoryview, answers: list[bytes]) -> None:
        numbered: Any = enumerate(_TRUEL_QUESTION.iter_unpack(questions))
        if call == 0:
            for head[PROGRESS], fields in numbered:
                game._fields = fields
                rng._state = fields[2]
                strategies[fields[0]] = strategy = make()
                strategy.enter_game(fields[1], game)
            return
        for head[PROGRESS], fields in numbered:
            game._fields = fields
            rng._state = fields[2]
            target = strategies[fields[0]].shoot(game, rng)
            try:
                answers.append(usual[target])
            except (KeyError, TypeError):
                answers.append(_TRUEL_ANSWER.pack(adapters.as_int(target, "a seat, or None for the air")))

    return lane
