"""Each answer of the API goes into its moves. PeterProbe.java plays the same."""

from arena import Card, Draw, DropOut, PeterPlayer, PeterStatus, Rng

AUTHOR = "A Student"


def mixed(state, *facts):
    for fact in facts:
        state = (state * 31 + int(fact)) % 1000003
    return state


def seen(game):
    state = mixed(0, game.players(), game.me(), game.drawer(), game.giver())
    for card in game.hand():
        state = mixed(state, card.rank(), card.is_heart(), card.is_peter())
    for seat in range(game.players()):
        state = mixed(state, game.hand_size(seat), game.is_out(seat))
    state = mixed(state, *(game.is_laid_down(rank) for rank in range(6, 15)))
    for draw in game.draws():
        state = mixed(state, draw.drawer, draw.giver, draw.position, draw.hand_size, draw.paired)
    for out in game.drop_outs():
        assert out == DropOut(out.seat, out.after_draws)
        state = mixed(state, out.seat, out.after_draws)
    return state


HAND = [Card.heart(7), Card.spade(9), Card.PETER, *Card.deck()[:1]]
MADE = seen(PeterStatus(hand=HAND, others=[2, 3], giving_to=1, draws=[Draw(2, 0, 1, 3)], laid_down=[8]))


class PeterProbe(PeterPlayer):
    def enter_game(self, number: int, game: PeterStatus):
        self.state = mixed(MADE, number, seen(game))

    def arrange(self, hand, game: PeterStatus, rng: Rng):
        self.state = mixed(self.state, seen(game), rng.random() * 1000)
        hand.sort()
        hand.append(hand.pop(self.state % len(hand)))

    def draw(self, game: PeterStatus, rng: Rng):
        self.state = mixed(self.state, seen(game), rng.random() * 1000)
        return self.state % game.hand_size(game.giver())
