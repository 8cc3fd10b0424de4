from arena import DuelStatus, Rng
from strategy import Strategy


def test_the_defender_takes_the_least_damage() -> None:
    game = DuelStatus(branches=3, leaves=[19, 22, 9, 2, 26, 16, 16, 27, 16]).after(0)
    assert Strategy().choose(game, Rng(1)) == 2
