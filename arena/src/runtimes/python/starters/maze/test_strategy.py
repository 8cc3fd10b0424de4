from arena import Board, Coordinate, MazeState, Rng
from strategy import Strategy


def test_walks_to_a_goal_within_reach() -> None:
    state = MazeState(board=Board.parse(["┌─┐│", "│┼─┤"], spare="└"), homes=[Coordinate(1, 1)])
    goal = Coordinate(1, 3)
    strategy = Strategy()
    strategy.setup(state, goal)
    choice = strategy.take_turn(state, Rng(1))
    assert state.after(choice).me().position == goal
