from arena import Rng, TruelStatus
from strategy import Strategy


def test_aims_at_the_last_opponent() -> None:
    game = TruelStatus(marksmanship=[0.3, 1.0, 0.5], dead=[1])
    strategy = Strategy()
    strategy.enter_game(0, game)
    assert strategy.shoot(game, Rng(1)) == 2
