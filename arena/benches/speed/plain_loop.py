"""The baseline for Python: it plays three strategies in one process, with no protection and no statistics.

Its arguments are a number of games and the strategies' files. The rules are those of `baselines.rs`: fixed
order, unlimited bullets and uniform marksmanship. It prints the games a second.
"""

from __future__ import annotations

import random
import runpy
import sys
import time
from typing import Any

OPPONENTS = ((1, 2), (0, 2), (0, 1))


class Status:
    """As little of a status as the three strategies need."""

    def __init__(self) -> None:
        self.skills = (random.random(), random.random(), random.random())
        self.others: list[tuple[int, ...]] = list(OPPONENTS)

    def marksmanship(self, seat: int) -> float:
        return self.skills[seat]

    def opponents(self, seat: int) -> tuple[int, ...]:
        return self.others[seat]


def play(strategies: list[Any]) -> int:
    """The seat that survives."""
    game = Status()
    players = [strategy() for strategy in strategies]
    for seat, player in enumerate(players):
        player.enter_game(seat, game)
    while True:
        for seat, player in enumerate(players):
            if not game.others[seat]:
                continue
            target = player.shoot(game, random)
            if random.random() < game.skills[seat]:
                if len(game.others[seat]) == 1:
                    return seat
                third = 3 - seat - target
                game.others[seat], game.others[third], game.others[target] = (third,), (seat,), ()


def main() -> None:
    games = int(sys.argv[1])
    strategies = [runpy.run_path(path)["Untidy"] for path in sys.argv[2:]]
    began = time.perf_counter()
    for _ in range(games):
        play(strategies)
    print(games / (time.perf_counter() - began))


if __name__ == "__main__":
    main()
