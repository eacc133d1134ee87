import json
import random
from itertools import product

import pytest

from evo.board.board import Board
from evo.board.points import all_points, parse_point, point_name
from evo.board.rules import Colour, Rule
from evo.board.shapes import Shape
from evo.engine.game import ProtocolGame
from evo.engine.reflex import Grid, forbidden_points, reflex_move
from tests.boards import crowded_game, setup


def game_of(board):
    stones = {point: colour is board.to_move for point, colour in board.stones()}
    return ProtocolGame(board.size, board.rule, stones)


@pytest.mark.parametrize("rule", Rule)
def test_it_takes_fives_then_blocks_them_and_obeys_the_rule(rule):
    urgent = 0
    for seed in range(6):
        for board in crowded_game(seed, 9, rule):
            allowed = board.allowed_points()
            wins, blocks = (
                [point for point in allowed if Shape.FIVE in board.shapes_at(point, colour)]
                for colour in (board.to_move, board.to_move.other)
            )
            assert reflex_move(game_of(board)) in (wins or blocks or allowed)
            urgent += bool(wins or blocks)
    assert urgent > 10


def test_its_fouls_are_the_referees():
    rng, fouls = random.Random(0), 0
    for _ in range(300):
        points = rng.sample(all_points(9), 26)
        stones = [(point, Colour(index >= 21)) for index, point in enumerate(points)]
        board = Board.from_stones(stones, Colour.BLACK, 9, Rule.RENJU)
        grid = Grid(game_of(board), board.to_move)
        found = [point for point in board.empty_points() if grid.is_forbidden(point, Colour.BLACK)]
        assert found == board.forbidden_points()
        fouls += len(found)
    assert fouls > 500


@pytest.mark.parametrize("rule", Rule)
def test_its_fives_and_fouls_are_the_referees_throughout_a_game(rule):
    fives = 0
    for seed in range(4):
        for board in crowded_game(seed, 9, rule):
            game = game_of(board)
            assert forbidden_points(game) == board.forbidden_points()
            grid = Grid(game, board.to_move)
            for point, colour in product(board.empty_points(), Colour):
                is_five = Shape.FIVE in board.shapes_at(point, colour)
                assert grid.makes_five(point, colour) == is_five
                fives += is_five
    assert fives > 3


def test_it_gives_the_published_verdicts(corpus):
    lines = (corpus / "positions/renju_forbidden.jsonl").read_text().splitlines()
    assert len(lines) == 80
    for case in map(json.loads, lines):
        board = setup(case["black"], case["white"], rule="renju")
        grid = Grid(game_of(board), Colour.BLACK)
        assert grid.is_forbidden(parse_point(case["point"]), Colour.BLACK) == case["forbidden"]


@pytest.mark.parametrize(
    ("black", "white", "moves"),
    [
        ("a1 c1 o15", "g8 h8 j8", {"i8"}),
        ("a1 c1 o15", "g8 h8 i8", {"f8", "j8"}),
        ("c3 d3 f3", "g8 h8 i8", {"e3"}),
        ("", "", {"h8"}),
    ],
)
def test_open_fours_are_made_and_forestalled(black, white, moves):
    assert point_name(reflex_move(game_of(setup(black, white)))) in moves
