"""A position's value: the weights of both colours' patterns, summed over the empty points.

A hidden layer or a user's model adds to it, from each colour's count of every feature.
"""

import math
from typing import Any, TypeAlias

import numpy as np

from evo.board.points import NO_POINT, ORIGIN
from evo.board.position import BLACK, WHITE, Position
from evo.board.threats import board_end, last_changes
from evo.compiling.foreign import call_address
from evo.compiling.jit import inlined, integer, kernel, unsigned
from evo.compiling.simd import LANES, load_double, store, zeros_double
from evo.errors import SettingError
from evo.genome.features import FEATURE_COUNTS, FEATURE_LANES, FEATURE_NAMES
from evo.genome.hidden_layer import MOST_BLOCKS, WEIGHT_ONE
from evo.genome.weights import HALF_BITS, Weights
from evo.search.hidden_units import layer_value

MAX_VALUE = 10_000
FEATURES = len(FEATURE_NAMES)
HALF_ROW = FEATURE_LANES // 2

SUMS = np.dtype(
    [
        ("counts", "i2", (2, FEATURE_LANES)),  # by colour, if the weights read them
        ("activities", "i4", (MOST_BLOCKS, LANES)),  # of the hidden units, once it is evaluated
        # Each colour's total, both for when it is the mover and for when it waits. The two lie in
        # the low and the high half of one integer, so that one addition serves both.
        ("values", "i8", 2),
    ],
    align=True,
)
Sums: TypeAlias = Any  # a SUMS record
LOW_HALF = (1 << HALF_BITS) - 1


@kernel
def sum_afresh(sums: Sums, position: Position, weights: Weights) -> None:
    count_afresh(sums, position)
    weigh_counts(sums, weights)


@kernel
def count_afresh(sums: Sums, position: Position) -> None:
    for colour in (BLACK, WHITE):
        first = second = zeros_double(np.int16)
        for cell in range(ORIGIN, board_end(position)):
            row = FEATURE_COUNTS[position.patterns[colour, unsigned(cell)]]
            first, second = first + load_double(row), second + load_double(row[HALF_ROW:])
        store(sums.counts[colour], first)
        store(sums.counts[colour, HALF_ROW:], second)


@inlined
def weigh_counts(sums: Sums, weights: Weights) -> None:
    black = white = 0
    for feature in range(FEATURES):
        black += sums.counts[BLACK, feature] * weights.feature_values[feature]
        white += sums.counts[WHITE, feature] * weights.feature_values[feature]
    sums.values[BLACK], sums.values[WHITE] = black, white


@inlined
def sum_after_move(sums: Sums, before: Sums, position: Position, weights: Weights) -> None:
    """Add what the last move changed to the sums from `before` it."""
    if weights.reads_counts:
        _count_and_weigh(sums, before, position, weights)
        return
    values, patterns = weights.values, position.patterns
    black, white = before.values[BLACK], before.values[WHITE]
    for index in last_changes(position):
        change = position.journal[unsigned(index)]
        if change.point == NO_POINT:  # never, but it keeps LLVM from gathers, which are slow
            break
        black += values[patterns[BLACK, change.point]] - values[change.black]
        white += values[patterns[WHITE, change.point]] - values[change.white]
    sums.values[BLACK], sums.values[WHITE] = black, white


@kernel
def _count_and_weigh(sums: Sums, before: Sums, position: Position, weights: Weights) -> None:
    count_after_move(sums, before, position)
    weigh_counts(sums, weights)


@inlined
def count_after_move(sums: Sums, before: Sums, position: Position) -> None:
    for colour in (BLACK, WHITE):
        counts = before.counts[colour]
        first, second = load_double(counts), load_double(counts[HALF_ROW:])
        for index in last_changes(position):
            change = position.journal[unsigned(index)]
            new = FEATURE_COUNTS[position.patterns[colour, change.point]]
            old = FEATURE_COUNTS[change.black if colour == BLACK else change.white]
            first += load_double(new) - load_double(old)
            second += load_double(new[HALF_ROW:]) - load_double(old[HALF_ROW:])
        store(sums.counts[colour], first)
        store(sums.counts[colour, HALF_ROW:], second)


@inlined
def evaluate(sums: Sums, position: Position, weights: Weights) -> int:
    """The value for the side to move."""
    mover = integer(position.mover)
    total: int = weights.tempo + (sums.values[unsigned(mover)] & LOW_HALF)
    total -= sums.values[unsigned(1 - mover)] >> HALF_BITS
    if weights.block_count:
        total += layer_value(sums.counts, mover, weights, sums.activities)
    if weights.model:
        total += _model_value(sums, position, weights)
    return min(max(total // WEIGHT_ONE, -MAX_VALUE), MAX_VALUE)


@kernel
def _model_value(sums: Sums, position: Position, weights: Weights) -> int:
    arguments = weights.model_genes, sums.counts, position.stones, position.size, position.mover
    value = call_address(weights.model, arguments)
    if not math.isfinite(value):
        raise SettingError("in a game, the model raised an error, or returned NaN or infinity")
    return integer(min(max(value, -2.0 * MAX_VALUE), 2.0 * MAX_VALUE) * WEIGHT_ONE)
