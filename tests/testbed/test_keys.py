from itertools import islice

import pytest

from evo.board.board import Board
from evo.board.points import SYMMETRIES, coordinates, parse_points, point_at, turned
from evo.board.rules import Colour
from evo.search.solver import solve
from evo.testbed.defaults import NODES
from evo.testbed.fates import follow_keys
from evo.testbed.finder import KeyFinder
from tests.boards import crowded_game, diagram

OPEN_THREE = "X X X"
CROSSED_THREES = ". X X \n X \n X"
FOUR_THREE = ". X X X O \n X \n X"
SMALL_L = "X X \n X ."
RUN_OF_FOURS = """
    O . . . .
    . X X X O
    X . . . .
    X . . . .
    . . . . .
    . X X X O
    O . . . .
"""
KEYS = [
    ("open_four", "X X X X", "xxxx"),
    ("open_three", OPEN_THREE, "xxx"),
    ("open_three", "X \n . X \n . \n . . . X", "x.../.x../..../...x"),
    ("double_four", ". X X X O \n X \n X \n X \n O", ".xxx/x.../x.../x..."),
    ("four_three", FOUR_THREE, ".xxx/x.../x..."),
    ("crossed_threes", CROSSED_THREES, ".xx/x../x.."),
    ("win_by_fours", RUN_OF_FOURS, ".xxx/x.../x.../..../.xxx"),
    ("win_by_threes", SMALL_L, "xx/x."),
]


def key_of(board, maker=Colour.BLACK):
    return KeyFinder(board, NODES).simplest_key(maker)


def moved(board, way=0, shift=(0, 0)):
    """The position turned about the middle of a 20×20 board, and then shifted."""
    stones = []
    for point, colour in board.stones():
        across, down = turned(*(place - 6 for place in coordinates(point)), way)
        stones.append((point_at(across + 10 + shift[0], down + 10 + shift[1]), colour))
    return Board.from_stones(stones, board.to_move, 20)


def fates(text, moves, to_move="white", **options):
    """The keys of a game that goes on from a diagram whose top left cell is e5."""
    found = follow_keys(diagram(text, to_move, **options), parse_points(moves), NODES)
    return [
        f"{each.maker} {each.key.kind} {each.fate}" + " stage" * each.stage for each in found
    ], found


@pytest.mark.parametrize(("kind", "text", "form"), KEYS)
def test_each_key_is_named_and_described_wherever_and_however_it_lies(kind, text, form):
    board = diagram(text)
    key = key_of(moved(board))
    assert (str(key.kind), key.form) == (kind, form)
    assert key_of(moved(board), Colour.WHITE) is None
    for shift in (2, 0), (-1, 1):
        shifted = key_of(moved(board, shift=shift))
        assert shifted.stones != key.stones
        assert (shifted.kind, shifted.form, shifted.free_form) == (key.kind, form, key.free_form)
    turns = [key_of(moved(board, way)) for way in range(SYMMETRIES)]
    assert {(turn.kind, turn.free_form) for turn in turns} == {(key.kind, key.free_form)}
    assert len({turn.form for turn in turns}) > 1


def test_different_keys_have_different_free_forms():
    assert len({key_of(moved(diagram(text))).free_form for _, text, _ in KEYS}) == len(KEYS)


def test_stones_that_take_no_part_are_left_out():
    assert key_of(diagram("X X X \n . \n . . . . . X")).form == "xxx"


@pytest.mark.parametrize("text", ["X X", "O X X X", "O X X X X", "O . X X X O"])
def test_what_does_not_win_by_force_is_no_key(text):
    assert key_of(diagram(text)) is None


def test_a_small_l_needs_room():
    assert key_of(diagram(SMALL_L, corner=(0, 0))) is None


def test_crossed_threes_are_no_key_against_an_open_three():
    assert key_of(diagram(CROSSED_THREES + "\n . \n . \n . \n . . . O O O")) is None


def test_renju_takes_crossed_threes_from_black_and_gives_white_a_trap():
    key = key_of(diagram(CROSSED_THREES, rule="renju"))
    assert key is None or str(key.kind) == "win_by_threes"
    trap = ". X X \n X . \n X . O \n . . . O \n . . . . O \n . . . . . X"
    assert str(key_of(diagram(trap, rule="renju"), Colour.WHITE).kind) == "win_by_fours"
    assert key_of(diagram(trap), Colour.WHITE) is None


def test_an_open_three_is_blocked_missed_or_used():
    start = "X X"
    assert fates(start, "g5 h5 a1", "black")[0] == ["black open_three blocked"]
    assert fates(start, "g5 a1 o15", "black")[0] == [
        "black open_three missed",
        "black open_three unsettled",
    ]
    names, (three, four) = fates(start, "g5 a1 h5 d5 i5", "black")
    assert names == ["black open_three used", "black open_four used stage"]
    assert (three.move, three.threatened, four.move) == (3, True, 5)
    assert [three.key.point, four.key.point] == parse_points("h5 i5")


def test_an_open_four_can_be_missed():
    assert fates(OPEN_THREE, "h5 d5 a1", "black")[0][1:] == ["black open_four missed stage"]


def test_the_steps_of_a_win_are_stages():
    assert fates(FOUR_THREE, "e5 d5 e8 e9 e4", "black")[0] == [
        "black four_three used",
        "black open_three used stage",
        "black open_four used stage",
    ]


def test_a_key_that_is_there_from_the_start_was_never_threatened():
    (found,) = fates(CROSSED_THREES, "e5", "black")[1]
    assert (str(found.fate), found.threatened) == ("used", False)


def test_winning_another_way_is_no_miss():
    both = FOUR_THREE + "\n . \n . \n . \n . \n . . . . X X X"
    assert fates(both, "e5", "black")[0] == ["black open_three bypassed", "black four_three used"]


def test_a_four_in_reply_puts_a_key_off_without_blocking_it():
    text = "X X \n . \n . \n . \n . \n . \n X O O O"
    names, (three, _) = fates(text, "g5 i11 j11 a1 h5", "black")
    assert names == ["black open_three used", "black open_four unsettled stage"]
    assert (three.move, three.threatened) == (7, True)


@pytest.mark.parametrize("rule", ["freestyle", "standard", "renju"])
def test_keys_agree_with_the_solver(rule):
    found = 0
    for seed in range(8):
        for board in islice(crowded_game(seed, 11, rule), 6, 50):
            key = key_of(board, board.to_move)
            by_fours = solve(board, threes=False).line
            assert key or len(by_fours) < 2
            if key:
                found += 1
                assert solve(board, nodes=10**6).win
                assert {board.stone_at(stone) for stone in key.stones} == {board.to_move}
    assert found > 10


def test_a_whole_game_has_the_same_keys_in_every_orientation():
    *_, board = crowded_game(1, 12)

    def keys(way):
        cells = [turned(*(2 * n - 11 for n in coordinates(point)), way) for point in board.moves]
        moves = [point_at((across + 11) // 2, (down + 11) // 2) for across, down in cells]
        found = follow_keys(Board(12), moves, NODES)
        return [(each.move, each.key.kind, each.key.free_form, each.fate) for each in found]

    upright = keys(0)
    assert len(upright) > 5
    assert all(keys(way) == upright for way in range(1, SYMMETRIES))
