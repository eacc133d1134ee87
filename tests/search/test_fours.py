from collections import Counter

import pytest

from evo.board.points import point_names
from evo.board.rules import Rule
from evo.search.solver import solve
from experiments.measurements.puzzles import read_puzzles, referee_agrees
from tests.boards import setup
from tests.search.slow_solver import scattered, wins_by_fours


def line_of(board):
    return " ".join(point_names(solve(board, threes=False).line))


@pytest.mark.parametrize("rule", Rule)
def test_the_fewest_fours_match_a_plain_search(rule):
    lengths = Counter()
    for seed in range(36):
        board = scattered(seed, 7, rule, 24)
        solution = solve(board, threes=False)
        fours = len(solution.line) // 2
        lengths[fours] += 1
        if solution.win:
            assert referee_agrees(board, solution.line)
            assert wins_by_fours(board, fours)
            assert not wins_by_fours(board, fours - 1)
        else:
            assert solution.win is False
            assert not wins_by_fours(board, 49)
    assert all(lengths[fours] for fours in range(4))


def test_every_public_puzzle_is_proven(corpus):
    boards = read_puzzles(corpus, "vcf")
    assert len(boards) == 205
    for board in boards:
        solution = solve(board, nodes=200_000, threes=False)
        assert solution.by_fours
        assert referee_agrees(board, solution.line)


@pytest.mark.parametrize(("rule", "line"), [("freestyle", "d1"), ("standard", ""), ("renju", "")])
def test_six_in_a_row_wins_only_in_freestyle(rule, line):
    assert line_of(setup("a1 b1 c1 e1 f1", rule=rule)) == line


def test_two_fours_win_unless_they_are_a_foul():
    stones = {"black": "e8 f8 g8 h5 h6 h7", "white": "d8 h4"}
    assert line_of(setup(**stones, rule="standard")) == "h8 i8 h9"
    assert line_of(setup(**stones, rule="renju")) == ""


def test_white_wins_where_the_block_is_a_foul():
    stones = {"black": "f8 g8 h6 h7 c3", "white": "d4 e5 f6", "to_move": "white"}
    assert line_of(setup(**stones, rule="renju")) == "g7 h8"
    assert line_of(setup(**stones, rule="standard")) == ""


def test_a_four_of_the_defender_comes_first():
    assert line_of(setup("g8 h8 i8", "a1 a2 a3 a4")) == ""
    assert line_of(setup("g8 h8 i8 f3", "f4 f5 f6 f7")) == "f8 e8 j8"
