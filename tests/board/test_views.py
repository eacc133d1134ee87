from xml.etree import ElementTree

import numpy as np
import pytest

import evo


def test_moves_go_by_name_and_the_array_is_rows_by_columns():
    board = evo.Board(np.int64(5), moves="b1")
    board.play("A3")
    board.play(np.int16(evo.parse_points("e5")[0]))
    assert board.moves == evo.Board(5, moves=["b1", "a3", "e5"]).moves == evo.parse_points("b1a3e5")
    cells = board.array()
    assert {tuple(place): cells[*place] for place in np.argwhere(cells)} == {
        (0, 1): 1,
        (2, 0): 2,
        (4, 4): 1,
    }
    assert cells.shape == (5, 5)
    assert str(board).splitlines()[1::2] == [" 1 . X . . . 1", " 3 O . . . . 3", " 5 . . . .[X]5"]


def test_a_notebook_gets_a_picture_with_each_stone_in_its_place():
    picture = ElementTree.fromstring(evo.Board(moves="h8 c2")._repr_svg_())
    stones = picture.findall("{*}circle")
    assert [(stone.get("cx"), stone.get("cy")) for stone in stones] == [("7", "7"), ("2", "1")]
    assert stones[0].get("fill") < stones[1].get("fill")


@pytest.mark.parametrize("move", [None, 7.5, (7, 7), -1, 112, "", "h8 h9", "p16", "a1"])
def test_what_is_no_move_changes_nothing(move):
    board = evo.Board(moves="a1")
    with pytest.raises(evo.EvoError):
        board.play(move)
    assert len(board.moves) == board.array().sum() == 1
