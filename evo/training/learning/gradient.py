"""The network's losses on samples of experience, and their gradient."""

import math
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evo.board.board import Board
from evo.board.points import MAX_POINTS
from evo.board.position import Position
from evo.compiling.jit import kernel
from evo.compiling.simd import paged_record
from evo.genome.weights import Weights
from evo.network.float_heads import (
    TWIN,
    Floats,
    Twin,
    backward,
    cross_entropy,
    forward,
    policy_loss,
    transposed,
    value_loss,
)
from evo.network.float_trunk import Parts, fold_rows, lay_out, unfold_gradients
from evo.network.layout import VALUE_SCALE, Layers, NetworkShape
from evo.network.windows import PARTS_IN_ROW, windows_of
from evo.runs.experience import Experience
from evo.search.moves import list_priorities
from evo.search.table_evaluation import SUMS, evaluate, sum_afresh
from evo.search.tactics import list_moves
from evo.training.learning.experience import TEACHES_MOVE, TEACHES_VALUE, set_up, target_of
from evo.training.targets import LAMBDA_ONE

VALUE, POLICY = 0, 1
NETWORK, TABLE, COUNT = range(3)

_SAMPLE = np.dtype(
    [
        ("sums", SUMS),
        ("moves", "i4", MAX_POINTS),
        ("priorities", "i4", MAX_POINTS),
        ("td_lambda", "i8"),
        ("policy_weight", "f8"),
        ("totals", "f8", (2, 3)),  # by VALUE or POLICY, and NETWORK, TABLE or COUNT
    ],
    align=True,
)
Sample: TypeAlias = Any  # a _SAMPLE record
Batch = NDArray[np.intp]  # numbers of moves in the experience


class Losses(NamedTuple):
    """Means, in nats for the value and in bits for the policy. NaN where nothing taught one."""

    value_loss: float
    policy_loss: float
    table_value_loss: float
    table_policy_loss: float


class Objective:
    """The value's loss plus `policy_weight` times the policy's, for one size of board and rule."""

    def __init__(
        self, board: Board, shape: NetworkShape, td_lambda: float, policy_weight: float
    ) -> None:
        windows = windows_of(board.rule)
        self._position, self._shape = board.position, shape
        self._parts = windows.parts.reshape(-1, PARTS_IN_ROW)
        self._twin, self._sample = paged_record(TWIN), paged_record(_SAMPLE)
        lay_out(self._twin["trunk"], board.size, windows.row_numbers)
        self._sample["td_lambda"] = round(td_lambda * LAMBDA_ONE)
        self._sample["policy_weight"] = policy_weight

    def losses(
        self,
        weights: Floats,
        table: Weights,
        moves: Experience,
        batch: Batch,
        gradients: Floats | None = None,
    ) -> Losses:
        """For the positions before `moves[batch]`. Their sum's gradient is added to `gradients`."""
        layers = self._shape.layers(weights)
        targets = layers if gradients is None else self._shape.layers(gradients)
        state = self._twin, self._sample, self._parts, self._position
        _run_batch(
            *state, layers, transposed(layers), targets, table, moves, batch, gradients is not None
        )
        totals = self._sample["totals"]
        with np.errstate(invalid="ignore"):
            return Losses(*(totals[:, :COUNT] / totals[:, COUNT:]).T.ravel().tolist())


@kernel
def _add_value_loss(
    twin: Twin, sample: Sample, weights: Layers, table: Weights, position: Position, target: float
) -> None:
    sum_afresh(sample.sums, position, table)
    table_value, totals = evaluate(sample.sums, position, table), sample.totals[VALUE]
    totals[NETWORK] += value_loss(twin, weights, table_value, target)
    totals[TABLE] += cross_entropy(table_value / VALUE_SCALE, target)
    totals[COUNT] += 1


@kernel
def _add_policy_loss(
    twin: Twin, sample: Sample, weights: Layers, table: Weights, position: Position, played: int
) -> None:
    moves, priorities = sample.moves[: list_moves(position, sample.moves)], sample.priorities
    list_priorities(position, table, moves, priorities)
    chosen, whole, totals = -1, len(moves), sample.totals[POLICY]
    for index, point in enumerate(moves):
        chosen = index if point == played else chosen
        whole += priorities[index]
    if chosen >= 0:
        weight = sample.policy_weight
        totals[NETWORK] += policy_loss(twin, weights, position, moves, priorities, chosen, weight)
        totals[TABLE] += math.log(whole / (priorities[chosen] + 1)) / math.log(2)
        totals[COUNT] += 1


@kernel
def _run_batch(
    twin: Twin,
    sample: Sample,
    parts: Parts,
    position: Position,
    weights: Layers,
    transposes: Layers,
    gradients: Layers,
    table: Weights,
    moves: Experience,
    batch: Batch,
    wants_gradient: bool,
) -> None:
    sample.totals[:] = 0
    fold_rows(twin.trunk, weights, parts)
    for number in batch:
        set_up(position, moves, number)
        forward(twin, weights, position)
        if moves[number].flags & TEACHES_VALUE:
            target = target_of(moves, number, sample.td_lambda)
            _add_value_loss(twin, sample, weights, table, position, target)
        if moves[number].flags & TEACHES_MOVE:
            _add_policy_loss(twin, sample, weights, table, position, moves[number].point)
        if wants_gradient:
            backward(twin, weights, transposes, gradients)
    if wants_gradient:
        unfold_gradients(twin.trunk, gradients, parts)
