import math

import numpy as np
import pytest

from evo.board.board import Board
from evo.board.rules import Rule
from evo.network.layout import Layers, Network, NetworkShape
from evo.training.learning.experience import SURE, TEACHES_MOVE, TEACHES_VALUE
from evo.training.learning.gradient import Objective
from tests.learning.games import TABLE, played
from tests.learning.slow_network import judge, random_network

POLICY_WEIGHT = 0.3


@pytest.mark.parametrize(
    ("rule", "shape"),
    [
        (Rule.FREESTYLE, NetworkShape(32, 32, 32)),
        (Rule.RENJU, NetworkShape(64, 48, 16, mixes=True)),
    ],
)
def test_the_gradient_matches_finite_differences(rule, shape):
    moves, weights = played("e5d4f3", rule), random_network(1, shape).as_floats()
    rng = np.random.default_rng(0)
    weights *= rng.uniform(0.9, 1, len(weights))  # so that no sum is just at a kink
    batch = np.flatnonzero(~moves["flags"] & (TEACHES_VALUE | TEACHES_MOVE) == 0)[:4]

    def loss(numbers):
        total = 0
        for number in batch:
            board = Board(9, rule, moves["point"][:number].tolist())
            odds, chances = judge(board, shape, numbers, TABLE)
            total += np.logaddexp(0, odds) - odds * (int(moves["chance"][number]) / SURE)
            total -= POLICY_WEIGHT * math.log2(chances[moves["point"][number]])
        return total

    gradients = np.zeros_like(weights)
    objective = Objective(Board(9, rule), shape, 0, POLICY_WEIGHT)
    losses = objective.losses(weights, TABLE, moves, batch, gradients)
    mean = losses.value_loss + POLICY_WEIGHT * losses.policy_loss
    assert mean * len(batch) == pytest.approx(loss(weights), rel=1e-3)
    for name in (name for name in Layers._fields if getattr(shape.layers(weights), name).size):
        nudge = np.zeros(len(weights))
        layer = getattr(shape.layers(nudge), name)
        layer[:] = rng.normal(0, 1e-7, layer.shape)
        shape.layers(nudge).parts[:, 0] = shape.layers(nudge).gates[:, 0] = 0
        rise = (loss(weights + nudge) - loss(weights - nudge)) / 2
        usual = np.linalg.norm(gradients * nudge)  # by chance, the terms may nearly cancel
        assert usual > 1e-10
        assert gradients @ nudge == pytest.approx(rise, abs=2e-3 * usual), name


def test_a_silent_network_has_the_tables_losses():
    moves, silent = played("e5d4f3"), Network.silent()
    objective = Objective(Board(9), silent.shape, 0.5, POLICY_WEIGHT)
    losses = objective.losses(silent.as_floats(), TABLE, moves, np.arange(len(moves)))
    assert losses.value_loss == pytest.approx(losses.table_value_loss)
    assert losses.policy_loss == pytest.approx(losses.table_policy_loss, abs=0.05)
