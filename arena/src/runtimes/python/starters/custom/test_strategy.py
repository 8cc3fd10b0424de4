from arena import Rng
from strategy import Mine, View


def test_chooses_a_legal_move() -> None:
    # This is no real position. Put in a view and its legal moves; `arena play .` shows some.
    view = View(__FIELDS__=0)
    strategy = Mine()
    strategy.enter_game(0)
    assert strategy.choose(view, [0, 1], Rng(1)) in [0, 1]
