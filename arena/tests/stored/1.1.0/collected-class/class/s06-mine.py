"""Fires in the air as the worst of three, and else at the better shot, exactly as the built-in does."""

from __future__ import annotations

from arena import Rng, Trueller, TruelStatus

AUTHOR = "A Student"


class Gardner(Trueller):
    def enter_game(self, number: int, game: TruelStatus) -> None:
        self.me = number

    def shoot(self, game: TruelStatus, rng: Rng) -> int | None:
        opponents = game.opponents(self.me)
        mine = game.marksmanship(self.me)
        if len(opponents) == 2 and all(game.marksmanship(seat) > mine for seat in opponents):
            return None
        return max(opponents, key=game.marksmanship, default=None)
