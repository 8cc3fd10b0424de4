"""Looks one turn ahead, and makes exactly the moves of the built-in."""

from __future__ import annotations

from collections import Counter
from functools import reduce
from operator import or_

from arena import Board, Choice, Coordinate, MazePlayer, MazeState, Rng

AUTHOR = "A Student"

# It thinks through this many moves on the usual board, and fewer on a larger one.
THOUGHT = 16


class Scout(MazePlayer):
    def setup(self, state: MazeState | None, goal: Coordinate) -> None:
        self.goal = goal

    def take_turn(self, state: MazeState, rng: Rng) -> Choice | None:
        goal = self.goal
        moves = [move for move in state.moves() if move.destinations]
        rng.shuffle(moves)
        thought = max(THOUGHT * 49 // (state.board.rows() * state.board.columns()), 1)

        # Of equals, the built-in takes the last and `max` the first, so both lists are reversed.
        at_once = [move.to(goal) for move in moves if goal in move.destinations][:thought]
        if at_once:
            return max(reversed(at_once), key=lambda choice: lead_after(state, choice))

        moves.sort(key=lambda move: min(map(goal.distance_squared, move.destinations)))
        prospects = []
        for move in moves[:thought]:
            ways = ways_to(goal, state.board.after(move.slide, move.rotation))
            for place in move.destinations:
                prospects.append(((ways[place], -goal.distance_squared(place)), move.to(place)))
        return max(reversed(prospects), key=lambda prospect: prospect[0])[1] if prospects else None


def lead_after(state: MazeState, choice: Choice) -> int:
    """How many more places it could reach after this choice than the next player could."""
    theirs = state.after(choice)
    mine = MazeState(theirs.board, theirs.players[-1:] + theirs.players[:-1], theirs.last)
    return reach(mine) - reach(theirs)


def reach(state: MazeState) -> int:
    return len(reduce(or_, [move.destinations for move in state.moves()]))


def ways_to(goal: Coordinate, board: Board) -> Counter[Coordinate]:
    """For each place: how many slides would let someone there walk to `goal`."""
    ways: Counter[Coordinate] = Counter()
    rotations = board.spare().rotations()
    for slide in board.slides():
        linked = reduce(or_, [board.after(slide, rotation).reachable(goal) for rotation in rotations])
        back = slide.opposite()
        # Whoever is carried onto the goal has not walked there.
        ways.update(board.carried(place, back) for place in linked if place != goal)
    return ways
