"""The small values of Maze: places, directions, slides, rotations and tiles."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple


class Coordinate(NamedTuple):
    """A place on the board. Row 0 is at the top, and column 0 at the left. They sort by row first."""

    row: int
    column: int

    def distance_squared(self, other: Coordinate) -> int:
        """The square of the straight distance, which is what breaks a tie at the end."""
        down = self[0] - other[0]
        across = self[1] - other[1]
        return down * down + across * across

    def __str__(self) -> str:
        return f"({self.row}, {self.column})"


class Direction(IntEnum):
    """A side of a tile, or the way in which a line slides. Up is towards row 0."""

    UP = 0
    LEFT = 1
    DOWN = 2
    RIGHT = 3

    def opposite(self) -> Direction:
        """The other way."""
        return _DIRECTIONS[self ^ 2]

    def is_horizontal(self) -> bool:
        """Whether it slides a row, and not a column."""
        return self & 1 == 1


class Slide(NamedTuple):
    """One row or column, moved by one place. Only those with an even index can move.

    `index` is the row for left and right, and the column for up and down.
    """

    index: int  # type: ignore[assignment]  # This hides the method of tuples, which a slide doesn't need.
    direction: Direction

    def opposite(self) -> Slide:
        """The slide that undoes this one."""
        return Slide(self.index, self.direction.opposite())

    def __str__(self) -> str:
        line = "row" if self.direction.is_horizontal() else "column"
        return f"{line} {self.index} {self.direction.name.lower()}"


class Rotation(IntEnum):
    """How far the spare tile is turned, counter-clockwise. `Rotation(90)` is `Rotation.QUARTER`."""

    NONE = 0
    QUARTER = 90
    HALF = 180
    THREE_QUARTERS = 270

    def degrees(self) -> int:
        """0, 90, 180 or 270."""
        return int(self)


_DIRECTIONS = tuple(Direction)
_ROTATIONS = tuple(Rotation)
# A connector's index is the bits of its open sides.
_CONNECTORS = " ╵╴┘╷│┐┤╶└─┴┌├┬┼"


class Tile(NamedTuple):
    """A tile. It prints as its connector, such as `┌`. `sides` has a bit for each open `Direction`."""

    sides: int

    @staticmethod
    def from_char(connector: str) -> Tile:
        """The tile that one of `│─┐└┌┘┬├┴┤┼` stands for."""
        if len(connector) != 1 or connector not in "│─┐└┌┘┬├┴┤┼":
            raise ValueError(f"a tile is one of │─┐└┌┘┬├┴┤┼, but this is {connector!r}")
        return Tile(_CONNECTORS.index(connector))

    def is_open(self, side: Direction) -> bool:
        """Whether a path leaves it on this side."""
        return self.sides >> side & 1 == 1

    def rotated(self, rotation: Rotation) -> Tile:
        """This tile, turned counter-clockwise."""
        turned = self.sides << (rotation // 90)
        return TILES[(turned | turned >> 4) & 15]

    def rotations(self) -> tuple[Rotation, ...]:
        """The rotations that give different tiles, each by its smallest angle."""
        if self.sides == 0b1111:
            return _ROTATIONS[:1]
        return _ROTATIONS[:2] if self.sides in (0b0101, 0b1010) else _ROTATIONS

    def __repr__(self) -> str:
        return _CONNECTORS[self.sides]


# Looking a tile up by its sides is quicker than making it.
TILES = tuple(Tile(sides) for sides in range(16))
