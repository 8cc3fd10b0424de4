"""Holds a teacher's games in flight, and takes them a step further, as `plugin-api/src/abi/rules.rs` does.

The arena checks the values that the rules give. This checks their types, and only once packing them has failed.
Each complaint begins with the name of the method that is at fault.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from numbers import Integral
from operator import attrgetter
from struct import Struct, error, pack
from typing import Any

from arena import Rng

from . import facts
from .adapters import BadAnswer, describe_value
from .mailbox import PROGRESS, Mailbox
from .views import CODES, Field, rounded_up

_MESSAGE = Struct("<16xQ")
_REQUEST = Struct("<IBBxxQ6i")
_STEP_HEAD = Struct("<4I")
_SCORES = Struct("<6d")
_MOST_TEXT_BYTES = 16 << 10
_SEATS_IN = [tuple(seat for seat in range(6) if bits >> seat & 1) for bits in range(64)]
_PACKING_ERRORS = (error, TypeError, AttributeError, OverflowError)


class _Packers(dict[int, Callable[..., bytes]]):
    """For each length of a list, a function that packs it. `form` gives its format."""

    def __init__(self, form: Callable[[int], str]) -> None:
        self.form = form

    def __missing__(self, length: int) -> Callable[..., bytes]:
        return self.setdefault(length, Struct(self.form(length)).pack)


_MOVES = _Packers(lambda length: f"<{length}i{length % 2 * 4}x")


def _getter(names: list[str]) -> Callable[[object], Any]:
    # With fewer than two names, `attrgetter` gives no tuple.
    return attrgetter(*names) if len(names) > 1 else lambda view: [getattr(view, name) for name in names]


def _items_form(field: Field) -> Callable[[int], str]:
    return lambda length: f"<I{field.alignment() - 4}x{length}{CODES[field.kind]}"


def _listed(method: str, given: Any, what: str) -> list[Any]:
    if not isinstance(given, Iterable) or isinstance(given, (str, dict)):
        cause = ", perhaps because a `return` is missing" if given is None else ""
        raise BadAnswer(f"{method} gave {describe_value(given)}{cause}; return a list of {what}")
    return list(given)


def _check_numbers(source: str, values: list[Any], kind: str) -> None:
    for value in values:
        try:
            pack("<" + CODES[kind], value)
        except _PACKING_ERRORS:
            wanted = "an int within ±2,147,483,647" if kind == "int" else "a number"
            shown = value if isinstance(value, Integral) else describe_value(value)
            raise BadAnswer(f"{source} {shown}; it must be {wanted}") from None


class Table:
    def __init__(self, rules: Any, source: str, mailbox: Mailbox, rng: Rng) -> None:
        self.rules, self.source, self.mailbox, self.rng = rules, source, mailbox, rng
        self.games: dict[int, Any] = {}
        # For what `to_move` gives: the step's head, and the seats in order.
        self.steps: dict[tuple[Any, ...], tuple[bytes, tuple[int, ...]]] = {}

    def answer(self, call: int) -> bytes:
        (length,) = _MESSAGE.unpack_from(self.mailbox.questions)
        body = self.mailbox.questions[_MESSAGE.size :]
        if call == 0:
            return self.describe(str(body[:length], "utf-8")).encode(errors="replace")
        return b"".join(self.advance(body[: length * _REQUEST.size]))

    def describe(self, given: str) -> str:
        options = facts.options_of(self.rules)
        self.options = facts.values_of(options, given)
        game = self.rules(self.rng, **self.options)
        view = facts.view_class(game)
        self.fields = fields = facts.view_fields(view)
        described = facts.describe(game, fields, options) + facts.for_students(self.rules, view, self.source)
        self.seats, self.score_range, self.most_moves = game.seats, game.score_range, game.most_moves
        self.view_size = rounded_up(fields[-1].end() if fields else 0, 8)
        # A list is packed by itself first, and then takes its place as bytes, which `struct` cuts or pads.
        form, at = "<II", 0
        for field in fields:
            code = f"{field.end() - field.offset}s" if field.most else CODES[field.kind]
            form, at = f"{form}{field.offset - at}x{code}", field.end()
        self.pack_view = Struct(f"{form}{self.view_size - at}x").pack
        self.lists = [(place, _Packers(_items_form(own))) for place, own in enumerate(fields) if own.most]
        self.values_of = _getter([field.name for field in fields])
        return described

    def advance(self, requests: memoryview) -> list[bytes]:
        """Most of the rules' time goes here, so the usual step calls nothing but the teacher's methods."""
        head, games, rng, steps, size = self.mailbox.head, self.games, self.rng, self.steps, self.view_size
        values_of, lists, pack_view, most = self.values_of, self.lists, self.pack_view, self.most_moves
        parts: list[bytes] = []
        add = parts.append
        for head[PROGRESS], request in enumerate(_REQUEST.iter_unpack(requests)):
            slot, moved, tell, rng._state = request[:4]
            if moved:
                game = games[slot]
                moves = {}
                for seat in _SEATS_IN[moved]:
                    moves[seat] = request[4 + seat]
                game.play(moves, rng)
            else:
                game = games[slot] = self.rules(rng, **self.options)
                if game.seats != self.seats or game.score_range != self.score_range:
                    name = "seats" if game.seats != self.seats else "score_range"
                    raise BadAnswer(f"{name} differs from game to game; let it depend only on the options")
            given = game.to_move()
            step = steps.get(tuple(given)) if type(given) is list else None
            step_head, seats = step or self.step_of(given)
            start = len(parts)
            add(step_head)
            for seat in seats:
                legal = game.legal_moves(seat)
                if type(legal) is not list:
                    legal = _listed("legal_moves", legal, "moves")
                view = game.view(seat)
                try:
                    values = values_of(view)
                    if lists:
                        values = list(values)
                        for place, packers in lists:
                            items = values[place]
                            values[place] = packers[len(items)](len(items), *items)
                    count = len(legal)
                    add(pack_view(count, size, *values))
                    add(_MOVES[count](*legal) if count <= most else _MOVES[most](*legal[:most]))
                except _PACKING_ERRORS:
                    self.check_types(seat, view, legal)
                    raise
            if tell or not seats:
                self.finish_step(game, bool(tell), parts, start)
                if not seats:
                    del games[slot]
        return parts

    def step_of(self, given: object) -> tuple[bytes, tuple[int, ...]]:
        seats = _listed("to_move", given, "seats, such as [0], or [] once the game is over")
        for seat in seats:
            if not isinstance(seat, Integral) or not 0 <= int(seat) < self.seats:
                shown = seat if isinstance(seat, Integral) else describe_value(seat)
                raise BadAnswer(f"to_move gave the seat {shown}; the game's seats are 0 to {self.seats - 1}")
        bits = sum({1 << int(seat) for seat in seats})
        return self.steps.setdefault(tuple(seats), (_STEP_HEAD.pack(bits, 0, 0, 0), _SEATS_IN[bits]))

    def finish_step(self, game: Any, tell: bool, parts: list[bytes], start: int) -> None:
        """Adds the scores and the texts, and their numbers to the step's head, which is at `start`."""
        bits = _STEP_HEAD.unpack(parts[start])[0]
        scores = []
        if not bits:
            scores = _listed("scores", game.scores(), "numbers, one for each seat")
            _check_numbers("scores gave", scores, "double")
            parts.append(_SCORES.pack(*(scores + [0] * 6)[:6]))
        texts = []
        for method in ("sentence", "picture"):
            text = getattr(game, method)() if tell else ""
            if not isinstance(text, str):
                raise BadAnswer(f'{method} gave {describe_value(text)}; return a str, which may be ""')
            texts.append(text.encode(errors="replace")[:_MOST_TEXT_BYTES])
        both = b"".join(texts)
        parts.append(both.ljust(rounded_up(len(both), 8), b"\0"))
        parts[start] = _STEP_HEAD.pack(bits, len(scores), *map(len, texts))

    def check_types(self, seat: int, view: object, legal: list[Any]) -> None:
        _check_numbers(f"legal_moves gave seat {seat} the move", legal, "int")
        for field in self.fields:
            if not hasattr(view, field.name):
                raise BadAnswer(f"view gave {describe_value(view)}; return the dataclass that has {field.name}")
            value = getattr(view, field.name)
            if field.most and not (hasattr(value, "__len__") and isinstance(value, Iterable)):
                raise BadAnswer(f"view gave {field.name} {describe_value(value)}; it must be a list")
            source = f"view gave {field.name} the " + ("item" if field.most else "value")
            _check_numbers(source, list(value) if field.most else [value], field.kind)
