"""A position's value: the weights of both colours' patterns, summed over the empty points."""

from typing import Any, TypeAlias

import numpy as np

from evo.board.points import ORIGIN
from evo.board.position import BLACK, WHITE, Position
from evo.board.threats import board_end, last_changes
from evo.board.vectors import add_difference
from evo.genome.layout import HIDDEN_UNITS
from evo.genome.weights import HIDDEN_LANES, MOVER, WAITER, WEIGHT_ONE, Weights
from evo.jit import inlined, kernel, unsigned

MAX_VALUE = 10_000
UNIT_CEILING = 512 * WEIGHT_ONE  # where a hidden unit saturates

# Each colour's totals, both for when it is the mover and for when it waits.
SUMS = np.dtype([("hidden", "i4", (2, HIDDEN_LANES)), ("values", "i8", (2, 2))], align=True)
Sums: TypeAlias = Any  # a SUMS record


@kernel
def sum_afresh(sums: Sums, position: Position, weights: Weights) -> None:
    for colour in (BLACK, WHITE):
        as_mover = as_waiter = 0
        sums.hidden[colour, :] = 0
        for cell in range(ORIGIN, board_end(position)):
            pattern = position.patterns[colour, unsigned(cell)]
            as_mover += weights.values[pattern, MOVER]
            as_waiter += weights.values[pattern, WAITER]
            if weights.is_network:
                inputs = weights.hidden
                add_difference(sums.hidden[colour], inputs[pattern], inputs[0], HIDDEN_LANES)
        sums.values[colour, MOVER] = as_mover
        sums.values[colour, WAITER] = as_waiter


@kernel
def sum_after_move(sums: Sums, before: Sums, position: Position, weights: Weights) -> None:
    """Add what the last move changed to the sums from `before` it."""
    values, inputs = weights.values, weights.hidden
    for colour in (BLACK, WHITE):
        as_mover = before.values[colour, MOVER]
        as_waiter = before.values[colour, WAITER]
        if weights.is_network:
            for lane in range(HIDDEN_LANES):
                sums.hidden[colour, lane] = before.hidden[colour, lane]
        for index in last_changes(position):
            change = position.journal[unsigned(index)]
            old = change.black if colour == BLACK else change.white
            new = position.patterns[colour, change.point]
            as_mover += values[new, MOVER] - values[old, MOVER]
            as_waiter += values[new, WAITER] - values[old, WAITER]
            if weights.is_network:
                add_difference(sums.hidden[colour], inputs[new], inputs[old], HIDDEN_LANES)
        sums.values[colour, MOVER] = as_mover
        sums.values[colour, WAITER] = as_waiter


@inlined
def evaluate(sums: Sums, mover: int, weights: Weights) -> int:
    """The value for the side to move."""
    waiter = unsigned(1 - mover)
    total: int = weights.tempo + sums.values[mover, MOVER] - sums.values[waiter, WAITER]
    if weights.is_network:
        for unit in range(HIDDEN_UNITS):
            signal = sums.hidden[mover, unit] + sums.hidden[waiter, HIDDEN_UNITS + unit]
            activity = min(max(signal + weights.biases[unit], 0), UNIT_CEILING)
            total += activity * weights.outputs[unit] // WEIGHT_ONE
    return min(max(total // WEIGHT_ONE, -MAX_VALUE), MAX_VALUE)
