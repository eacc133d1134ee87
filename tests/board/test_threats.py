from functools import cache

import numpy as np
import pytest

from evo.board.patterns import PATTERNS, Threat, threat_of
from evo.board.points import MAX_POINTS, STEPS, all_points
from evo.board.position import EMPTY
from evo.board.rules import Colour, Rule
from evo.board.shapes import Shape
from evo.board.threats import count_threats, list_threats, play, refresh, undo
from tests.boards import crowded_game, setup


@cache
def slow_shape(line, overline):
    """The shape of eleven cells whose middle one is X, by trying every next stone."""
    run = 1 + sum(len(side) - len(side.lstrip("X")) for side in (line[4::-1], line[6:]))
    if run >= 5:
        return Shape.FIVE if run == 5 else overline
    made = [
        slow_shape(f"{line[:i]}X{line[i + 1 :]}", overline) for i in range(1, 10) if line[i] == "."
    ]
    if made.count(Shape.FIVE) > 1:
        return Shape.FOUL if overline is Shape.FOUL and run < 4 else Shape.OPEN_FOUR
    for goals, shapes in [
        ({Shape.FIVE}, [Shape.FOUR]),
        ({Shape.OPEN_FOUR}, [Shape.OPEN_THREE, Shape.FREE_THREE]),
        ({Shape.FOUR}, [Shape.CLOSED_THREE]),
        (
            {Shape.OPEN_THREE, Shape.FREE_THREE},
            [Shape.OPEN_TWO, Shape.OPEN_TWO, Shape.WIDE_TWO, Shape.FREE_TWO],
        ),
        ({Shape.CLOSED_THREE}, [Shape.CLOSED_TWO]),
        ({Shape.OPEN_TWO, Shape.WIDE_TWO, Shape.FREE_TWO}, [Shape.OPEN_ONE]),
        ({Shape.CLOSED_TWO}, [Shape.CLOSED_ONE]),
    ]:
        if ways := sum(shape in goals for shape in made):
            return shapes[min(ways, len(shapes)) - 1]
    return Shape.DEAD


@pytest.mark.parametrize("rule", Rule)
@pytest.mark.parametrize("colour", Colour)
def test_shapes_match_their_slow_twin(rule, colour):
    overline = Shape.DEAD if rule is Rule.STANDARD else Shape.FIVE
    if (rule, colour) == (Rule.RENJU, Colour.BLACK):
        overline = Shape.FOUL
    for seed in range(6):
        *_, board = crowded_game(seed, 12, rule)
        marks = [{colour: "X", EMPTY: "."}.get(stone, "O") for stone in board.position["stones"]]
        for point in board.empty_points():
            lines = [
                "".join(marks[point + i * step] if i else "X" for i in range(-5, 6))
                for step in STEPS
            ]
            assert board.shapes_at(point, colour) == [slow_shape(line, overline) for line in lines]


@pytest.mark.parametrize(
    ("black", "white", "shape"),
    [
        ("", "", Shape.OPEN_ONE),
        ("", "g8", Shape.CLOSED_ONE),
        ("", "f8 j8", Shape.DEAD),
        ("i8", "g8", Shape.CLOSED_TWO),
        ("k8", "", Shape.OPEN_TWO),
        ("j8", "", Shape.WIDE_TWO),
        ("i8", "", Shape.FREE_TWO),
        ("i8 j8", "g8", Shape.CLOSED_THREE),
        ("i8 k8", "", Shape.OPEN_THREE),
        ("i8 j8", "", Shape.FREE_THREE),
        ("i8 j8 l8", "", Shape.FOUR),
        ("i8 j8 k8", "", Shape.OPEN_FOUR),
    ],
)
def test_each_shape_by_example(black, white, shape):
    assert setup(black, white).shapes_at(all_points(15)[112], Colour.BLACK)[0] is shape


def snapshot(position):
    tallies = position["tallies"][position["count"]]
    return position["patterns"].tolist(), tallies.tolist(), position["key"], position["mover"]


@pytest.mark.parametrize("rule", Rule)
@pytest.mark.parametrize("size", [5, 15, 26])
def test_play_and_undo_match_working_it_out_afresh(rule, size):
    expected = []
    for board in crowded_game(size, size, rule):
        refresh(board.position)
        expected.append(snapshot(board.position))
    moves = board.moves[:-1]
    board.reset()
    refresh(board.position)
    for point, after in zip(moves, expected[1:], strict=True):
        play(board.position, point)
        assert snapshot(board.position) == after
    for before in reversed(expected[:-1]):
        undo(board.position)
        assert snapshot(board.position) == before


@pytest.mark.parametrize("colour", Colour)
def test_threats_are_counted_and_listed(colour):
    out = np.zeros(MAX_POINTS, np.int32)
    for board in crowded_game(3):
        refresh(board.position)
        threats = {}
        for point in board.empty_points():
            shapes = tuple(sorted(board.shapes_at(point, colour), reverse=True))
            threats[point] = threat_of(shapes)
            assert PATTERNS[board.position["patterns"][colour, point]] in (shapes, (Shape.FIVE,))
        for threat in list(Threat)[Threat.THREE :]:
            counted = count_threats(board.position, int(colour), threat)
            assert counted == list(threats.values()).count(threat)
            listed = out[: list_threats(board.position, int(colour), threat, out)]
            assert listed.tolist() == [point for point in threats if threats[point] >= threat]
