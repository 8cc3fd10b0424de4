"""Tests the Python API. The examples and their expected values are those of the Rust API's documentation."""

import copy
import random
from collections import deque
from itertools import product

import pytest
from arena import (
    Board,
    Card,
    Coordinate,
    Direction,
    Draw,
    DropOut,
    DuelStatus,
    MazeState,
    PeterStatus,
    Rng,
    Rotation,
    Slide,
    Tile,
    TruelStatus,
)

SMALL = Board.parse(["┌─┐", "│┼┘"], spare="└")


def test_every_draw_is_splitmix64() -> None:
    # These are the reference implementation's first outputs for this seed.
    outputs = [6_457_827_717_110_365_317, 3_203_168_211_198_807_973]
    whole, unit, bounded = (Rng(1_234_567) for _ in range(3))
    for output in outputs:
        assert whole.next_u64() == output
        assert unit.random() == (output >> 11) / 2**53
        assert bounded.below(1000) == output * 1000 // 2**64


def test_a_shuffle_and_a_choice_draw_as_in_rust() -> None:
    # The outputs above are 0.35 and 0.17 of 2**64, so the shuffle swaps 2 with 1, and then 1 with 0.
    items = ["a", "b", "c"]
    Rng(1_234_567).shuffle(items)
    assert items == ["c", "a", "b"]
    assert Rng(1_234_567).choice("abc") == "b"
    assert Rng(1_234_567).randint(1, 6) == 3
    with pytest.raises(IndexError):
        Rng(1).choice([])


def test_a_truel_is_as_it_was_built() -> None:
    game = TruelStatus(marksmanship=[0.3, 1.0, 0.5], bullets=3, shot_at=[(1, 2)], dead=[2])
    assert game.has_shot_at(1, 2) and not game.has_shot_at(2, 1) and game.is_fixed_sequential()
    assert (game.opponents(0), game.marksmanship(0), game.bullets_left(1)) == ((1,), 0.3, 3)
    assert TruelStatus().bullets_left(1) is None
    assert copy.copy(game) == game != TruelStatus()
    with pytest.raises(ValueError, match="the seats are 0, 1 and 2"):
        TruelStatus(dead=[3])


@pytest.mark.parametrize("seat", [-3, -1, 3, 4, 64])
def test_a_seat_that_does_not_exist_is_harmless(seat: int) -> None:
    game = TruelStatus(shot_at=[(1, 0)])
    assert not (game.is_alive(seat) or game.has_shot_at(seat, 0) or game.has_shot_at(0, seat))
    assert (game.marksmanship(seat), game.bullets_left(seat), game.opponents(seat)) == (0, 0, (0, 1, 2))


def test_a_duel_counts_every_leaf_read() -> None:
    root = DuelStatus(branches=3, leaves=[19, 22, 9, 2, 26, 16, 16, 27, 16])
    game = root.after(1)
    assert game.depth() == 2 and not game.is_attackers_turn() and game.range() == (2, 27)
    assert [game.leaf(node) for node in (game.child(game.node(), 0), -1, 9)] == [2, 0, 0]
    assert root.leaves_read() == 3
    with pytest.raises(ValueError, match="a power of 2"):
        DuelStatus(branches=2, leaves=[1, 2, 3])


def test_peter_is_as_it_was_built() -> None:
    game = PeterStatus(hand=[Card.heart(7), Card.PETER], others=[0, 3], draws=[Draw(2, 0, 1, 3)])
    assert game.is_out(1) and game.is_out(-1) and game.hand_size(game.giver()) == 3
    assert game.draws()[-1].position == 1
    assert game.drop_outs() == (DropOut(seat=1, after_draws=0),)
    assert str(sorted(game.hand())) == "[7♥, J♠]"
    assert len(set(Card.deck())) == 17


def test_a_slide_pushes_the_turned_spare_in() -> None:
    after = SMALL.after(Slide(0, Direction.RIGHT), Rotation.QUARTER)
    assert after == Board.parse(["┘┌─", "│┼┘"], spare="┐")
    assert len(after.reachable(Coordinate(1, 1))) == 4
    slides = "row 0 left, row 0 right, column 0 up, column 0 down, column 2 up, column 2 down"
    assert ", ".join(map(str, SMALL.slides())) == slides


def test_exactly_the_listed_moves_are_legal() -> None:
    state = MazeState(board=SMALL, homes=[Coordinate(0, 2), Coordinate(1, 1)], last=Slide(0, Direction.UP))
    assert Slide(0, Direction.DOWN) not in state.legal_slides()
    assert len(state.moves()) == 5 * 4
    for move, row, column in product(state.moves(), range(-1, 3), range(-1, 4)):
        place = Coordinate(row, column)
        if place in move.destinations:
            assert state.after(move.to(place)).players[1].position == place
        else:
            with pytest.raises(ValueError, match="must move|no path"):
                state.after(move.to(place))
    assert state.after(None).after(None) == state


def test_reachable_agrees_with_a_plain_search() -> None:
    luck = random.Random(1)
    for longest_side in [9] * 480 + [64] * 20:
        places = product(range(luck.randint(1, longest_side)), range(luck.randint(1, longest_side)))
        tiles = {Coordinate(*place): Tile.from_char(luck.choice("│─┐└┌┘┬├┴┤┼")) for place in places}
        board = Board(max(tiles).column + 1, list(tiles.values()), Tile.from_char("┼"))
        start = luck.choice(list(tiles))
        assert list(board.reachable(start)) == sorted(search(tiles, start))


def search(tiles: dict[Coordinate, Tile], start: Coordinate) -> set[Coordinate]:
    reached = {start}
    waiting = deque(reached)
    while waiting:
        here = waiting.popleft()
        for side, (down, right) in zip(Direction, [(-1, 0), (0, -1), (1, 0), (0, 1)]):
            there = Coordinate(here.row + down, here.column + right)
            is_new = there in tiles and there not in reached
            if is_new and tiles[here].is_open(side) and tiles[there].is_open(side.opposite()):
                reached.add(there)
                waiting.append(there)
    return reached
