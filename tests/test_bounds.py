"""Run with NUMBA_BOUNDSCHECK=1, under which a kernel that reads past an array raises."""

import random

import numba
import numpy as np
import pytest

import evo
from evo.board.position import POSITION
from evo.board.rules import Rule
from evo.compiling.jit import kernel
from evo.search.solver import solve
from tests.runs import TINY

pytestmark = pytest.mark.skipif(not numba.config.BOUNDSCHECK, reason="NUMBA_BOUNDSCHECK is not set")


@kernel
def stone_at(position, point):
    return position.stones[point]


def test_the_checks_are_on():
    position = np.zeros(1, POSITION)[0]
    with pytest.raises(IndexError):
        stone_at(position, len(position["stones"]))


@pytest.mark.parametrize("rule", Rule)
@pytest.mark.parametrize("size", [5, 15, 26])
def test_searches_and_proofs_stay_in_bounds_along_the_edges(rule, size):
    rng, board = random.Random(size), evo.Board(size, rule)
    players = [evo.player(f"{name},nodes=3000", rule) for name in ("champion", "champion1")]
    points = board.empty_points()
    for corner in (points[0], points[size - 1], points[-size], points[-1]):
        board.reset([corner])
        while board.outcome is None and len(board.moves) < 80:
            solve(board, nodes=300)
            board.play(rng.choice([*players, evo.player("tg3")]).move(board))
        assert len(board.moves) >= 9


@pytest.mark.parametrize(("rule", "size"), [("freestyle", 26), ("renju", 5)])
def test_learning_stays_in_bounds(tmp_path, rule, size):
    settings = TINY | {"genome": "learner", "rule": rule, "size": size, "generations": 2}
    assert evo.train(tmp_path, workers=1, **settings).latest.learner.steps > 0
