"""The iterated prisoner's dilemma: in each turn, both seats cooperate or defect at the same time."""

from dataclasses import dataclass

from arena import Game, Rng

COOPERATE, DEFECT = 0, 1
# A seat's points for one turn, by its own move and then the other's.
PAYOFF = [[3, 0], [5, 1]]


@dataclass
class View:
    turn: int  # from 0
    my_last: int  # as it came out after any noise; in the first turn, both last moves are 0
    their_last: int
    my_score: int
    their_score: int


class PrisonersDilemma(Game):
    """A turn pays 3 each if both cooperate, and 1 each if both defect. A lone defector gets 5 to 0."""

    title = "The prisoner's dilemma"
    seats = 2
    move_names = ["cooperate", "defect"]
    has_secrets = False

    def __init__(self, rng: Rng, turns: int = 200, noise: float = 0.0) -> None:
        """With the chance `noise`, a move comes out as its opposite."""
        if turns < 1 or not 0 <= noise <= 1:
            raise ValueError("turns must be 1 or more, and noise from 0 to 1")
        self.score_range = (0, 5 * turns)
        self.turns, self.noise = turns, noise
        self.turn, self.last, self.points = 0, (COOPERATE, COOPERATE), [0, 0]

    def to_move(self) -> list[int]:
        return [0, 1] if self.turn < self.turns else []

    def view(self, seat: int) -> View:
        return View(self.turn, self.last[seat], self.last[1 - seat], self.points[seat], self.points[1 - seat])

    def legal_moves(self, seat: int) -> list[int]:
        return [COOPERATE, DEFECT]

    def play(self, moves: dict[int, int], rng: Rng) -> None:
        first, second = moves[0], moves[1]
        if self.noise:
            first ^= rng.random() < self.noise
            second ^= rng.random() < self.noise
        self.points[0] += PAYOFF[first][second]
        self.points[1] += PAYOFF[second][first]
        self.last = (first, second)
        self.turn += 1

    def scores(self) -> list[int]:
        return self.points

    def sentence(self) -> str:
        return f"@0 has {self.points[0]}, and @1 has {self.points[1]}." if self.turn else ""
