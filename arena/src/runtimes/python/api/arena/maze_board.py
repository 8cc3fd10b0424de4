"""Maze's board, and sets of its places.

Both are kept as big integers with a bit for each place, row after row. A slide, or one step of a search
from all the places reached so far, is then a few operations.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import overload

from .maze_parts import TILES, Coordinate, Direction, Rotation, Slide, Tile

_MAX_SIDE = 64
# For each side, a table for `bytes.translate` that turns a tile into the digit 1 if that side is open.
_DIGITS = [(b"0" * run + b"1" * run) * (128 // run) for run in (1, 2, 4, 8)]


class _Shape:
    """What all the boards of one size have in common."""

    __slots__ = ("columns", "first_column", "lines", "places", "rows")

    def __init__(self, rows: int, columns: int) -> None:
        self.rows = rows
        self.columns = columns
        self.places = [Coordinate(row, column) for row in range(rows) for column in range(columns)]
        self.first_column = sum(1 << (row * columns) for row in range(rows))
        # Each slide has the bits of its line, and the indices where a tile enters and where one leaves.
        self.lines: dict[Slide, tuple[int, int, int]] = {}
        for row in range(0, rows, 2):
            first = row * columns
            last = first + columns - 1
            line = ((1 << columns) - 1) << first
            self.lines[Slide(row, Direction.LEFT)] = (line, last, first)
            self.lines[Slide(row, Direction.RIGHT)] = (line, first, last)
        for column in range(0, columns, 2):
            last = (rows - 1) * columns + column
            line = self.first_column << column
            self.lines[Slide(column, Direction.UP)] = (line, last, column)
            self.lines[Slide(column, Direction.DOWN)] = (line, column, last)


_shape_of = lru_cache(maxsize=16)(_Shape)


class Places(Sequence[Coordinate]):
    """Some of a board's places, in the order of rows, and then of columns.

    `place in places` is quick. `len` and `for` work as usual, and `a | b` has the places of both.
    """

    __slots__ = ("_bits", "_shape")

    def __init__(self, shape: _Shape, bits: int) -> None:
        self._shape = shape
        self._bits = bits

    def __contains__(self, place: object) -> bool:
        if not isinstance(place, tuple):
            return False
        row, column = place
        columns = self._shape.columns
        return bool(row >= 0 and 0 <= column < columns and self._bits >> int(row * columns + column) & 1)

    def __iter__(self) -> Iterator[Coordinate]:
        places = self._shape.places
        bits = self._bits
        while bits:
            lowest = bits & -bits
            yield places[lowest.bit_length() - 1]
            bits ^= lowest

    def __len__(self) -> int:
        return bin(self._bits).count("1")

    def __bool__(self) -> bool:
        return self._bits != 0

    @overload
    def __getitem__(self, index: int) -> Coordinate: ...

    @overload
    def __getitem__(self, index: slice) -> list[Coordinate]: ...

    def __getitem__(self, index: int | slice) -> Coordinate | list[Coordinate]:
        return list(self)[index]

    def __or__(self, other: Places) -> Places:
        return Places(self._shape, self._bits | other._bits) if isinstance(other, Places) else NotImplemented

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Places) and list(self) == list(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return f"Places({', '.join(map(str, self))})"


class Board:
    """The tiles and the spare. A board never changes: `after` gives a new one.

        board = Board.parse(["┌─┐", "│┼┘"], spare="└")
        board.after(Slide(0, Direction.RIGHT), Rotation.QUARTER).reachable(Coordinate(1, 1))
    """

    # `_open` has a set of places for each direction: those whose tile is open on that side.
    __slots__ = ("_open", "_shape", "_spare")

    def __init__(self, columns: int, tiles: Sequence[Tile], spare: Tile) -> None:
        """Makes a board from its tiles, row after row."""
        rows = len(tiles) // max(columns, 1)
        if not (1 <= rows <= _MAX_SIDE and 1 <= columns <= _MAX_SIDE and rows * columns == len(tiles)):
            raise ValueError(f"{len(tiles)} tiles in {columns} columns are no rectangle of 1 to 64 a side")
        last_first = bytes([tile.sides for tile in reversed(tiles)])
        self._shape = _shape_of(rows, columns)
        self._open = tuple([int(last_first.translate(digits), 2) for digits in _DIGITS])
        self._spare = spare

    @staticmethod
    def parse(rows: Sequence[str], spare: str) -> Board:
        """Makes a board for your own tests, from rows of the connectors `│─┐└┌┘┬├┴┤┼`."""
        if len({len(row) for row in rows}) != 1:
            raise ValueError("a board needs at least one row, and all its rows need the same length")
        tiles = [Tile.from_char(connector) for row in rows for connector in row]
        return Board(len(rows[0]), tiles, Tile.from_char(spare))

    def rows(self) -> int:
        """How many rows it has."""
        return self._shape.rows

    def columns(self) -> int:
        """How many columns it has."""
        return self._shape.columns

    def spare(self) -> Tile:
        """The tile that the next slide pushes in."""
        return self._spare

    def contains(self, place: Coordinate) -> bool:
        """Whether this place is on it."""
        row, column = place
        return 0 <= row < self._shape.rows and 0 <= column < self._shape.columns

    def tile(self, place: Coordinate) -> Tile | None:
        """The tile at a place, or None off the board."""
        return self._tile_at(self._index(place)) if self.contains(place) else None

    def tiles(self) -> list[Tile]:
        """All its tiles, row after row."""
        return [self._tile_at(index) for index in range(len(self._shape.places))]

    def slides(self) -> list[Slide]:
        """Every slide that it has: each even row left and right, then each even column up and down."""
        return list(self._shape.lines)

    def can_slide(self, slide: Slide) -> bool:
        """Whether this is one of its `slides`."""
        return slide in self._shape.lines

    def entrance(self, slide: Slide) -> Coordinate:
        """Where a slide pushes the spare in."""
        index, direction = slide
        if direction.is_horizontal():
            return Coordinate(index, self._shape.columns - 1 if direction == Direction.LEFT else 0)
        return Coordinate(self._shape.rows - 1 if direction == Direction.UP else 0, index)

    def carried(self, place: Coordinate, slide: Slide) -> Coordinate:
        """Where a slide carries someone who stands at `place`. Whoever falls off lands on the new tile."""
        row, column = place
        index, direction = slide
        if index != (row if direction.is_horizontal() else column):
            return place
        down, right = ((-1, 0), (0, -1), (1, 0), (0, 1))[direction]
        moved = Coordinate(row + down, column + right)
        return moved if self.contains(moved) else self.entrance(slide)

    def after(self, slide: Slide, rotation: Rotation) -> Board:
        """The board after a slide pushes the spare in, turned. A slide that it lacks changes nothing."""
        shape = self._shape
        found = shape.lines.get(slide)
        if found is None:
            return self
        line, entering, leaving = found
        step = 1 if slide[1] & 1 else shape.columns
        pushed = self._spare.rotated(rotation).sides
        sides = []
        for bits in self._open:
            moving = bits & line
            moved = moving >> step if entering > leaving else moving << step
            sides.append(bits ^ moving | moved & line | (pushed & 1) << entering)
            pushed >>= 1
        board = Board.__new__(Board)
        board._shape = shape
        board._open = tuple(sides)
        board._spare = self._tile_at(leaving)
        return board

    def reachable(self, start: Coordinate) -> Places:
        """All the places that can be walked to from `start`, itself included. Off the board it has none."""
        return Places(self._shape, self._flood(self._bit(start)))

    def _destinations(self, start: Coordinate) -> Places:
        """The reachable places without `start`, since a player must move."""
        bit = self._bit(start)
        return Places(self._shape, self._flood(bit) ^ bit)

    def _flood(self, reached: int) -> int:
        up, left, down, right = self._open
        columns = self._shape.columns
        linked_right = right & (left & ~self._shape.first_column) >> 1
        linked_below = down & up >> columns
        while True:
            across = reached | (reached & linked_right) << 1 | (reached >> 1) & linked_right
            further = across | (across & linked_below) << columns | (across >> columns) & linked_below
            if further == reached:
                return reached
            reached = further

    def _index(self, place: Coordinate) -> int:
        # A shift by one of numpy's integers would overflow, so this makes a plain one.
        return int(place[0] * self._shape.columns + place[1])

    def _bit(self, place: Coordinate) -> int:
        return 1 << self._index(place) if self.contains(place) else 0

    def _tile_at(self, index: int) -> Tile:
        up, left, down, right = self._open
        return TILES[
            up >> index & 1 | (left >> index & 1) << 1 | (down >> index & 1) << 2 | (right >> index & 1) << 3
        ]

    def _key(self) -> tuple[object, ...]:
        return (self._shape.rows, self._shape.columns, self._open, self._spare)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        connectors = "".join(map(str, self.tiles()))
        columns = self.columns()
        rows = [connectors[start : start + columns] for start in range(0, len(connectors), columns)]
        return f"Board.parse({rows}, spare='{self._spare}')"
