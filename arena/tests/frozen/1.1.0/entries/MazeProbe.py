"""Walks to its goal if it can. Each answer of the API goes into how. MazeProbe.java plays the same."""

from arena import Board, Choice, Coordinate, Direction, MazePlayer, MazeState, Player, Rng, Rotation, Slide, Tile

AUTHOR = "A Student"


def mixed(state, *facts):
    for fact in facts:
        state = (state * 31 + int(fact)) % 1000003
    return state


def of_tile(tile):
    turns = (rotation.degrees() for rotation in tile.rotations())
    return mixed(0, *(tile.rotated(Rotation.QUARTER).is_open(side) for side in Direction), *turns)


def of_slide(slide):
    way = slide.opposite().direction
    return mixed(0, slide.index, way.opposite() == Direction.UP, way == Direction.LEFT, way.is_horizontal())


def of_places(*places):
    return mixed(0, *(number for place in places for number in (place.row, place.column)))


def seen(state):
    board, here = state.board, state.me().position
    total = mixed(0, board.rows(), board.columns(), of_tile(board.spare()), of_tile(board.tile(here)))
    total = mixed(total, board.contains(Coordinate(3, 3)), of_tile(board.tiles()[1]), len(board.slides()))
    total = mixed(total, -1 if state.last is None else of_slide(state.last), board.can_slide(Slide(1, Direction.DOWN)))
    for player in state.players:
        total = mixed(total, player.seat, of_places(player.position, player.home))
    slide = state.legal_slides()[-1]
    after = board.after(slide, Rotation.HALF)
    assert after == state.after_slide(slide, Rotation.HALF).board
    places = after.reachable(here) | board.reachable(here)
    return mixed(total, of_slide(slide), of_places(board.entrance(slide), board.carried(here, slide), *places))


BOARD = Board.parse(["┌─┐", "│┼│", "└─┘"], "┬")
HOME = Coordinate(1, 1)
assert BOARD == Board(3, BOARD.tiles(), Tile.from_char("┬"))
assert MazeState(BOARD, homes=[HOME]) == MazeState(BOARD, [Player(0, HOME, HOME)], None)
MADE = seen(MazeState(BOARD, homes=[HOME]))


class MazeProbe(MazePlayer):
    state = MADE

    def setup(self, state, goal: Coordinate):
        self.goal = goal
        self.state = mixed(self.state, -1 if state is None else seen(state), of_places(goal))

    def take_turn(self, state: MazeState, rng: Rng):
        self.state = mixed(self.state, seen(state), rng.random() * 1000)
        moves = [move for move in state.moves() if move.destinations]
        moves = [move for move in moves if self.goal in move.destinations] or moves
        if not moves or self.state % 16 == 0:
            return None
        move = moves[self.state % len(moves)]
        choice = move.to(min(move.destinations, key=self.goal.distance_squared))
        assert choice == Choice(move.slide, move.rotation, choice.destination)
        self.state = mixed(self.state, of_places(state.after(choice).players[-1].position))
        return choice

    def win(self, won: bool):
        self.state = mixed(self.state, won)
