"""The fields of a view in a teacher's own game. `games/custom/view.rs` defines their layout."""

from __future__ import annotations

from typing import NamedTuple

# Each kind's code in the module `struct`, and its bytes.
CODES = {"int": "i", "double": "d", "bool": "?"}
_SIZES = {"int": 4, "double": 8, "bool": 1}


class Field(NamedTuple):
    name: str
    kind: str
    offset: int
    # A list's greatest length, or else 0.
    most: int

    def alignment(self) -> int:
        return max(_SIZES[self.kind], 4 * bool(self.most))

    def start(self) -> int:
        """Where its value or its first item lies. A list's length comes before that."""
        return self.offset + self.alignment() * bool(self.most)

    def end(self) -> int:
        return rounded_up(self.start() + max(self.most, 1) * _SIZES[self.kind], self.alignment())


def rounded_up(number: int, step: int) -> int:
    return -(-number // step) * step


def fields_of(layout: str) -> tuple[int, list[Field]]:
    """The size and the fields of a view, from what the arena tells a strategy's worker."""
    size, *fields = layout.split()
    parts = [field.split(":") for field in fields]
    return int(size), [Field(name, kind, int(offset), int(most)) for name, kind, offset, most in parts]
