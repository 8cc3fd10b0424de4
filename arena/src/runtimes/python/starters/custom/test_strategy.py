from arena import Rng
from strategy import Mine, View


def test_chooses_a_legal_move() -> None:
    view = View(__FIELDS__=0)
    strategy = Mine()
    strategy.enter_game(0)
    assert strategy.choose(view, [0, 1], Rng(1)) in [0, 1]
