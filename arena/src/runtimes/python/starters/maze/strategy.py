"""Your strategy for Maze. Slide a row or a column, walk to your treasures, and get home first.

    arena test      where would it stand in the class?
    arena play .    watch it play one game
    pytest          run the tests in test_strategy.py
    arena submit    hand it in
"""

from __future__ import annotations

from arena import Choice, Coordinate, MazePlayer, MazeState, Rng

AUTHOR = "Your Name"


class Strategy(MazePlayer):
    """Each game starts with a new object, so `self` holds what you remember during one game."""

    def setup(self, state: MazeState | None, goal: Coordinate) -> None:
        """Called at the start, and again each time that you reach your goal. The last goal is your home."""
        self.goal = goal

    def take_turn(self, state: MazeState, rng: Rng) -> Choice | None:
        """Called on each of your turns. None passes, and an illegal move ejects you. You can ask:

            state.moves()                        each legal slide and rotation, with its `destinations`
            state.me(), state.players            where everyone stands, and their homes
            state.after_slide(slide, rotation)   the state as it would be
            state.board.reachable(place)         where one could walk from there
            place.distance_squared(other)
        """
        choices: list[Choice | None] = []
        for move in state.moves():
            for place in move.destinations:
                if place == self.goal:
                    return move.to(place)
                choices.append(move.to(place))
        if not choices:
            choices.append(None)
        # The goal is out of reach, so this goes anywhere. You can do better!
        return rng.choice(choices)
