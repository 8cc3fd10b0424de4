from arena import Card, PeterStatus, Rng
from strategy import Strategy


def test_draws_a_card_that_is_there() -> None:
    game = PeterStatus(hand=[Card.heart(7), Card.PETER], others=[0, 1])
    assert Strategy().draw(game, Rng(1)) == 0
