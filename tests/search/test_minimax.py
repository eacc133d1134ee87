from itertools import islice

import numpy as np
import pytest

from evo.board.patterns import Threat
from evo.board.position import is_full
from evo.board.rules import Rule
from evo.board.threats import has_threat, play, threat_at, undo
from evo.compiling.simd import paged_record
from evo.genome.tuning import PLY
from evo.genome.weights import express
from evo.network.folding import fold
from evo.network.heads import WORKSPACE, correction, value_head
from evo.network.layout import NetworkShape
from evo.roster import genome_named
from evo.search.alphabeta import alpha_beta
from evo.search.state import INFINITE, SEARCH, WIN
from evo.search.table_evaluation import sum_afresh
from evo.search.tactics import can_make_open_four, settled_score
from evo.search.transpositions import new_table
from tests.boards import crowded_game
from tests.learning.slow_network import listed_moves, random_network, table_value

NETWORK = random_network(0, NetworkShape())
NO_PRUNING = {
    **dict.fromkeys(("futility_depth", "policy_pruning_depth", "delay_depth"), -999),
    **dict.fromkeys(("late_reduction", "delay_reduction", "threat_relief"), 0),
    **dict.fromkeys(("iterative_reduction", "leaf_fours"), 0),
    **{"fewest_moves": 999, "lazy_margin": 10**6, "trust": 64},
}


def minimax(board, weights, value_of, depth, ply):
    position, tuning = board.position, weights["tuning"]
    mover = int(position["mover"])
    if ply and (settled := settled_score(position, ply)):
        return settled
    if is_full(position):
        return 0
    faces_four = has_threat(position, 1 - mover, Threat.FIVE)
    faces_three = not faces_four and can_make_open_four(position, 1 - mover)
    if not faces_four and depth <= -tuning["parry_horizon"] * faces_three:
        return value_of(board)
    scores = [ply + 4 - WIN]
    for point in listed_moves(board).tolist():
        is_parry = faces_three and threat_at(position, point, mover) < Threat.FOUR
        cost = 0 if faces_four else tuning["defence_cost"] if is_parry else PLY
        play(position, point)
        scores.append(-minimax(board, weights, value_of, depth - cost, ply + 1))
        undo(position)
    return max(scores)


def unpruned(**changes):
    (weights,) = express(genome_named("champion1").genes[None])
    for name, number in (NO_PRUNING | changes).items():
        weights["tuning"][name] = number
    return weights


def valuation(weights, folded):
    workspace = paged_record(WORKSPACE)

    def value_of(board):
        value = table_value(board, weights)
        own_part = value_head(workspace, board.position, folded) if folded["block_count"] else 0
        return value + correction(folded, own_part, value)

    return value_of


def open_positions(rule):
    for seed in range(4):
        for board in islice(crowded_game(seed, 7, rule), 5, 20, 4):
            board.refresh()
            if not settled_score(board.position, 0):
                yield board


def searched(board, weights, folded, table, plies, window=(-INFINITE, INFINITE)):
    search = paged_record(SEARCH)
    sum_afresh(search["sums"][0], board.position, weights)
    return alpha_beta(
        search, board.position, weights, folded, table, plies * PLY, *window, 0
    ), search


@pytest.mark.parametrize("network", [None, NETWORK], ids=["table", "learner"])
@pytest.mark.parametrize("rule", Rule)
def test_with_pruning_off_it_is_minimax(rule, network):
    weights, folded, scores = unpruned(), fold(network, rule), set()
    for board in open_positions(rule):
        # With one bucket, the table can't stand a deeper search in for a shallower one.
        score, _ = searched(board, weights, folded, new_table(1), 2)
        assert score == minimax(board, weights, valuation(weights, folded), 2 * PLY, 0)
        scores.add(score)
    assert len(scores) > 8


def test_lazy_evaluation_changes_nothing_while_its_margin_covers_the_corrections():
    folded, eager, saved = fold(NETWORK, Rule.FREESTYLE), unpruned(), 0
    for board in open_positions(Rule.FREESTYLE):
        corrections = []

        def value_of(board, exact=valuation(eager, folded), seen=corrections):  # noqa: B008
            seen.append(abs(exact(board) - table_value(board, eager)))
            return exact(board)

        expected = minimax(board, eager, value_of, 2 * PLY, 0)
        lazy = unpruned(lazy_margin=max(corrections, default=0) + 1, inheritance=0)
        (score, spared), (_, full) = (
            searched(board, weights, folded, new_table(1), 2) for weights in (lazy, eager)
        )
        assert score == expected
        saved += full["network_cost"] - spared["network_cost"]
    assert saved > 0


def test_the_tables_cut_offs_keep_every_bound_true():
    """Each move costs a whole ply here, so a position is always met at the same depth."""
    weights, folded, saved = unpruned(defence_cost=PLY), fold(None, Rule.FREESTYLE), 0
    for board in open_positions(Rule.FREESTYLE):
        exact, _ = searched(board, weights, folded, new_table(1), 3)
        table = new_table(1 << 12)
        for bar in (exact + 30, exact - 30, exact + 1, exact, exact + 1):
            score, search = searched(board, weights, folded, table, 3, (bar - 1, bar))
            assert bar <= score <= exact or exact <= score < bar
        _, afresh = searched(board, weights, folded, np.zeros_like(table), 3, (bar - 1, bar))
        saved += afresh["nodes"] - search["nodes"]
        assert searched(board, weights, folded, table, 3)[0] == exact
    assert saved > 1000
