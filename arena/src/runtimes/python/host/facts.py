"""Reads what a teacher's rules declare. Each complaint begins with the name of what is wrong, by which the
arena finds its line."""

from __future__ import annotations

import dataclasses
import inspect
import re
import sys
from collections.abc import Mapping
from numbers import Real
from typing import Annotated, Any, cast, get_args, get_origin, get_type_hints

from .adapters import BadAnswer, describe_value
from .views import Field, rounded_up

_KINDS: dict[object, str] = {int: "int", float: "double", bool: "bool"}
_READERS: dict[str, Any] = {"int": int, "float": float, "bool": "true".__eq__, "str": str}


def options_of(rules: type) -> dict[str, tuple[str, Any]]:
    """Each option's kind and its default."""
    parameters = list(inspect.signature(rules).parameters.values())
    if not parameters or parameters[0].default is not parameters[0].empty:
        raise BadAnswer("__init__ must take the rng first; write it as def __init__(self, rng):")
    options = {}
    for parameter in parameters[1:]:
        name, default = parameter.name, parameter.default
        kind = type(default).__name__
        if kind not in _READERS:
            fix = f"give it one that is an int, a float, a bool or a str, as in {name}=3"
            raise BadAnswer(f"__init__ has no default for its option {name} that --set could change; {fix}")
        # A default of 0 is often meant as any number.
        is_float = kind == "int" and parameter.annotation in (float, "float")
        options[name] = ("float", float(default)) if is_float else (kind, default)
    return options


def values_of(options: dict[str, tuple[str, Any]], given: str) -> dict[str, Any]:
    """`given` has a line for each option that is set, which the arena has checked."""
    lines = (line.partition(" ") for line in given.split("\n") if line)
    chosen = {name: _READERS[options[name][0]](text) for name, _, text in lines}
    return {name: chosen.get(name, default) for name, (_, default) in options.items()}


def view_class(game: Any) -> type:
    module = sys.modules[type(game).__module__]
    classes = [get_type_hints(game.view).get("return"), getattr(module, "View", None)]
    view: Any = next(filter(dataclasses.is_dataclass, classes), None) or type(game.view(0))
    if not dataclasses.is_dataclass(view):
        fix = "declare its fields in a class with @dataclass above it, and return one of those"
        raise BadAnswer(f"view gave a value of type {view.__name__}, which is no dataclass; {fix}")
    return cast(type, view)


def view_fields(view: type) -> list[Field]:
    hints = get_type_hints(view, include_extras=True)
    fields: list[Field] = []
    for declared in dataclasses.fields(view):
        field = Field(declared.name, *_type_of(declared.name, hints[declared.name]))
        fields.append(field._replace(offset=rounded_up(fields[-1].end() if fields else 0, field.alignment())))
    return fields


def _type_of(name: str, hint: Any) -> tuple[str, int, int]:
    inner, *notes = get_args(hint) if get_origin(hint) is Annotated else (hint,)
    is_list = list in (inner, get_origin(inner))
    item: Any = next(iter(get_args(inner)), None) if is_list else inner
    if item not in _KINDS:
        fix = "use int, float or bool, or a flat list of one of those, as in Annotated[list[int], 21]"
        raise BadAnswer(f"{name} has a type that a view can't hold; {fix}")
    most = next((note for note in notes if type(note) is int and note > 0), 0) * is_list
    if is_list and not most:
        fix = f"write it as Annotated[list[{item.__name__}], 21], after from typing import Annotated"
        raise BadAnswer(f"{name} is a list without its greatest length; {fix}")
    return _KINDS[item], 0, most


def _one_line(value: object) -> str:
    return (str(value).lower() if isinstance(value, bool) else str(value)).replace("\n", " ")


def describe(game: Any, fields: list[Field], options: dict[str, tuple[str, Any]]) -> str:
    """The reply that `plugin-api/src/abi/rules.rs` explains."""
    name = type(game).__name__
    for needed, example in [("seats", "2"), ("score_range", "(0, 1)")]:
        if not hasattr(game, needed):
            raise BadAnswer(f"{name} has no {needed}; add a line such as {needed} = {example} to the class")
    ends = game.score_range
    if not (isinstance(ends, (tuple, list)) and len(ends) == 2 and all(isinstance(end, Real) for end in ends)):
        raise BadAnswer(f"score_range is {describe_value(ends)}; make it a pair of numbers, (least, greatest)")
    names = game.move_names
    if not isinstance(names, (Mapping, list, tuple)):
        raise BadAnswer(f"move_names is {describe_value(names)}; make it a list of words, or a dict of them")
    lines = [
        f"name {name}",
        f"title {_one_line(game.title)}",
        "view " + "".join(f"{field.kind}[{field.most or ''}] {field.name};" for field in fields),
        f"seats {game.seats!r}",
        f"score_range {float(ends[0])!r} {float(ends[1])!r}",
        f"most_moves {game.most_moves!r}",
        f"has_secrets {_one_line(bool(game.has_secrets))}",
    ]
    lines += [f"option {kind} {option} {_one_line(default)}" for option, (kind, default) in options.items()]
    for number, word in names.items() if isinstance(names, Mapping) else enumerate(names):
        lines.append(f"move {int(number) if isinstance(number, int) else repr(number)} {_one_line(word)}")
    return "\n".join(lines)


def for_students(rules: type, view: type, source: str) -> str:
    """More lines for that reply: the two classes' docstrings, and the comment after each of the view's fields."""
    # A dataclass without a docstring is given its signature as one.
    texts = [own.__doc__ for own in (rules, view) if own.__doc__ and not own.__doc__.startswith(own.__name__ + "(")]
    lines = [f"about {line}" for line in "\n\n".join(map(inspect.cleandoc, texts)).splitlines()]
    body = re.search(rf"^( *)class {view.__name__}\b.*\n((?:\1[ \t].*\n|\s*\n)*)", source, re.MULTILINE)
    notes = re.findall(r"^\s+(\w+) *:[^#\n]*#(.*)", body[2] if body else "", re.MULTILINE)
    return "".join(f"\n{line}" for line in lines + [f"note {name} {note}" for name, note in notes])
