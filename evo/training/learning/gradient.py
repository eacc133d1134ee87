"""The network's two losses on a batch of positions, and their gradient, written out by hand.

Sums run in a fixed order and use no library's exponential, so every machine learns the same bits.
"""

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evo.board.board import Board
from evo.board.points import MAX_POINTS
from evo.board.position import Position
from evo.genome.weights import Weights
from evo.jit import inlined, integer, kernel, unsigned
from evo.network.float_trunk import (
    BODY,
    Floats,
    Parts,
    fold_rows,
    see,
    trace_back,
    unfold_slopes,
)
from evo.network.heads import LOG_ONE, logarithm
from evo.network.layout import (
    FEATURES,
    LEAK_BITS,
    TABLE_PRIORITY,
    TABLE_VALUE,
    UNITS,
    VALUE_BIAS,
    VALUE_SCALE,
    named,
)
from evo.network.windows import windows_of
from evo.search.moves import priority_of, turn_of
from evo.search.table_evaluation import SUMS, evaluate, sum_afresh
from evo.search.tactics import list_moves
from evo.simd import LANES, add_to, aligned_record, load, maximum, store, total, zeros
from evo.training.learning.experience import SURE, TEACHES_MOVE, TEACHES_VALUE, Experience, set_up

MOVE_WEIGHT = 0.15  # of the loss on moves, in bits, beside the loss on chances, in nats
LEAK = 1 / (1 << LEAK_BITS)
LN_2 = 0.6931471805599453

WORKSPACE = np.dtype(
    [
        ("body", BODY),
        ("first", "f4", UNITS),
        ("first_slopes", "f4", UNITS),
        ("second", "f4", UNITS),
        ("second_slopes", "f4", UNITS),
        ("policy_slopes", "f4", FEATURES),
        ("table_sums", SUMS),
        ("moves", "i4", MAX_POINTS),
        ("priors", "f8", MAX_POINTS),
        ("odds", "f8", MAX_POINTS),
    ],
    align=True,
)
Workspace: TypeAlias = Any  # a WORKSPACE record
Numbers = NDArray[np.float32]


class Gradient:
    """For one size of board and one rule."""

    def __init__(self, board: Board) -> None:
        windows = windows_of(board.rule)
        self._position, self._parts = board.position, windows.parts
        self._desk = aligned_record(WORKSPACE)
        self._desk["body"]["row_numbers"] = windows.row_numbers

    def add(
        self,
        slopes: Numbers,
        weights: Numbers,
        table: Weights,
        moves: Experience,
        batch: NDArray[np.intp],
    ) -> tuple[float, float]:
        """Add the gradient for the positions before `moves[batch]`, and give the summed losses."""
        floats = named(weights), named(slopes)
        return _add_batch(self._desk, *floats, self._parts, table, self._position, moves, batch)


@inlined
def _exponential(power: float) -> float:
    small = min(max(power, -16.0), 16.0) / 64
    result = 1 + small * (1 + small * (1 / 2 + small * (1 / 6 + small * (1 / 24))))
    for _ in range(6):
        result *= result
    return result


@inlined
def _apply(layer: Numbers, inputs: Numbers, out: Numbers, leak: float) -> None:
    for start in range(0, len(out), LANES):
        sums = load(layer[len(inputs), start:])
        for row in range(len(inputs)):
            sums += load(layer[row, start:]) * inputs[row]
        store(out[start:], maximum(sums, sums * leak))


@inlined
def _steepness(unit: float) -> float:
    return 1.0 if unit > 0 else LEAK


@inlined
def _trace(
    layer: Numbers, slopes: Numbers, inputs: Numbers, input_slopes: Numbers, out_slopes: Numbers
) -> None:
    """Add to the slopes of a layer, and of its inputs as they were before rectifying."""
    for row in range(len(inputs)):
        products = zeros(np.float32)
        for start in range(0, len(out_slopes), LANES):
            add_to(slopes[row, start:], load(out_slopes[start:]) * inputs[row])
            products += load(out_slopes[start:]) * load(layer[row, start:])
        input_slopes[row] += total(products) * _steepness(inputs[row])
    for start in range(0, len(out_slopes), LANES):
        add_to(slopes[len(inputs), start:], load(out_slopes[start:]))


