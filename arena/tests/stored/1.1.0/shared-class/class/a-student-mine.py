"""Aims at the better shot, exactly as the built-in does."""

from __future__ import annotations

from arena import Rng, Trueller, TruelStatus

AUTHOR = "A Student"


class Hero(Trueller):
    def enter_game(self, number: int, game: TruelStatus) -> None:
        self.me = number

    def shoot(self, game: TruelStatus, rng: Rng) -> int | None:
        return max(game.opponents(self.me), key=game.marksmanship, default=None)
