import signal
import threading
from collections import Counter

import pytest

from evo.arena.books import book
from evo.arena.games import play_game
from evo.arena.openings import Purpose
from evo.board.board import Board
from evo.board.rules import Rule
from evo.errors import IllegalMoveError, SettingError
from evo.roster import player_named
from evo.search.solver import solve
from experiments.measurements.puzzles import referee_agrees
from tests.boards import setup


def idle_fours():
    """So many closed threes, each on its own, that their orders cannot all be tried."""
    rows = range(1, 27, 5)
    black = [f"{column}{row}" for row in rows for column in "abc"]
    black += [f"{column}{row}" for row in rows for column in "xyz"]
    black += [f"{column}{row}" for row in rows for column in "lmn"]
    return setup(" ".join(black), " ".join(f"k{row}" for row in rows), size=26)


def state_of(board):
    fields = [board.position[name].tobytes() for name in ("stones", "lines", "mover", "count")]
    return fields, list(board.moves), board.outcome


@pytest.mark.parametrize("threes", [False, True])
@pytest.mark.parametrize("budget", [{"nodes": 1}, {"nodes": 5000}, {"ms": 1}])
def test_a_spent_budget_decides_nothing_and_leaves_the_board(budget, threes):
    board = idle_fours()
    before = state_of(board)
    solution = solve(board, threes=threes, **budget)
    assert (solution.win, solution.line) == (None, [])
    assert state_of(board) == before


def test_any_node_limit_gives_the_same_line_or_none():
    board = setup("g6 j6 g7 h8", "h7 i7 i9", "white", rule="renju")
    whole = solve(board)
    cut_short = [solve(board, nodes=nodes) for nodes in range(1, whole.nodes + 200, 97)]
    assert {(cut.win, *cut.line) for cut in cut_short} == {(None,), (True, *whole.line)}


def test_ctrl_c_gets_through_and_leaves_the_board():
    board = idle_fours()
    before = state_of(board)
    solve(board, ms=1)
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        solve(board, ms=60_000)
    assert state_of(board) == before


def test_an_empty_board_has_no_threats():
    assert solve(Board()).win is False


def test_misuse_is_named():
    with pytest.raises(IllegalMoveError, match="over"):
        solve(setup("a1 a2 a3 a4 a5"))
    with pytest.raises(SettingError, match="nodes"):
        solve(Board(), nodes=0)


def test_renju_puzzles_from_whole_games_replay_as_wins():
    """The twin of the public puzzles: the winner's last few turns, on the full board."""
    bots, kinds = (player_named("tg3"), player_named("tg1")), Counter()
    for opening in book(15, Rule.RENJU, Purpose.EVALUATION)[:20]:
        moves = play_game(Board(rule="renju"), *bots, opening).moves
        for plies in (3, 5, 7, 9):
            board = Board(rule="renju", moves=moves[:-plies])
            solution = solve(board, nodes=20_000)
            if solution.win:
                assert referee_agrees(board, solution.line)
                kinds[solution.by_fours] += 1
    assert min(kinds[True], kinds[False]) >= 3
