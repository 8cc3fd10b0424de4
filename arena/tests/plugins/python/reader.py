"""Notices which end a player draws from, with exactly the draws of the built-in."""

from arena import Card, PeterPlayer, PeterStatus, Rng

AUTHOR = "A Student"


class Reader(PeterPlayer):
    def arrange(self, hand: list[Card], game: PeterStatus, rng: Rng) -> None:
        rng.shuffle(hand)
        offered = 0 if likes_the_front(game, game.drawer(), rng) else len(hand) - 1
        if Card.PETER in hand:
            found = hand.index(Card.PETER)
            hand[found], hand[offered] = hand[offered], hand[found]

    def draw(self, game: PeterStatus, rng: Rng) -> int:
        size = game.hand_size(game.giver())
        if size == 1:
            return 0
        if size == 2:
            return 1 if likes_the_front(game, game.giver(), rng) else 0
        return 1 + rng.below(size - 2)


def likes_the_front(game: PeterStatus, seat: int, rng: Rng) -> bool:
    """Judges by the seat's last few draws, or else guesses."""
    recent = [draw for draw in game.draws()[-24:] if draw.drawer == seat]
    leaning = sum((draw.position == 0) - (draw.position == draw.hand_size - 1) for draw in recent)
    return rng.chance(0.5) if leaning == 0 else leaning > 0
