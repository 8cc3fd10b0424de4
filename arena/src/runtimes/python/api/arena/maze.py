"""Maze: slide a row or a column, walk to your treasures, and get home first.

`MazeState.moves` lists all that you can do, and a `Board` lets you look further ahead.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import NamedTuple

from .maze_board import Board, Places
from .maze_parts import Coordinate, Rotation, Slide
from .rng import Rng


class MazePlayer(ABC):
    """A strategy for Maze. Each seat of each game gets a new object, made without arguments."""

    __slots__ = ()

    @abstractmethod
    def setup(self, state: MazeState | None, goal: Coordinate) -> None:
        """Gives you a goal: at the start with the state, and with None each time that you reach one.

        The last goal is your home. Nobody else sees your goal.
        """

    @abstractmethod
    def take_turn(self, state: MazeState, rng: Rng) -> Choice | None:
        """Called on each of your turns. None passes. An illegal move ejects you from the game."""

    def win(self, won: bool) -> None:
        """Called when the game is over."""


class Player(NamedTuple):
    """What everyone knows about a player. `seat` is its place in the first round, and never changes."""

    seat: int
    position: Coordinate
    home: Coordinate


class Choice(NamedTuple):
    """What a player does with a turn: slide, push the spare in, and walk. `Move.to` makes one.

    The slide is any but the one that undoes the last. The destination is on the board as it is after the
    slide, and is not where the slide leaves you.
    """

    slide: Slide
    rotation: Rotation
    destination: Coordinate


class Move(NamedTuple):
    """A legal slide and rotation, with all the places that you could then walk to. There may be none."""

    slide: Slide
    rotation: Rotation
    destinations: Places

    def to(self, destination: Coordinate) -> Choice:
        """The choice that makes this move, and walks to `destination`."""
        return Choice(self.slide, self.rotation, destination)


class MazeState:
    """All that a player sees, but its own goal. No method changes it: `after` gives a new one.

    `board` has the tiles and the spare. `players` has those still in the game, in the order of their
    turns, and you are the first. `last` is the latest slide by anyone, or None.
    """

    __slots__ = ("board", "last", "players")

    def __init__(
        self,
        board: Board,
        players: Iterable[Player] = (),
        last: Slide | None = None,
        *,
        homes: Iterable[Coordinate] = (),
    ) -> None:
        """Makes a state. In your own tests, `homes` can stand for `players` at the start of a game.

            MazeState(board=Board.parse(["┌─┐", "│┼┘"], spare="└"), homes=[Coordinate(1, 1)])
        """
        self.board = board
        self.players = tuple(players) or tuple(Player(seat, home, home) for seat, home in enumerate(homes))
        self.last = last
        if not self.players:
            raise ValueError("a state needs at least one player; give it `players` or `homes`")

    def me(self) -> Player:
        """The player whose turn it is."""
        return self.players[0]

    def legal_slides(self) -> list[Slide]:
        """The board's slides, without the one that undoes the last."""
        undo = None if self.last is None else self.last.opposite()
        return [slide for slide in self.board.slides() if slide != undo]

    def moves(self) -> list[Move]:
        """Each legal slide, with each rotation that gives another tile, and where you could go then."""
        board = self.board
        position = self.me().position
        rotations = board.spare().rotations()
        moves = []
        for slide in self.legal_slides():
            start = board.carried(position, slide)
            for rotation in rotations:
                moves.append(Move(slide, rotation, board.after(slide, rotation)._destinations(start)))
        return moves

    def after_slide(self, slide: Slide, rotation: Rotation) -> MazeState:
        """The state after a slide, which carries everyone on its line, and before you walk."""
        board = self.board
        if not board.can_slide(slide):
            return self
        players = [Player(seat, board.carried(place, slide), home) for seat, place, home in self.players]
        return MazeState(board.after(slide, rotation), players, slide)

    def after(self, choice: Choice | None) -> MazeState:
        """The state after your whole turn, with you as the last player. None passes.

        It raises ValueError, with the reason, if the choice is illegal.
        """
        if choice is None:
            return MazeState(self.board, (*self.players[1:], self.me()), self.last)
        slide, rotation, destination = choice
        if not self.board.can_slide(slide):
            raise ValueError(f"can't slide {slide}: only even indices on the board move")
        if self.last == slide.opposite():
            raise ValueError(f"sliding {slide} undoes the last slide")
        slid = self.after_slide(slide, rotation)
        me = slid.me()
        if destination == me.position:
            raise ValueError(f"it must move, but the slide leaves it at {destination} already")
        if destination not in slid.board.reachable(me.position):
            raise ValueError(f"no path leads to {destination} after the slide")
        walked = Player(me.seat, Coordinate(*destination), me.home)
        return MazeState(slid.board, (*slid.players[1:], walked), slide)

    def _key(self) -> tuple[object, ...]:
        return (self.board, self.players, self.last)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, MazeState) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        return f"MazeState(board={self.board!r}, players={list(self.players)}, last={self.last!r})"
