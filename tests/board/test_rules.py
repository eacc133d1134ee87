import copy
import json
import random

import pytest
import renju

from evo.board.board import Board
from evo.board.points import (
    NO_POINT,
    all_points,
    coordinates,
    parse_point,
    parse_points,
    point_at,
    point_names,
)
from evo.board.rules import Colour, Outcome, Rule
from evo.errors import IllegalMoveError, NotationError, SettingError
from tests.boards import crowded_game, setup

REFEREE_OUTCOMES = {
    renju.BoardStatus.BLACK_WIN: Outcome.BLACK,
    renju.BoardStatus.WHITE_WIN: Outcome.WHITE,
    renju.BoardStatus.DRAW: Outcome.DRAW,
}


@pytest.mark.parametrize("rule", Rule)
@pytest.mark.parametrize("size", [5, 9, 15, 20])
def test_random_games_agree_with_an_independent_referee(rule, size):
    for seed in range(25):
        *_, board = crowded_game(seed, size, rule)
        referee = renju.RenjuBoard(board_size=size, rule=renju.Rule[rule.name])
        statuses = [referee.play_move(*coordinates(point))[0] for point in board.moves]
        assert set(statuses[:-1]) == {renju.BoardStatus.ONGOING}
        assert REFEREE_OUTCOMES[statuses[-1]] is board.outcome


def test_forbidden_points_agree_with_an_independent_referee():
    fouls = 0
    for seed in range(40):
        rng = random.Random(seed)
        board = Board(15, "renju")
        # White stays on the rim, so that Black's threes and fours pile up.
        rim = [point for point in all_points(15) if {0, 14} & set(coordinates(point))]
        rim = [point for point in rim if sum(coordinates(point)) % 2]
        middle = [point_at(column, row) for column in range(3, 12) for row in range(3, 12)]
        for black, white in zip(rng.sample(middle, 24), rng.sample(rim, 24), strict=True):
            board.play(black)
            if board.outcome:
                board.undo()
            else:
                board.play(white)
        referee = renju.RenjuBoard(board_size=15, rule=renju.Rule.RENJU)
        for point in board.moves:
            referee.play_move(*coordinates(point))
        for point in set(middle) - set(board.moves):
            status, _ = copy.deepcopy(referee).play_move(*coordinates(point))
            assert board.is_forbidden(point) == (status is renju.BoardStatus.WHITE_WIN)
        fouls += len(board.forbidden_points())
    assert fouls > 200


def test_published_forbidden_verdicts(corpus):
    lines = (corpus / "positions/renju_forbidden.jsonl").read_text().splitlines()
    assert len(lines) == 80
    for case in map(json.loads, lines):
        board = setup(case["black"], case["white"], rule="renju")
        assert board.is_forbidden(parse_point(case["point"])) == case["forbidden"], case


@pytest.mark.parametrize(
    ("rule", "colour", "outcome"),
    [
        ("freestyle", "black", Outcome.BLACK),
        ("standard", "black", None),
        ("standard", "white", None),
        ("renju", "black", Outcome.WHITE),
        ("renju", "white", Outcome.WHITE),
    ],
)
def test_six_in_a_row(rule, colour, outcome):
    board = setup(**{colour: "a1 b1 c1 e1 f1"}, to_move=colour, rule=rule)
    board.play(parse_point("d1"))
    assert board.outcome is outcome


def test_the_winning_line_in_the_far_corner_of_the_largest_board():
    board = setup("v22 w23 y25 z26", size=26)
    board.play(parse_point("x24"))
    assert point_names(board.winning_line()) == ["v22", "w23", "x24", "y25", "z26"]


def test_lines_do_not_wrap_round_the_edge():
    assert setup("x1 y1 z1 a2 b2", size=26).outcome is None


@pytest.mark.parametrize(("name", "cause"), [("h8", "already taken"), ("p1", "off the 15×15")])
def test_an_illegal_move_changes_nothing(name, cause):
    board = Board(moves=parse_points("h8"))
    with pytest.raises(IllegalMoveError, match=cause):
        board.play(parse_point(name))
    assert (point_names(board.moves), board.to_move) == (["h8"], Colour.WHITE)


def test_undo_reopens_a_finished_game():
    board = Board(moves=parse_points("a1a2b1b2c1c2d1d2e1"))
    with pytest.raises(IllegalMoveError, match="after the end"):
        board.play(parse_point("e2"))
    board.undo()
    assert (board.outcome, board.to_move) == (None, Colour.BLACK)


@pytest.mark.parametrize("arguments", [{"size": 4}, {"size": 27}, {"rule": "caro"}])
def test_bad_boards_are_refused(arguments):
    with pytest.raises(SettingError):
        Board(**arguments)


def test_point_names_survive_any_spelling():
    assert parse_points(" H8, i9\tG10;") == parse_points("h8i9g10")
    assert parse_points("".join(point_names(all_points(26)))) == list(all_points(26))


@pytest.mark.parametrize("text", ["h", "8", "h0", "h27", "h100", "h8?", "é8"])
def test_unreadable_points(text):
    with pytest.raises(NotationError):
        parse_points(text)


@pytest.mark.parametrize("to_move", ["black", "white"])
@pytest.mark.parametrize("rule", Rule)
def test_one_point_is_allowed_just_when_it_is_listed(rule, to_move):
    board = setup("h8 i8 j9 j10", "a1", to_move, rule=rule)
    allowed = [point for point in (NO_POINT, *all_points(26)) if board.is_allowed(point)]
    assert allowed == board.allowed_points()
    assert (parse_point("j8") in allowed) == ((rule, to_move) != (Rule.RENJU, "black"))
