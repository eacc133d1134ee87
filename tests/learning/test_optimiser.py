from dataclasses import replace

import numpy as np
import pytest

from evo.board.board import Board
from evo.network.layout import LIMITS, UNSTATED_SHAPE, NetworkShape
from evo.runs.experience import joined
from evo.runs.settings import Settings
from evo.training.learning.gradient import Objective
from evo.training.learning.optimiser import USUAL_BATCH, Optimiser, first_state, rate_share
from tests.learning.games import TABLE, played


@pytest.fixture(scope="module")
def moves():
    return joined([played(opening) for opening in ("e5d4f3", "c3c4", "e5f5g7")])


def trained(moves, shape=UNSTATED_SHAPE, **changes):
    settings = Settings(size=9, reuse=100.0, batch=64).updated(changes)
    before = first_state(shape, np.random.default_rng(0))
    before = replace(before, experience=moves, fresh_moves=len(moves))
    return before, Optimiser(settings, shape).train(before, TABLE, np.random.default_rng(0))


@pytest.mark.parametrize("shape", [NetworkShape(16, 16), NetworkShape(), NetworkShape(80, 48)])
def test_training_lowers_both_losses(moves, shape):
    objective = Objective(Board(9), shape, 0.875, 0)
    before, after = (
        objective.losses(state.average, TABLE, moves, np.arange(len(moves)))
        for state in trained(moves, shape)
    )
    assert after.value_loss < before.value_loss
    assert after.policy_loss < before.policy_loss / 2


def test_channels_beyond_the_shapes_stay_zero(moves):
    shape = NetworkShape(48, 32)
    parts = shape.layers(trained(moves, shape)[1].network.weights).parts
    assert parts.any(axis=1).sum() == 48


def test_the_boldest_rate_keeps_the_weights_within_their_limits(moves):
    _, state = trained(moves, learning_rate=1.0, weight_decay=0.0)
    assert (np.abs(state.weights) <= state.shape.for_each_weight(LIMITS)).all()


@pytest.mark.parametrize(
    "change",
    [
        {"learning_rate": 0.001},
        {"batch": 32},
        {"weight_decay": 0.9},
        {"td_lambda": 0.1},
        {"policy_weight": 1.0},
    ],
)
def test_each_setting_changes_what_is_learnt(moves, change):
    usual, changed = (trained(moves, reuse=10.0, **each)[1] for each in ({}, change))
    assert usual.network != changed.network


@pytest.mark.parametrize("batch", [64, 1024])
@pytest.mark.parametrize(
    ("millions", "settling"), [(3, 1), (138, 1), (164, 0.6), (190, 0.2), (2000, 0.2)]
)
def test_the_rate_falls_with_the_positions_studied_and_settles_late(batch, millions, settling):
    share = rate_share(millions * 10**6 // batch, batch / USUAL_BATCH)
    assert share == pytest.approx(settling / (1 + millions / 1.024) ** 0.5, rel=0.01)
