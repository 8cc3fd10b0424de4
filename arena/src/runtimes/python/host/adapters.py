"""Decodes a question of the duel, Maze or Schwarzer Peter, asks the strategy, and packs its answer.

The layouts are those of `plugin-api/src/abi`. `call` is the index in the game's table of calls. A view is
valid only during the call, so whatever a strategy could keep is copied out of it.
"""

from __future__ import annotations

from functools import lru_cache
from operator import index
from struct import Struct, unpack_from
from typing import Any

from arena import (
    Board,
    Card,
    Choice,
    Coordinate,
    Direction,
    Draw,
    DuelStatus,
    MazeState,
    Move,
    PeterStatus,
    Player,
    Rng,
    Slide,
)
from arena.maze_parts import TILES


class BadAnswer(Exception):
    """An answer has the wrong type. The text follows the entry's name, and says how to fix it."""


def as_int(answer: object, expected: str) -> int:
    """The answer as an integer of 32 bits. One that is too large for that stays illegal in every game.

    `expected` ends the complaint about any other type: "returned 'left'; return {expected}".
    """
    try:
        number = index(answer)  # type: ignore[arg-type]  # Finding out the type is the point.
    except TypeError:
        cause = ", perhaps because a `return` is missing" if answer is None else ""
        raise BadAnswer(f"returned {describe_value(answer)}{cause}; return {expected}") from None
    return number if -(2**31) <= number < 2**31 else 2**31 - 1


def describe_value(value: object) -> str:
    # Other types are only named, because their `repr` may be long, or be the student's own code.
    if value is None or type(value) in (bool, float):
        return repr(value)
    if type(value) is str:
        return f"the text {value[:30]!r}"
    return f"a value of type {type(value).__name__}"


_DUEL_VIEW = Struct("<7I12x")
_DUEL_ANSWER = Struct("<iIQ")
_DUEL_ENTER_GAME = 0
# All statuses share this count, so that a leaf read through one from an earlier turn is counted too.
_leaves_read = [0]


def duel(call: int, seat: int, strategy: Any, view: memoryview, rng: Rng) -> bytes:
    """Answers `enter_game` or `choose`."""
    game = DuelStatus.__new__(DuelStatus)
    game._depth, game._branches, game._level, game._node, least, most, count = _DUEL_VIEW.unpack_from(view)
    game._range = (least, most)
    game._leaves = memoryview(bytes(view[_DUEL_VIEW.size : _DUEL_VIEW.size + 4 * count])).cast("I")
    game._read = _leaves_read
    _leaves_read[0] = 0
    if call == _DUEL_ENTER_GAME:
        strategy.enter_game(seat, game)
        return _DUEL_ANSWER.pack(0, 0, _leaves_read[0])
    before = rng._state
    branch = as_int(strategy.choose(game, rng), "the number of a branch, as an int")
    return _DUEL_ANSWER.pack(branch, rng._state != before, _leaves_read[0])


_MAZE_VIEW = Struct("<9i28x")
_MAZE_PLAYER = Struct("<5i")
_MAZE_TILES_OFFSET = _MAZE_VIEW.size + 8 * _MAZE_PLAYER.size
_MAZE_ANSWER = Struct("<5iI")
_MAZE_START, _MAZE_TAKE_TURN, _MAZE_NEXT_GOAL = range(3)
_NO_SLIDE = -1


def maze(call: int, seat: int, strategy: Any, view: memoryview, rng: Rng) -> bytes:
    """Answers `setup` with the state, `take_turn`, `setup` without the state, or `win`."""
    if call == _MAZE_TAKE_TURN:
        before = rng._state
        numbers = _numbers_of(strategy.take_turn(_maze_state(view), rng))
        return _MAZE_ANSWER.pack(*numbers, rng._state != before)
    row, column, won = _MAZE_VIEW.unpack_from(view)[6:]
    if call == _MAZE_START:
        strategy.setup(_maze_state(view), Coordinate(row, column))
    elif call == _MAZE_NEXT_GOAL:
        strategy.setup(None, Coordinate(row, column))
    else:
        strategy.win(won != 0)
    return b""


