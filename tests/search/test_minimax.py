from itertools import islice

import numpy as np
import pytest

from evo.board.patterns import Threat
from evo.board.position import is_full
from evo.board.rules import Rule
from evo.board.threats import has_threat, play, threat_at, undo
from evo.genome.tuning import PLY
from evo.genome.weights import express
from evo.network.folding import fold
from evo.network.heads import WORKSPACE, correction, value_head
from evo.roster import genome_named
from evo.search.alphabeta import alpha_beta
from evo.search.state import INFINITE, SEARCH, WIN
from evo.search.table_evaluation import sum_afresh
from evo.search.tactics import can_make_open_four, settled_score
from evo.search.transpositions import ENTRY
from evo.simd import paged_record
from tests.boards import crowded_game
from tests.learning.slow_network import listed_moves, random_network, table_value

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


@pytest.mark.parametrize("network", [None, random_network(0)], ids=["table", "learner"])
@pytest.mark.parametrize("rule", Rule)
def test_with_pruning_off_it_is_minimax(rule, network):
    (weights,) = express(genome_named("champion1").genes[None])
    for name, number in NO_PRUNING.items():
        weights["tuning"][name] = number
    folded, workspace, scores = fold(network, rule), paged_record(WORKSPACE), set()

    def value_of(board):
        value = table_value(board, weights)
        own_part = value_head(workspace, board.position, folded) if network else 0
        return value + correction(folded, own_part, value)

    for seed in range(4):
        for board in islice(crowded_game(seed, 7, rule), 5, 20, 4):
            board.refresh()
            if settled_score(board.position, 0):
                continue
            # With one entry, the table can't stand a deeper search in for a shallower one.
            search, table = paged_record(SEARCH), np.zeros(1, ENTRY)
            sum_afresh(search["sums"][0], board.position, weights)
            window = 2 * PLY, -INFINITE, INFINITE
            score = alpha_beta(search, board.position, weights, folded, table, *window, 0)
            assert score == minimax(board, weights, value_of, 2 * PLY, 0)
            scores.add(score)
    assert len(scores) > 8
