"""All that a strategy needs. Import each name from here, as in `from arena import Rng, Trueller`."""

from .custom import Game, Strategy
from .duel import Duellist, DuelStatus
from .maze import Choice, MazePlayer, MazeState, Move, Player
from .maze_board import Board, Places
from .maze_parts import Coordinate, Direction, Rotation, Slide, Tile
from .peter import Card, Draw, DropOut, PeterPlayer, PeterStatus
from .rng import Rng
from .truel import Trueller, TruelStatus

__all__ = [
    "Board",
    "Card",
    "Choice",
    "Coordinate",
    "Direction",
    "Draw",
    "DropOut",
    "DuelStatus",
    "Duellist",
    "Game",
    "MazePlayer",
    "MazeState",
    "Move",
    "PeterPlayer",
    "PeterStatus",
    "Places",
    "Player",
    "Rng",
    "Rotation",
    "Slide",
    "Strategy",
    "Tile",
    "TruelStatus",
    "Trueller",
]
