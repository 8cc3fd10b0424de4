"""Always fires in the air, exactly as the built-in does."""

from __future__ import annotations

from arena import Rng, Trueller, TruelStatus

AUTHOR = "A Student"


class Pacifist(Trueller):
    def shoot(self, game: TruelStatus, rng: Rng) -> int | None:
        return None
