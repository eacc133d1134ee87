import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np
import pytest

from evo.board.board import Board
from evo.board.patterns import Threat
from evo.board.points import MAX_POINTS, parse_point, parse_points, point_name
from evo.board.rules import Colour, Outcome, Rule
from evo.board.threats import find_threat, play
from evo.genome.hidden_layer import WEIGHT_ONE
from evo.genome.layout import unevolved
from evo.genome.tuning import PLY
from evo.genome.weights import express
from evo.network.folding import fold
from evo.players.agent import Agent
from evo.roster import genome_named
from evo.search.alphabeta import alpha_beta
from evo.search.budget import Budget
from evo.search.moves import list_defences
from evo.search.solver import solve
from evo.search.state import INFINITE, PROVEN, SEARCH
from evo.search.table_evaluation import SUMS, evaluate, sum_afresh, sum_after_move
from evo.search.transpositions import new_table
from tests.boards import crowded_game, setup

BUDGETS = [Budget(depth=1), Budget(nodes=1), Budget(depth=5), Budget(ms=1)]


def think(board, budget, player="unevolved"):
    return Agent(genome_named(player), budget).searcher.think(board)


def slow_value(board, weights):
    own, other = (board.position["patterns"][c] for c in (board.to_move, board.to_move.other))
    total = weights["tempo"] + (weights["values"][own] % 2**32).sum()
    return (total - (weights["values"][other] // 2**32).sum()) // WEIGHT_ONE


@pytest.mark.parametrize("rule", Rule)
def test_the_incremental_value_matches_its_slow_twin(rule):
    (weights,) = express(np.random.default_rng(0).uniform(0.45, 0.55, (1, len(unevolved()))))
    *_, game = crowded_game(1, 13, rule)
    board, sums = Board(13, rule), np.zeros(len(game.moves) + 1, SUMS)
    board.refresh()
    sum_afresh(sums[0], board.position, weights)
    for ply, point in enumerate(game.moves):
        play(board.position, point)
        sum_after_move(sums[ply + 1], sums[ply], board.position, weights)
        assert evaluate(sums[ply + 1], board.position, weights) == slow_value(board, weights)


@pytest.mark.parametrize("rule", Rule)
def test_no_defence_to_an_open_three_is_left_out(rule):
    out, threatened = np.zeros(MAX_POINTS, np.int32), 0
    for seed in range(12):
        for board in crowded_game(seed, 9, rule):
            attacker = int(board.to_move.other)
            board.refresh()
            has_five = any(find_threat(board.position, c, Threat.FIVE) for c in (0, 1))
            if has_five or not find_threat(board.position, attacker, Threat.OPEN_FOUR):
                continue
            threatened += 1
            listed = out[: list_defences(board.position, out)].tolist()
            assert len(set(listed)) == len(listed)
            for point in set(board.allowed_points()) - set(listed):
                board.play(point)
                board.refresh()
                assert find_threat(board.position, attacker, Threat.OPEN_FOUR)
                board.undo()
    assert threatened > 30


@pytest.mark.parametrize("budget", BUDGETS, ids=str)
@pytest.mark.parametrize(
    ("black", "white", "rule", "answer"),
    [
        ("a1 b1 c1 d1", "h8 h9 h10 h11", "freestyle", "e1"),  # a five beats a block
        ("h8 j9 c3", "a15 b14 d12 e11", "freestyle", "c13"),
        ("a1 b1 c1 e1 f1", "h8", "freestyle", "d1"),
        ("h8", "a1 b1 c1 e1 f1", "freestyle", "d1"),
        ("a1 b1 c1 e1 f1 l15", "o15 o14 o13 o12", "standard", "o11"),
    ],
)
def test_it_takes_a_five_and_blocks_one(budget, black, white, rule, answer):
    board = setup(black, white, rule=rule)
    assert point_name(think(board, budget).move) == answer


@pytest.mark.parametrize("rule", Rule)
def test_fives_are_taken_and_blocked_in_random_games(rule):
    searcher, checked = Agent(unevolved(), Budget(nodes=50)).searcher, 0
    for seed in range(15):
        for board in crowded_game(seed, 8, rule):
            move = searcher.think(board).move
            assert move in board.allowed_points()
            board.refresh()
            for colour in (board.to_move, board.to_move.other):
                five = find_threat(board.position, int(colour), Threat.FIVE)
                if five and not board.is_forbidden(five, board.to_move):
                    assert (
                        max(board.shapes_at(move, colour)).name == "FIVE" or colour != board.to_move
                    )
                    assert colour is board.to_move or move == five
                    checked += 1
                if five:
                    break
    assert checked > 30


def test_it_plays_the_last_point_and_the_game_ends():
    order = "a1c1b1d1e1a2c2b2d2e2a3c3b3d3e3a4c4b4d4e4a5c5b5d5"
    board = Board(5, moves=parse_points(order))
    board.play(think(board, Budget(depth=6)).move)
    assert board.outcome is Outcome.DRAW


def test_a_forbidden_block_is_not_played():
    board = setup("f8 g8 h6 h7 m13", "i9 j10 k11 l12", rule="renju")
    assert board.is_forbidden(parse_point("h8"))
    thought = think(board, Budget(depth=4))
    assert thought.move in board.allowed_points()
    assert thought.plies_to_five == -2


@pytest.mark.parametrize("rule", Rule)
def test_a_claimed_win_is_won_against_deeper_resistance(rule):
    attacker = Agent(genome_named("champion", rule), Budget(depth=5)).searcher
    defender = Agent(genome_named("champion", rule), Budget(nodes=3000)).searcher
    claims = 0
    for seed in range(25):
        for board in crowded_game(seed, 15, rule):
            attacker.forget()
            if (attacker.think(board).plies_to_five or 0) > 0:
                break
        if board.outcome is None:
            claims += 1
            winner = board.to_move
            while board.outcome is None:
                board.play((attacker if board.to_move is winner else defender).think(board).move)
            assert board.outcome is Outcome.win_for(winner)
    assert claims > 15


def score_below_the_root(board, player):
    """A one-ply search from the kind of node that drops its late moves."""
    search, (weights,) = np.zeros(1, SEARCH)[0], express(genome_named(player).genes[None])
    last = board.undo()
    board.refresh()
    sum_afresh(search["sums"][0], board.position, weights)
    play(board.position, last)
    table, network = new_table(64), fold(None, board.rule)
    return alpha_beta(search, board.position, weights, network, table, PLY, -INFINITE, INFINITE, 1)


@pytest.mark.slow
@pytest.mark.parametrize("player", ["unevolved", "champion1"])
def test_the_only_defences_to_a_run_of_fours_are_never_dropped(player):
    # The solver says which moves hold. One genome has no sense of where to look, and the other
    # gives some moves a faint priority.
    tested = 0
    for seed in range(60):
        for board in crowded_game(seed, 11):
            passed = Board.from_stones(board.stones(), board.to_move.other, 11)
            if len(solve(passed, threes=False).line) != 5 or solve(board, threes=False).win:
                continue
            holding = 0
            for point in board.empty_points():
                board.play(point)
                holding += not solve(board, threes=False).win
                board.undo()
            if 0 < holding <= 6:
                assert score_below_the_root(board.copy(), player) > -PROVEN
                tested += 1
    assert tested >= 10


def test_a_node_budget_is_kept_and_repeats_exactly():
    board = Board(moves=parse_points("h8h9j10"))
    first, second = (think(board, Budget(nodes=5000)) for _ in range(2))
    assert first == second
    assert 5000 <= first.nodes < 5200
    assert (len(board.moves), board.to_move) == (3, Colour.WHITE)


def test_ctrl_c_breaks_a_long_search_and_leaves_the_board_whole():
    script = """
import evo
board = evo.Board(moves=evo.parse_points("h8h9j10"))
agent = evo.player("champion,ms=600000")
evo.player("champion,nodes=5000").move(board)
import signal, threading
threading.Timer(0.2, signal.raise_signal, [%d]).start()
try:
    agent.move(board)
except KeyboardInterrupt:
    print(board.position["count"], board.to_move)
"""
    command = [sys.executable, "-c", script % signal.SIGINT]
    assert subprocess.check_output(command, text=True, timeout=120) == "3 white\n"


def test_the_expected_line_is_legal_and_a_win_is_shown_to_the_five():
    board, searcher = Board(moves=parse_points("h8a1i8a3h9a15")), Agent(unevolved()).searcher
    thought = searcher.think(board, Budget(depth=8))
    line = searcher.line(board, thought.move)
    assert (line[0], len(board.moves)) == (thought.move, 6)
    assert thought.plies_to_five > 0
    assert len(Board(moves=[*board.moves, *line]).moves) >= 8
    three = Board(moves=parse_points("h8a1i8a3j8a15"))
    line = searcher.line(three, searcher.think(three).move)
    assert Board(moves=[*three.moves, *line]).outcome is Outcome.win_for(Colour.BLACK)


def test_a_renju_line_looks_for_fouls_only_where_it_plays(monkeypatch):
    """The line is made after the deadline, so a look at every point would make the move late."""
    board, searcher = Board(rule="renju", moves="h8 i9 j7 g9"), Agent(unevolved()).searcher
    thought = searcher.think(board, Budget(depth=6))
    asked = []
    monkeypatch.setattr(Board, "is_forbidden", lambda _, point, *colour: asked.append(point))
    line = searcher.line(board, thought.move)
    assert len(line) > 2
    assert asked == line


def test_another_thread_can_stop_a_search():
    board, searcher = Board(moves=parse_points("h8h9j10")), Agent(unevolved()).searcher
    searcher.stop()  # nothing is under way, so nothing comes of it
    assert searcher.think(board, Budget(nodes=20_000)).nodes >= 20_000
    with ThreadPoolExecutor() as thread:
        thinking = thread.submit(searcher.think, board, Budget(ms=600_000))
        while not wait([thinking], 0.02).done:
            searcher.stop()
    assert thinking.result().move in board.allowed_points()
