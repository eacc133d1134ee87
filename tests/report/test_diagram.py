from xml.etree import ElementTree

import pytest
from matplotlib.image import imread

from evo.board.board import Board
from evo.board.diagram import board_text
from evo.board.points import parse_point, parse_points
from evo.records.record import Record
from evo.report.diagram_picture import draw_game
from evo.report.untrusted import one_line
from evo.report.verdict import verdict_text
from tests.boards import setup


def test_a_board_shows_coordinates_stones_marks_and_the_last_move():
    board = Board(5, moves=parse_points("a1 e2"))
    assert board_text(board.diagram(), {parse_point("c5"): "*"}).splitlines() == [
        "   a b c d e",
        " 1 X . . . . 1",
        " 2 . . . .[O]2",
        " 3 . . . . . 3",
        " 4 . . . . . 4",
        " 5 . . * . . 5",
        "   a b c d e",
    ]
    assert "[" not in board_text(board.diagram(), show_last=False)


def test_forbidden_points_show_under_renju_only():
    assert " 8 . . . . . . # X X" in str(setup("h8 i8 g9 g10", rule="renju"))
    assert "#" not in str(setup("h8 i8 g9 g10"))


@pytest.mark.parametrize(
    ("size", "rule", "moves", "verdict"),
    [
        (15, "freestyle", "h8", "white to move"),
        (15, "freestyle", "a1a3b1b3e1c3d1d3c1", "black wins, a1 to e1"),
        (15, "renju", "h8a1i8c1g9e1g10g1g8", "white wins, g8 is forbidden"),
        (5, "standard", "a1c1b1d1e1a2c2b2d2e2a3c3b3d3e3a4c4b4d4e4a5c5b5d5e5", "draw on a full"),
    ],
)
def test_verdicts(size, rule, moves, verdict):
    assert verdict_text(Board(size, rule, parse_points(moves))).startswith(verdict)


def test_a_files_text_becomes_one_harmless_line():
    assert one_line("a\x1b[2J\r\n é") == "a [2J é"
    assert one_line("abcdef", 4) == "abc…"


def test_an_svg_numbers_each_stone_on_its_point_and_keeps_names_as_text(tmp_path):
    record = Record(tuple(parse_points("a2 e5 d1")), 5, black="<b>$\\x$\0", white="五子棋")
    draw_game(record, tmp_path / "a.svg")
    labels = ElementTree.parse(tmp_path / "a.svg").findall(".//{*}text")
    assert any("<b>$\\x$" in label.text and "五子棋" in label.text for label in labels)
    across = {label.text: label.get("x") for label in labels}  # the stones are drawn last
    assert [across[number] for number in "123"] == [across[letter] for letter in "aed"]


def test_a_png_shows_black_and_white_stones(tmp_path):
    def tones(moves):
        draw_game(Record(tuple(parse_points(moves)), 5), tmp_path / "a.png")
        lightness = imread(tmp_path / "a.png")[..., :3].mean(axis=2)
        return (lightness < 0.2).mean(), (lightness > 0.95).mean()

    (dark, light), (more_dark, more_light) = tones(""), tones("b2 c3")
    assert more_dark > dark + 0.01
    assert more_light > light + 0.005
