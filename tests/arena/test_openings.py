from itertools import islice

import pytest

from evo.arena.books import book
from evo.arena.openings import Constraints, OpeningGenerator, Purpose, form_of
from evo.board.board import Board
from evo.board.points import coordinates, parse_points
from evo.board.rules import Colour, Rule
from evo.board.shapes import Shape
from evo.roster import player_named


def test_a_form_ignores_symmetry_and_shift_but_not_colour():
    form = form_of(parse_points("h8i8i10"))
    assert form == form_of(parse_points("c3c4a4")) == form_of(parse_points("i10i8h8"))
    assert form != form_of(parse_points("i8h8i10"))


@pytest.mark.parametrize("rule", Rule)
@pytest.mark.parametrize("size", [5, 15, pytest.param(20, marks=pytest.mark.slow)])
@pytest.mark.slow
def test_books_are_distinct_playable_and_apart(size, rule):
    training, evaluation = (book(size, rule, purpose) for purpose in Purpose)
    assert min(len(training), len(evaluation)) >= (500 if size >= 15 else 50)
    assert len({form_of(o) for o in training + evaluation}) == len(training + evaluation)
    board = Board(size, rule)
    for opening in training + evaluation:
        board.reset(opening)
        assert board.outcome is None


def test_generated_openings_meet_their_constraints():
    judge = player_named("champion1,nodes=1000").searcher
    constraints = Constraints(fewest_stones=5, most_stones=6, border=4, margin=40)
    for opening in islice(
        OpeningGenerator(15, Rule.RENJU, Purpose.TRAINING, constraints, judge), 10
    ):
        board = Board(15, "renju", opening)
        assert len(opening) in (5, 6)
        assert all(4 <= place <= 10 for point in opening for place in coordinates(point))
        shapes = {s for p in board.empty_points() for c in Colour for s in board.shapes_at(p, c)}
        assert max(shapes) < Shape.FOUR
        judge.forget()
        assert abs(judge.think(board).score) <= 80


def test_the_command_says_when_the_constraints_run_out(cli):
    assert len(cli("openings", 3, "--judge", "champion1,nodes=300").splitlines()) == 3
    tight = ("--size", 5, "--fewest-stones", 2, "--most-stones", 2, "--margin", 10_000)
    assert "meet these constraints" in cli.error("openings", 50, *tight)
