"""A teacher's rules that use all that rules can. lots.rs is the same game."""

from dataclasses import dataclass
from typing import Annotated

from arena import Game, Rng

KEEP, SELL = -1, -2


@dataclass
class View:
    money: int
    worth: float  # of the lot on offer
    has_bought: bool
    prices: Annotated[list[int], 8]
    worths: Annotated[list[float], 8]
    kept: Annotated[list[bool], 8]


class Lots(Game):
    """All bid at once. The buyer then keeps the lot, or sells it for 2."""

    seats = 2
    score_range = (-10, 50)
    title = "Sealed lots"
    move_names = {KEEP: "keep", SELL: "sell"}
    most_moves = 32
    has_secrets = False

    def __init__(self, rng: Rng, players: int = 2, tax: float = 0.25, ties: bool = True, money: str = "coins"):
        self.seats, self.score_range = players, (-10, 40 + 10 * players)
        self.tax, self.ties, self.unit = tax, ties, money
        self.worths = [rng.below(32) / 4 for _ in range(players + 1)]
        rng.shuffle(self.worths)
        self.money, self.gains = [6] * players, [0.0] * players
        self.prices, self.kept, self.buyer = [], [], None

    def to_move(self):
        if self.buyer is not None:
            return [self.buyer]
        return list(range(self.seats)) if len(self.kept) < len(self.worths) else []

    def view(self, seat):
        lot = len(self.kept)
        return View(self.money[seat], self.worths[lot], self.buyer == seat, self.prices, self.worths[:lot], self.kept)

    def legal_moves(self, seat):
        return [KEEP, SELL] if self.buyer == seat else range(self.money[seat] + 1)

    def play(self, moves, rng):
        if self.buyer is None:
            price = max(moves.values())
            highest = [seat for seat in moves if moves[seat] == price]
            self.buyer = rng.choice(highest) if self.ties else highest[0]
            self.money[self.buyer] -= price
            self.prices.append(price)
            return
        keeps = moves[self.buyer] == KEEP
        if keeps:
            self.gains[self.buyer] += self.worths[len(self.kept)] - (self.tax if rng.chance(0.5) else 0)
        else:
            self.money[self.buyer] += 2
        self.kept.append(keeps)
        self.buyer = None

    def scores(self):
        return [money + gain for money, gain in zip(self.money, self.gains)]

    def sentence(self):
        return "" if self.buyer is None else f"@{self.buyer} pays {self.prices[-1]} {self.unit}."

    def picture(self):
        return "\n".join(f"@{seat} {'$' * money}|" for seat, money in enumerate(self.money))
