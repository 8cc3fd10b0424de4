"""Shoots back, and never first, exactly as the built-in does."""

from __future__ import annotations

from arena import Rng, Trueller, TruelStatus

AUTHOR = "A Student"


class Retaliator(Trueller):
    def enter_game(self, number: int, game: TruelStatus) -> None:
        self.me = number

    def shoot(self, game: TruelStatus, rng: Rng) -> int | None:
        for seat in game.opponents(self.me):
            if game.has_shot_at(seat, self.me):
                return seat
        return None