def _maze_state(view: memoryview) -> MazeState:
    rows, columns, spare, last_index, last_direction, player_count = _MAZE_VIEW.unpack_from(view)[:6]
    tiles = [TILES[sides] for sides in view[_MAZE_TILES_OFFSET : _MAZE_TILES_OFFSET + rows * columns]]
    packed_players = view[_MAZE_VIEW.size : _MAZE_VIEW.size + player_count * _MAZE_PLAYER.size]
    players = [
        Player(seat, Coordinate(row, column), Coordinate(home_row, home_column))
        for seat, row, column, home_row, home_column in _MAZE_PLAYER.iter_unpack(packed_players)
    ]
    last = None if last_direction == _NO_SLIDE else Slide(last_index, Direction(last_direction))
    return MazeState(Board(columns, tiles, TILES[spare]), players, last)


def _numbers_of(choice: object) -> list[int]:
    """The slide's index and direction, the degrees, and the destination's row and column."""
    if choice is None:
        return [0, _NO_SLIDE, 0, 0, 0]
    if isinstance(choice, Move):
        raise BadAnswer("returned a Move, which doesn't say where to walk; return move.to(place)")
    if not isinstance(choice, Choice):
        raise BadAnswer(f"returned {describe_value(choice)}; return move.to(place), or None to pass")
    return [
        *_parts_of(choice.slide, 2, "slide", "a Slide(index, direction)"),
        *_parts_of((choice.rotation,), 1, "rotation", "a Rotation"),
        *_parts_of(choice.destination, 2, "destination", "a Coordinate(row, column) of two ints"),
    ]


def _parts_of(field: Any, count: int, name: str, expected: str) -> list[int]:
    try:
        if len(field) == count:
            return [as_int(part, expected) for part in field]
    except (TypeError, BadAnswer):
        pass
    raise BadAnswer(f"returned a Choice whose {name} has the wrong type; give it {expected}")


_PETER_VIEW = Struct("<12s4s4B2H4H16x")
_PETER_ANSWER = Struct("<12siI4x")
_PETER_ENTER_GAME, _PETER_ARRANGE = range(2)
_CARDS = {card._code: card for card in Card.deck()}


def peter(call: int, seat: int, strategy: Any, view: memoryview, rng: Rng) -> bytes:
    """Answers `enter_game`, `arrange` or `draw`."""
    game = _peter_status(view)
    if call == _PETER_ENTER_GAME:
        strategy.enter_game(seat, game)
        return b""
    before = rng._state
    if call == _PETER_ARRANGE:
        return _PETER_ANSWER.pack(_arranged(strategy, game, rng), 0, rng._state != before)
    position = as_int(strategy.draw(game, rng), "a position in the giver's hand, as an int")
    return _PETER_ANSWER.pack(b"", position, rng._state != before)


def _peter_status(view: memoryview) -> PeterStatus:
    hand, sizes, players, me, drawer, giver, laid_down, draw_count, *out_after = _PETER_VIEW.unpack_from(view)
    game = PeterStatus.__new__(PeterStatus)
    game._me = me
    game._hand = tuple([_CARDS[code] for code in hand[: sizes[me]]])
    game._hand_sizes = sizes[:players]
    game._drawer = drawer
    game._giver = giver
    game._laid_down = laid_down
    game._draws = tuple(map(_unpack_draw, unpack_from(f"<{draw_count}H", view, _PETER_VIEW.size)))
    game._out_after = out_after
    return game


# Every question repeats all the draws so far, and only a few hundred different ones are possible.
@lru_cache(maxsize=None)
def _unpack_draw(bits: int) -> Draw:
    return Draw(bits & 3, bits >> 2 & 3, bits >> 4 & 15, bits >> 8 & 15, bits >> 12 & 1 == 1)


def _arranged(strategy: Any, game: PeterStatus, rng: Rng) -> bytes:
    hand = list(game.hand())
    size = len(hand)
    returned = strategy.arrange(hand, game, rng)
    # Returning the very list that it was given is needless, but does what the student meant.
    if returned is not None and returned is not hand:
        raise BadAnswer(
            f"returned {describe_value(returned)} from arrange, which must reorder `hand` in place; "
            "write `hand[:] = new_order`, and return nothing"
        )
    if len(hand) != size:
        raise BadAnswer(f"changed the size of its hand from {size} to {len(hand)}; only reorder the cards")
    for card in hand:
        if not isinstance(card, Card):
            raise BadAnswer(f"put {describe_value(card)} in its hand; only reorder the cards")
    return bytes([card._code for card in hand])
