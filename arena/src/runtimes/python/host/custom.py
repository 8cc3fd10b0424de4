"""Asks a strategy for a teacher's own game. The layout is that of `plugin-api/src/abi/custom.rs`."""

from __future__ import annotations

import dataclasses
import dis
import keyword
import sys
from collections.abc import Callable
from struct import Struct, error
from typing import Any

from arena import Rng

from .adapters import BadAnswer, as_int
from .mailbox import PROGRESS, Mailbox
from .views import CODES, Field, fields_of

# The ticket and the count of the legal moves come before the view.
_HEAD, _HEAD_BYTES = "<IIQI4x", 24
_ANSWER = Struct("<i4x")


def _view_class(strategy: type, fields: list[Field]) -> Any:
    """The strategy's own `View`, which may have methods of its author's, or else one like it."""
    names = [field.name + "_" * keyword.iskeyword(field.name) for field in fields]
    own: Any = getattr(sys.modules[strategy.__module__], "View", None)
    declared = dataclasses.fields(own) if dataclasses.is_dataclass(own) else ()
    if [field.name for field in declared] != names or not dataclasses.is_dataclass(own):
        return dataclasses.make_dataclass("View", names)
    make: Any = own
    by_name = any(getattr(field, "kw_only", False) for field in declared)
    return (lambda *values: make(**dict(zip(names, values)))) if by_name else make


def _refuse_another_games(strategy: Any, view: Any) -> None:
    """A strategy needn't declare its game. If it reads nothing like this one's fields, it is for another."""
    code = getattr(strategy.choose, "__code__", None)
    declares = {"GAME", "View"} & set(vars(sys.modules[strategy.__module__]))
    if declares or code is None or code.co_argcount < 2:
        return
    steps = list(dis.get_instructions(code))
    stored = [step.argval for step in steps if step.opname.startswith("STORE_FAST")]
    if any(code.co_varnames[1] in (name if isinstance(name, tuple) else [name]) for name in stored):
        return
    read = [
        then.argval
        for step, then in zip(steps, steps[1:])
        if step.opname.startswith("LOAD_FAST") and then.opname == "LOAD_ATTR"
        # Since Python 3.13 one step may load two variables.
        if (step.argval[-1] if isinstance(step.argval, tuple) else step.argval) == code.co_varnames[1]
    ]
    names = [field.name for field in dataclasses.fields(view)]
    if read and not any(name in names or hasattr(view, name) or _is_slip(name, names) for name in read):
        has = ", ".join(names) or "no fields"
        fix = "start one for this game with arena new NAME --class DIR"
        raise BadAnswer(f"a strategy for another game: it reads {read[0]}, but the view has {has}; {fix}")


def _is_slip(name: str, names: list[str]) -> bool:
    """A slip of the pen is left to fail in play, where it gets its line."""
    import difflib

    return bool(difflib.get_close_matches(name, names, cutoff=0.8))


def lane_for(
    layout: str, make: Any, mailbox: Mailbox, rng: Rng
) -> Callable[[int, int, int, list[bytes]], None]:
    view_size, fields = fields_of(layout)
    make_view = _view_class(make, fields)
    _refuse_another_games(make, make_view)
    questions, head, size = mailbox.questions, mailbox.head, mailbox.question_size
    # One call reads the head, each number of the view, and each list's length.
    form, at = _HEAD, 0
    for field in fields:
        code = "I" if field.most else CODES[field.kind]
        form += f"{field.offset - at}x{code}"
        at = field.offset + Struct(code).size
    read = Struct(form).unpack_from
    cells = {kind: questions.cast(code) for kind, code in CODES.items()}  # type: ignore[call-overload]
    lists = [
        (place, cells[field.kind], _HEAD_BYTES + field.start(), cells[field.kind].itemsize)
        for place, field in enumerate(fields)
        if field.most
    ]
    ints, legal_start = cells["int"], _HEAD_BYTES + view_size
    strategies: list[Any] = [None] * mailbox.capacity
    pack = _ANSWER.pack

    def lane(call: int, first: int, end: int, answers: list[bytes]) -> None:
        if call == 0:
            for row in range(first, end):
                head[PROGRESS] = row
                slot, seat, rng._state = read(questions, row * size)[:3]
                strategies[slot] = strategy = make()
                strategy.enter_game(seat)
            return
        for row in range(first, end):
            head[PROGRESS] = row
            at = row * size
            slot, _, rng._state, count, *values = read(questions, at)
            for place, items, offset, width in lists:
                start = (at + offset) // width
                values[place] = items[start : start + values[place]].tolist()
            start = (at + legal_start) >> 2
            chosen = strategies[slot].choose(make_view(*values), ints[start : start + count].tolist(), rng)
            try:
                answers.append(pack(chosen))
            except error:
                legal = ints[start : start + min(count, 20)].tolist()
                listed = ", ".join(map(str, legal)) + ", …" * (count > len(legal))
                answers.append(pack(as_int(chosen, f"one of the legal moves, which were {listed}")))

    return lane
