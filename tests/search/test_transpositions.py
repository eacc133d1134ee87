import numpy as np
import pytest

import evo
from evo.arena.books import book
from evo.arena.games import play_game
from evo.arena.openings import Purpose
from evo.board.position import new_position
from evo.board.rules import Colour, Rule
from evo.search.state import PROVEN, WIN
from evo.search.transpositions import AT_LEAST, AT_MOST, ENTRIES, new_table, recall, store

POSITION = new_position(15, Rule.FREESTYLE)
KEYS = np.random.default_rng(0).integers(-(2**62), 2**62, 300).tolist()


def keep(bucket, key, depth, score=0, bound=AT_LEAST, stones=10):
    POSITION["key"], POSITION["count"] = key, stones
    store(bucket, POSITION, depth, score, bound, 200, 0)


def test_an_entry_that_two_threads_wrote_at_once_is_not_recalled():
    rng = np.random.default_rng(0)
    for key in KEYS:
        (one, other), (score, depth) = new_table(2), rng.integers([-900, -9], [900, 99]).tolist()
        keep(one, key, depth, score)
        assert recall(one, key, 0) == (score, depth, 200, AT_LEAST)
        keep(other, key, depth + 1, score, AT_MOST)
        one["words"] = other["words"]
        assert recall(one, key, 0).bound == 0


def test_deep_results_and_proofs_outlast_shallow_ones_until_the_game_moves_on():
    (bucket,), (deep, proved, *others) = new_table(1), KEYS
    keep(bucket, deep, 40)
    keep(bucket, proved, 1, WIN - 9)
    keep(bucket, proved, 60, 100)
    for key in others:
        keep(bucket, key, 8)
        assert recall(bucket, key, 0).depth == 8
    assert (recall(bucket, deep, 0).depth, recall(bucket, proved, 0).score) == (40, WIN - 9)
    for key in others[:ENTRIES]:
        keep(bucket, key, 8, stones=20)
    assert (recall(bucket, deep, 0).bound, recall(bucket, proved, 0).score) == (0, WIN - 9)


@pytest.mark.parametrize("rule", Rule)
def test_a_win_that_was_proved_stays_proved(rule):
    players, proofs = [evo.player("champion,nodes=500", rule) for _ in Colour], 0
    for opening in book(15, rule, Purpose.EVALUATION)[:40]:
        scores = play_game(evo.Board(rule=rule), *players, opening).scores
        proofs += max(scores) >= PROVEN
        for score, next_score in zip(scores, scores[2:], strict=False):
            assert score < PROVEN or next_score >= PROVEN
    assert proofs > 30
