"""Your strategy for Schwarzer Peter. Draw hidden cards, lay down pairs, and don't be left with the Peter.

    arena test      where would it stand in the class?
    arena play .    watch it play one game
    pytest          run the tests in test_strategy.py
    arena submit    hand it in
"""

from arena import Card, PeterPlayer, PeterStatus, Rng

AUTHOR = "Your Name"


class Strategy(PeterPlayer):
    def arrange(self, hand: list[Card], game: PeterStatus, rng: Rng) -> None:
        """Called before `game.drawer()` draws from you. Reorder `hand` in place, but keep its cards.

        `card.is_peter()` finds the one that you want to be rid of.
        """
        rng.shuffle(hand)

    def draw(self, game: PeterStatus, rng: Rng) -> int:
        """Called on your turn. Return a position in the giver's hand, from 0. You can ask:

            game.giver(), game.me()
            game.hand()               your own cards
            game.hand_size(seat)
            game.draws()              each past draw's drawer, giver, position and hand_size
            game.drop_outs()          who is out, and since when
        """
        # Nobody can exploit this, but it exploits nobody. Do your opponents have habits?
        return rng.below(game.hand_size(game.giver()))
