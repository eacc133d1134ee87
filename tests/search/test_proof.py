import numpy as np
import pytest

from evo.board.rules import Rule
from evo.search import solver
from evo.search.fours import ATTEMPT, BOUND
from evo.search.proof_moves import CHOICES, THREAT_FOURS, list_choices
from evo.search.solver import solve
from experiments.measurements.puzzles import read_puzzles, referee_agrees
from tests.boards import setup
from tests.search.slow_solver import after, can_force_win, fours_still_win, scattered


def first_move(board):
    return solve(board).line[:1]


def check_defences(board):
    """Let the side to move pass, and compare the other's listed defences with a trial of all."""
    threat = solve(board, threes=False).line
    if not 0 < len(threat) // 2 <= THREAT_FOURS:
        return False
    board.position["mover"] = board.to_move.other
    board.refresh()
    attempt, choices = np.zeros(1, ATTEMPT)[0], np.zeros(1, CHOICES)[0]
    attempt["max_nodes"], attempt["deadline"] = 10**9, np.inf
    if not list_choices(attempt, board.position, np.zeros(64, BOUND), choices, False, 1):
        return False
    expected = []
    for point in board.allowed_points():
        with after(board, point):
            if not fours_still_win(board, threat[:-1:2]):
                expected.append(point)
    assert choices["moves"]["point"][: choices["count"]].tolist() == expected
    return True


@pytest.mark.parametrize("rule", Rule)
def test_every_defence_is_listed(rule):
    assert sum(check_defences(scattered(seed, 9, rule, 26)) for seed in range(40)) > 5


@pytest.mark.parametrize(("seed", "stones"), [(419, 39), (574, 29), (695, 30), (852, 39)])
def test_every_defence_is_listed_when_the_threat_hangs_on_a_foul(seed, stones):
    assert check_defences(scattered(seed, 9, "renju", stones))


def test_a_stone_off_the_line_can_defend_by_making_a_foul_legal():
    # White threatens g7, whose block h8 is a double three, unless Black makes one three a four.
    board = setup("f8 g8 h6 h7 c3", "d4 e5 f6", "white", rule="renju")
    assert check_defences(board)


@pytest.mark.parametrize("rule", Rule)
def test_no_win_is_claimed_that_exhaustive_search_denies(rule):
    claims = set()
    for seed in range(80):
        board = scattered(seed, 6, rule, 32)
        if len(board.empty_points()) <= 10:
            win = solve(board).win
            claims.add(win)
            assert not win or can_force_win(board, board.to_move)
    assert claims == {True, False}


@pytest.mark.slow
@pytest.mark.parametrize("rule", Rule)
def test_wins_by_threes_hold_against_every_reply(rule):
    proofs = 0
    for seed in range(60):
        board = scattered(seed, 7, rule, 18)
        solution = solve(board)
        if solution.win and not solution.by_fours:
            proofs += 1
            assert referee_agrees(board, solution.line)
            assert can_force_win(board, board.to_move, first_move)
    assert proofs >= 3


def test_the_quicker_public_puzzles_are_proven(corpus):
    solutions = [(board, solve(board, nodes=400_000)) for board in read_puzzles(corpus, "vct")]
    assert sum(referee_agrees(board, solution.line) for board, solution in solutions) >= 6
    assert all(solution.win is not False for _, solution in solutions)


def test_two_threes_win_unless_they_are_a_foul():
    stones = {"black": "c4 d4 e2 e3", "white": "a4 e7 d3 c5", "size": 7}
    assert solve(setup(**stones, rule="standard")).win
    assert solve(setup(**stones, rule="renju")).win is False


def test_threes_are_too_slow_against_an_open_three():
    assert solve(setup("f8 g8 h6 h7")).win
    assert solve(setup("f8 g8 h6 h7", "b14 c14 d14")).win is False


def test_a_table_too_small_for_the_proof_costs_only_time(monkeypatch):
    board = setup("h6 h7 j7 h8 i9", "i5 i7 g8 j8 h9", rule="renju")
    monkeypatch.setattr(solver, "PROOF_ENTRIES", 8)
    assert referee_agrees(board, solve(board, nodes=10**7).line)
