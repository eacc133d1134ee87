from collections import Counter

import pytest

from evo.board.points import parse_point
from evo.board.shapes import Shape
from evo.players.tg import tg_pairs
from evo.testbed.scan import scan
from tests.boards import crowded_game, diagram, setup

ELEMENTS = (Shape.OPEN_THREE, Shape.FREE_THREE, Shape.FOUR, Shape.OPEN_FOUR, Shape.FIVE)

# Each diagram's top left cell is e5, where the move is made.
TYPES = {
    "five": ". X X X X",
    "open_four": ". X X X",
    "four": ". X X X O",
    "open_three": ". X X",
    "crossed_threes": ". X X \n X \n X",
    "four open_three": ". X X X O \n X \n X",
}


def measures(board, point="e5"):
    return scan(board, parse_point(point))[0]


@pytest.mark.parametrize("types", TYPES)
def test_a_move_achieves_its_types_and_the_opponent_blocks_them_there(types):
    assert measures(diagram(TYPES[types])).movetypach == types
    blocks = " ".join(f"block_{name}" for name in types.split())
    assert measures(diagram(TYPES[types], "white")).movetypach == blocks


def test_two_fours_count_as_an_open_four():
    assert measures(diagram(". X X X O \n X \n X \n X \n O")).movetypach == "open_four"


def test_achmnset_lists_row_column_and_both_diagonals():
    assert measures(setup(), "h8").achmnset == "(0,5) (0,5) (0,5) (0,5)"
    assert measures(setup(), "c8").achmnset == "(0,3) (0,5) (0,3) (0,3)"
    board = diagram(". X X \n O . . \n . . X")
    assert measures(board).achmnset == "(2,3) (1,4) (1,3) (0,5)"


def test_an_open_three_against_an_open_two():
    board = diagram(". X X X \n . \n . \n . \n . \n . O O")
    taken = measures(board)
    assert (taken.movetypach, taken.movetypunach) == ("open_four", "four block_open_three")
    assert (taken.nfl, taken.npl, taken.nfpl) == (4, 4, 8)
    assert (taken.nfpmach, taken.stfpe) == (1, 7)
    ignored = measures(board, "a1")
    assert (ignored.movetypach, ignored.movetypunach) == ("", "open_four four block_open_three")
    assert (ignored.nfpmach, ignored.stfpe) == (0, 8)


def test_a_point_that_forces_and_prevents_is_one_point_and_two_elements():
    found = measures(diagram(". X X \n O \n O"))
    assert found.movetypach == "open_three block_open_three"
    assert (found.nfl, found.npl, found.nfpl, found.nfpmach, found.stfpe) == (4, 4, 7, 2, 6)


def test_maxlvlach_runs_from_the_worst_point_to_the_best():
    board = diagram(". X X X")
    corner, far, end, best = (measures(board, at).maxlvlach for at in ("a1", "h10", "d5", "e5"))
    assert 0 == corner < far < end < best == 1


def test_attention_tells_straight_lines_from_diagonals():
    board = diagram(". X X \n . \n . \n . \n . O \n . . O")
    assert scan(board, parse_point("e5"))[1] == (4, 1, 4, 0)
    assert scan(board, parse_point("e8"))[1] == (4, 0, 4, 1)


def test_a_forbidden_point_offers_nothing_to_make_or_to_block():
    crossing = TYPES["crossed_threes"]
    assert "crossed" in measures(diagram(crossing), "a1").movetypunach
    for to_move in ("black", "white"):
        assert (
            "crossed" not in measures(diagram(crossing, to_move, rule="renju"), "a1").movetypunach
        )


@pytest.mark.parametrize("rule", ["freestyle", "standard", "renju"])
def test_counts_agree_with_a_look_at_every_point(rule):
    for board in crowded_game(3, 9, rule):
        mover, points = board.to_move, board.allowed_points()
        elements = {colour: Counter() for colour in (mover, mover.other)}
        for colour, counts in elements.items():
            for point in points:
                if not board.is_forbidden(point, colour):
                    counts[point] = sum(s in ELEMENTS for s in board.shapes_at(point, colour))
        own, theirs = (+counts for counts in elements.values())
        pairs = {point: tuple(sorted(tg_pairs(board, point))[:1:-1]) for point in points}
        levels = sorted(set(pairs.values()))
        point = points[len(points) // 2]
        found = scan(board, point)[0]
        assert (found.nfl, found.npl, found.nfpl) == (len(own), len(theirs), len(own + theirs))
        assert found.nfpmach == (own + theirs)[point]
        assert found.stfpe == (own + theirs).total() - found.nfpmach
        assert found.maxlvlach == levels.index(pairs[point]) / (len(levels) - 1)
