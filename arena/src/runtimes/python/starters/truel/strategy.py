"""Your strategy for the truel. Three players shoot at each other, and all who survive win.

    arena test      where would it stand in the class?
    arena play .    watch it play one game
    pytest          run the tests in test_strategy.py
    arena submit    hand it in
"""

from __future__ import annotations

from arena import Rng, Trueller, TruelStatus

AUTHOR = "Your Name"


class Strategy(Trueller):
    """Each game starts with a new object, so `self` holds what you remember during one game."""

    def enter_game(self, number: int, game: TruelStatus) -> None:
        """Called once, before the first shot. `number` is your seat: 0, 1 or 2."""
        self.me = number

    def shoot(self, game: TruelStatus, rng: Rng) -> int | None:
        """Called on each of your turns. Return a seat, or None for the air. You can ask:

            game.opponents(self.me)    the other seats that are still alive
            game.marksmanship(n)       seat n's chance to hit, from 0.0 to 1.0
            game.bullets_left(n)       a number, or None for unlimited
            game.has_shot_at(a, b)     has a aimed at b in this game?
            game.is_alive(n)
            game.is_fixed_sequential(), game.is_random_sequential(), game.is_simultaneous()
            rng.chance(0.25)           True one time in four
        """
        # This aims at a random opponent. You can do better!
        opponents = game.opponents(self.me)
        return rng.choice(opponents) if opponents else None
