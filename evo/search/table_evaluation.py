"""A position's value: the weights of both colours' patterns, summed over the empty points."""

from typing import Any, TypeAlias

import numpy as np

from evo.board.points import ORIGIN
from evo.board.position import BLACK, WHITE, Position
from evo.board.threats import board_end, last_changes
from evo.compiling.jit import inlined, kernel, unsigned
from evo.compiling.simd import add_to, load, store
from evo.genome.layout import HIDDEN_UNITS
from evo.genome.weights import HALF_BITS, HIDDEN_LANES, WEIGHT_ONE, Weights

MAX_VALUE = 10_000
UNIT_CEILING = 512 * WEIGHT_ONE  # where a hidden unit saturates

# Each colour's totals, both for when it is the mover and for when it waits. `values` holds the two
# in the low and the high half of one integer, so that one addition serves both.
SUMS = np.dtype([("hidden", "i4", (2, HIDDEN_LANES)), ("values", "i8", 2)], align=True)
Sums: TypeAlias = Any  # a SUMS record
LOW_HALF = (1 << HALF_BITS) - 1


@kernel
def sum_afresh(sums: Sums, position: Position, weights: Weights) -> None:
    inputs = weights.hidden
    for colour in (BLACK, WHITE):
        total = 0
        sums.hidden[colour, :] = 0
        for cell in range(ORIGIN, board_end(position)):
            pattern = position.patterns[colour, unsigned(cell)]
            total += weights.values[pattern]
            if weights.has_hidden_layer:
                add_to(sums.hidden[colour], load(inputs[pattern]))
        sums.values[colour] = total


@inlined
def sum_after_move(sums: Sums, before: Sums, position: Position, weights: Weights) -> None:
    """Add what the last move changed to the sums from `before` it."""
    values, patterns = weights.values, position.patterns
    black, white = before.values[BLACK], before.values[WHITE]
    for index in last_changes(position):
        change = position.journal[unsigned(index)]
        black += values[patterns[BLACK, change.point]] - values[change.black]
        white += values[patterns[WHITE, change.point]] - values[change.white]
    sums.values[BLACK], sums.values[WHITE] = black, white
    if weights.has_hidden_layer:
        _sum_hidden_after_move(sums, before, position, weights)


@kernel
def _sum_hidden_after_move(sums: Sums, before: Sums, position: Position, weights: Weights) -> None:
    inputs, patterns = weights.hidden, position.patterns
    black, white = load(before.hidden[BLACK]), load(before.hidden[WHITE])
    for index in last_changes(position):
        change = position.journal[unsigned(index)]
        black += load(inputs[patterns[BLACK, change.point]]) - load(inputs[change.black])
        white += load(inputs[patterns[WHITE, change.point]]) - load(inputs[change.white])
    store(sums.hidden[BLACK], black)
    store(sums.hidden[WHITE], white)


@inlined
def evaluate(sums: Sums, mover: int, weights: Weights) -> int:
    """The value for the side to move."""
    waiter = unsigned(1 - mover)
    total: int = weights.tempo + (sums.values[mover] & LOW_HALF)
    total -= sums.values[waiter] >> HALF_BITS
    if weights.has_hidden_layer:
        for unit in range(HIDDEN_UNITS):
            signal = sums.hidden[mover, unit] + sums.hidden[waiter, HIDDEN_UNITS + unit]
            activity = min(max(signal + weights.biases[unit], 0), UNIT_CEILING)
            total += activity * weights.outputs[unit] // WEIGHT_ONE
    return min(max(total // WEIGHT_ONE, -MAX_VALUE), MAX_VALUE)