@kernel
def _learn_chance(
    workspace: Workspace, weights: Floats, slopes: Floats, table_value: int, target: float
) -> float:
    _apply(weights.second, workspace.first, workspace.second, LEAK)
    table_odds = table_value / VALUE_SCALE
    odds = weights.singles[VALUE_BIAS] + (1 + weights.singles[TABLE_VALUE]) * table_odds
    for unit in range(UNITS):
        odds += workspace.second[unit] * weights.value[unit]
    chance = 1 / (1 + _exponential(-odds))

    slope = chance - target
    slopes.singles[VALUE_BIAS] += slope
    slopes.singles[TABLE_VALUE] += slope * table_odds
    for unit in range(UNITS):
        slopes.value[unit] += slope * workspace.second[unit]
        workspace.second_slopes[unit] = (
            slope * weights.value[unit] * _steepness(workspace.second[unit])
        )
    _trace(
        weights.second,
        slopes.second,
        workspace.first,
        workspace.first_slopes,
        workspace.second_slopes,
    )
    return -target * math.log(chance) - (1 - target) * math.log(1 - chance)


@kernel
def _learn_move(
    workspace: Workspace,
    weights: Floats,
    slopes: Floats,
    table: Weights,
    position: Position,
    played: int,
) -> float:
    body, turn, loss = workspace.body, turn_of(position), 0.0
    moves = workspace.moves[: list_moves(position, workspace.moves)]
    _apply(weights.policy, workspace.first, body.policy, 1.0)
    highest, whole, is_listed = -math.inf, 0.0, False
    for index, point in enumerate(moves):
        features, products = body.features[unsigned(point)], zeros(np.float32)
        for block in range(FEATURES // LANES):
            products += load(features[block >> 1, block & 1]) * load(body.policy[block * LANES :])
        workspace.priors[index] = logarithm(priority_of(position, table, point, turn)) / LOG_ONE
        logit = total(products) + workspace.priors[index] * (1 + weights.singles[TABLE_PRIORITY])
        workspace.odds[index], highest = logit, max(highest, logit)
        is_listed |= point == played
    if not is_listed:
        return loss
    for index in range(len(moves)):
        workspace.odds[index] = _exponential((workspace.odds[index] - highest) * LN_2)
        whole += workspace.odds[index]

    workspace.policy_slopes[:] = 0
    for index, point in enumerate(moves):
        slope = MOVE_WEIGHT * (workspace.odds[index] / whole - (point == played))
        body.logit_slopes[unsigned(point)] = slope
        slopes.singles[TABLE_PRIORITY] += slope * workspace.priors[index]
        for block in range(FEATURES // LANES):
            feature = load(body.features[unsigned(point), block >> 1, block & 1])
            add_to(workspace.policy_slopes[block * LANES :], feature * slope)
        if point == played:
            loss = -math.log(workspace.odds[index] / whole) / LN_2
    _trace(
        weights.policy,
        slopes.policy,
        workspace.first,
        workspace.first_slopes,
        workspace.policy_slopes,
    )
    return loss


@kernel
def _add_batch(
    workspace: Workspace,
    weights: Floats,
    slopes: Floats,
    parts: Parts,
    table: Weights,
    position: Position,
    moves: Experience,
    batch: NDArray[np.intp],
) -> tuple[float, float]:
    body, chance_loss, move_loss = workspace.body, 0.0, 0.0
    fold_rows(body, weights, parts)
    for number in batch:
        move = moves[number]
        set_up(position, moves, number)
        see(body, weights, position)
        _apply(weights.first, body.sums, workspace.first, LEAK)
        workspace.first_slopes[:] = 0
        body.sum_slopes[:] = 0
        body.logit_slopes[:] = 0
        if move.flags & TEACHES_VALUE:
            sum_afresh(workspace.table_sums, position, table)
            table_value = evaluate(workspace.table_sums, position.mover, table)
            chance_loss += _learn_chance(
                workspace, weights, slopes, table_value, move.chance / SURE
            )
        if move.flags & TEACHES_MOVE:
            move_loss += _learn_move(
                workspace, weights, slopes, table, position, integer(move.point)
            )
        _trace(weights.first, slopes.first, body.sums, body.sum_slopes, workspace.first_slopes)
        trace_back(body, weights, slopes, position)
    unfold_slopes(body, slopes, parts)
    return chance_loss, move_loss
