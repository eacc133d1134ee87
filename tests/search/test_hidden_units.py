import numpy as np
import pytest

import evo
from evo.board.board import Board
from evo.board.patterns import PATTERNS
from evo.board.rules import Rule
from evo.board.threats import play
from evo.genome.features import FEATURE_MEANS, FEATURE_NAMES, FEATURE_SPREADS, features_of
from evo.genome.hidden_layer import GAIN
from evo.genome.layout import SIDES, TABLE_GENES, Kind, Layout, unevolved
from evo.genome.weights import express
from evo.search.table_evaluation import SUMS, evaluate, sum_afresh, sum_after_move
from tests.boards import crowded_game


def random_genome(units):
    names = Layout(Kind.LAYERED, units).names
    genes = np.random.default_rng(units).uniform(0.42, 0.58, len(names))
    return genes, dict(zip(names, genes, strict=True))


def slow_activities(board, named, units):
    inputs = {}
    for side, colour in zip(SIDES, (board.to_move, board.to_move.other), strict=True):
        found = [f for n in board.position["patterns"][colour] for f in features_of(PATTERNS[n])]
        counts = np.bincount(found, minlength=len(FEATURE_NAMES))
        for name, count in zip(
            FEATURE_NAMES, (counts - FEATURE_MEANS) / FEATURE_SPREADS, strict=True
        ):
            inputs[f"{side}.{name}"] = count
    inputs |= {"bias": 1, "black": (-1) ** int(board.to_move)}
    signals = [
        sum(GAIN * (named.get(f"unit{unit}.{name}", 0.5) - 0.5) * x for name, x in inputs.items())
        for unit in range(units)
    ]
    return np.clip(signals, 0, 512)


@pytest.mark.parametrize(
    ("units", "rule"), [(1, Rule.STANDARD), (16, Rule.RENJU), (19, Rule.FREESTYLE)]
)
def test_the_incremental_layer_matches_its_slow_twin(units, rule):
    genes, named = random_genome(units)
    (weights,), (table,) = express(genes[None]), express(genes[None, :TABLE_GENES])
    outputs = [(-1) ** unit * (2 * named[f"unit{unit}.output"]) ** 4 for unit in range(units)]
    *_, game = crowded_game(1, 13, rule)
    board, (sums, afresh) = Board(13, rule), np.zeros(2, SUMS)
    board.refresh()
    sum_afresh(sums, board.position, weights)
    added = []
    for point in game.moves[:40]:
        play(board.position, point)
        sum_after_move(sums, sums, board.position, weights)
        sum_afresh(afresh, board.position, table)
        assert sums["counts"].tolist() == afresh["counts"].tolist()
        added.append(
            evaluate(sums, board.position, weights) - evaluate(afresh, board.position, table)
        )
        activities = slow_activities(board, named, units)
        assert added[-1] == pytest.approx(activities @ outputs, abs=3 + activities.sum() / 100)
    assert np.ptp(added) > 30


def test_a_silent_layer_plays_as_its_table_does():
    table = evo.player("champion1").genes
    layered = np.r_[table, unevolved(Kind.LAYERED)[TABLE_GENES:]]
    board = Board(moves="h8 h9 j10")
    assert evo.Agent(layered, nodes=2000).think(board) == evo.Agent(table, nodes=2000).think(board)


def test_a_stored_raw_layer_plays_as_it_did(fixtures):
    """Version 0.1.0 gave these figures."""
    stored = evo.player(fixtures / "network-v1.json").genes
    lively = np.r_[stored[:TABLE_GENES], 0.5 + 0.1 * np.sin(np.arange(752))]
    board = Board(moves="h8 h9 j10 i8 g10")
    thoughts = [evo.Agent(genes, depth=3).think(board) for genes in (stored, lively)]
    assert [(evo.point_name(t.move), t.score, t.depth) for t in thoughts] == [
        ("h11", 6, 3),
        ("g7", 14, 3),
    ]
