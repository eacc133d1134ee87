from itertools import pairwise

import pytest

import evo
from evo.board.board import Board
from evo.board.points import coordinates, parse_points, point_name
from evo.players.levels import SKILLS, would_resign
from tests.boards import setup


def game(name, seed, rule="freestyle"):
    """The board after a level's game against itself, in which it may not resign."""
    board, level = Board(rule=rule), evo.player(name, rule)
    level.start(board, seed)
    while board.outcome is None:
        board.play(level.move(board))
    return board


def distance(one, other):
    return max(abs(a - b) for a, b in zip(coordinates(one), coordinates(other), strict=True))


@pytest.mark.parametrize(("weaker", "stronger"), [("level1", "tg1"), *pairwise(list(SKILLS)[::3])])
def test_the_ladder_rises(weaker, stronger):
    assert evo.match(stronger, weaker, 20, workers=1).score >= 0.75


@pytest.mark.parametrize("name", ["level1", "level5", "level8"])
def test_the_seed_alone_decides_the_game(name):
    games = [tuple(game(name, seed).moves) for seed in (0, 0, 1, 2, 3)]
    assert games[0] == games[1]
    assert len(set(games)) == 4


@pytest.mark.parametrize("rule", ["freestyle", "standard", "renju"])
def test_the_weakest_plays_near_the_stones_and_within_the_rule(rule):
    for seed in range(10):
        board = game("level1", seed, rule)
        for count, point in enumerate(board.moves[1:], 1):
            assert min(distance(point, stone) for stone in board.moves[:count]) <= 2
        assert board.winning_line() or board.outcome == "draw"


def replies(name, moves):
    board, level = Board(moves=parse_points(moves)), evo.player(name)
    for seed in range(30):
        level.start(board, seed)
        yield point_name(level.move(board))


def test_a_weak_level_may_overlook_a_three_but_never_a_four():
    three, blocks = "h8 a1 i8 a15 j8", {"f8", "g8", "k8", "l8"}
    assert {reply in blocks for reply in replies("level2", three)} == {True, False}
    assert set(replies("level7", three)) <= blocks
    assert set(replies("level1", f"{three} g8 k8")) == {"l8"}


@pytest.mark.parametrize(
    ("name", "black", "resigns"),
    [
        ("level7", "h8 i8 j8 k8", True),
        ("level10", "h8 i8 j8 j9 j10", True),
        ("level10", "h8 i8 j8", False),
        ("level6", "h8 i8 j8 k8", False),
    ],
)
def test_a_strong_level_resigns_when_it_is_lost(name, black, resigns):
    level, board = evo.player(name), setup(black, "a1", to_move="white")
    assert level.move(board) in board.empty_points()
    assert would_resign(level) == resigns


def test_a_match_records_a_resignation(cli, tmp_path):
    cli("match", "champion1,nodes=5000", "level7", "--games", 4, "--save", tmp_path / "a.sgf")
    assert "declared: black, by resignation" in cli("replay", tmp_path / "a.sgf")


def test_a_level_takes_no_budget(cli):
    assert "budget of its own" in cli.error("match", "Level3,ms=5", "tg1")
    assert "level1 to level10" in cli.error("match", "level11", "tg1")
