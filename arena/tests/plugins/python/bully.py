"""Aims at the worse shot, exactly as the built-in does."""

from __future__ import annotations

from arena import Rng, Trueller, TruelStatus

AUTHOR = "A Student"


class Bully(Trueller):
    def enter_game(self, number: int, game: TruelStatus) -> None:
        self.me = number

    def shoot(self, game: TruelStatus, rng: Rng) -> int | None:
        return min(game.opponents(self.me), key=game.marksmanship, default=None)
