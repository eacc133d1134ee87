import pytest

from evo.board.points import point_names
from evo.board.rules import Colour, Rule
from evo.cli.position import Side, read_position
from evo.errors import EvoError

NOTHING = dict.fromkeys(("file", "pos", "black", "white", "to_move", "size", "rule"))


def position(**options):
    return read_position(**NOTHING | options)


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "a.sgf"
    path.write_text("(;B[aa])(;SZ[20]RU[4];B[hh];W[ii];B[gg])")
    return path


def test_three_ways_to_give_one_position(file):
    boards = [
        position(file=file, game=2),
        position(pos="H8, i9 g7", size=20, rule=Rule.RENJU),
        position(black="h8 g7", white="i9", size=20, rule=Rule.RENJU),
    ]
    seen = {(frozenset(board.stones()), board.to_move, board.size, board.rule) for board in boards}
    assert seen == {(frozenset(boards[0].stones()), Colour.WHITE, 20, Rule.RENJU)}


def test_stones_need_not_alternate():
    assert position(black="h8 i9", to_move=Side.BLACK).to_move is Colour.BLACK
    assert position(white="h8").to_move is Colour.BLACK


@pytest.mark.parametrize(("move", "left"), [(0, []), (1, ["h8"]), (-1, ["h8", "i9"])])
def test_a_game_can_stop_early(file, move, left):
    assert point_names(position(file=file, game=2, move=move).moves) == left


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "give one position"),
        ({"pos": "h8", "black": "i9"}, "give one position"),
        ({"pos": "h8 9"}, "--pos: '9' is not a point"),
        ({"pos": "h8", "to_move": Side.BLACK}, "these moves leave white to move"),
        ({"pos": "h8", "move": 2}, "the game ends at move 1"),
        ({"pos": "h8", "game": 1}, "--game needs a record file"),
        ({"black": "h8", "move": 1}, "--move needs a record file or --pos"),
        ({"black": "h8", "white": "h8"}, "h8 is already taken"),
        ({"white": "p1"}, "p1 is off the 15×15 board"),
    ],
)
def test_mistakes(options, cause):
    with pytest.raises(EvoError, match=cause):
        position(**options)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "holds 2 games; choose one with --game"),
        ({"game": 3}, "there is no game 3"),
        ({"game": 2, "size": 15}, "its board is 20 wide, but --size is 15"),
    ],
)
def test_mistakes_with_a_file(file, options, cause):
    with pytest.raises(EvoError, match=cause):
        position(file=file, **options)
