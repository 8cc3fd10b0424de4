"""A hero with habits, as untidy.c is. A test puts its own code in place of each comment in capitals."""

from __future__ import annotations

from arena import Rng, Trueller, TruelStatus

# DECLARE


class Untidy(Trueller):
    def enter_game(self, number: int, game: TruelStatus) -> None:
        self.me = number
        # ENTER

    def shoot(self, game: TruelStatus, rng: Rng) -> int | None:
        opponents = game.opponents(self.me)
        first, last = opponents[0], opponents[-1]
        # SHOOT
        return last if game.marksmanship(last) > game.marksmanship(first) else first
