"""The network's heads: from the accumulator to a position's value and the moves' priorities."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evo.board.position import Position
from evo.jit import inlined, integer, kernel, unsigned
from evo.network.accumulator import ACCUMULATOR, update
from evo.network.folding import FEATURE_BITS, Folded
from evo.network.layout import (
    DIRECT,
    FEATURES,
    LEAK_BITS,
    MIXED,
    SUM_SHIFT,
    TABLE_PRIORITY,
    TABLE_VALUE,
    UNITS,
    VALUE_BIAS,
    VALUE_SCALE,
    WEIGHT_BITS,
)
from evo.simd import (
    CACHE_LINE,
    LANES,
    clip,
    leading_zeros,
    load,
    load_double,
    maximum,
    minimum,
    narrow,
    pair_products,
    repeat_pair,
    store,
    total,
)

Numbers = NDArray[np.int32]

TOP_UNIT = (1 << 15) - 1
LOG_BITS = 6  # fixed point: logarithms to base two are in 64ths
LOG_ONE = 1 << LOG_BITS
SHARE_BITS = 16
# A move's weight beside the best move's, by how far its logarithm falls short.
FALLING = np.rint(2.0 ** (SHARE_BITS - np.arange(SHARE_BITS * LOG_ONE) / LOG_ONE)).astype(np.int32)

WORKSPACE = np.dtype(
    [
        ("accumulator", ACCUMULATOR),
        ("gap", "u1", -ACCUMULATOR.itemsize % CACHE_LINE),
        ("inputs", "i2", FEATURES),
        ("first", "i2", UNITS),
        ("second", "i2", UNITS),
        ("policy", "i2", FEATURES),
        ("policy_by_colour", "i2", (2, 2 * LANES)),  # as a point's features lie
        ("key", "i8"),  # of the position that `first` was worked out for
    ],
    align=True,
)
Workspace: TypeAlias = Any  # a WORKSPACE record


@inlined
def logarithm(number: int) -> int:
    """To base two, of one more than `number`, with straight lines between the powers."""
    whole = 63 - integer(leading_zeros(integer(number) + 1))
    return (whole - 1 << LOG_BITS) + (number + 1 << LOG_BITS >> whole)


@inlined
def _apply(layer: Any, inputs: NDArray[np.int16], out: NDArray[np.int16], leak: int) -> None:
    """Negative results are divided by two to the power `leak`."""
    for block in range(0, len(layer.biases), 2):
        low, high = load(layer.biases[block]), load(layer.biases[block + 1])
        for pair in range(len(layer.weights)):
            both = repeat_pair(inputs[2 * pair :])
            low += pair_products(both, load_double(layer.weights[pair, block]))
            high += pair_products(both, load_double(layer.weights[pair, block + 1]))
        for start, sums in ((block * LANES, low), ((block + 1) * LANES, high)):
            units = maximum(sums, sums >> leak) >> WEIGHT_BITS
            store(out[start:], narrow(minimum(maximum(units, -TOP_UNIT), TOP_UNIT)))


@kernel
def _first_layer(workspace: Workspace, position: Position, network: Folded) -> None:
    update(workspace.accumulator, position, network)
    for side in range(2):
        for half in range(2):
            sums = load(
                workspace.accumulator.sums[half, unsigned((position.mover ^ side) * LANES) :]
            )
            scaled = sums + (1 << SUM_SHIFT - 1) >> SUM_SHIFT
            store(workspace.inputs[(2 * side + half) * LANES :], narrow(clip(scaled, TOP_UNIT)))
    _apply(network.first, workspace.inputs, workspace.first, LEAK_BITS)
    workspace.key = position.key


@kernel
def correction(workspace: Workspace, position: Position, network: Folded, table_value: int) -> int:
    """What the network adds to the table's value for the side to move."""
    _first_layer(workspace, position, network)
    _apply(network.second, workspace.first, workspace.second, LEAK_BITS)
    odds = integer(total(pair_products(load_double(workspace.second), load_double(network.value))))
    odds += network.singles[VALUE_BIAS] << FEATURE_BITS
    added = (odds * VALUE_SCALE >> FEATURE_BITS) + table_value * network.singles[TABLE_VALUE]
    return integer(added + (1 << WEIGHT_BITS - 1) >> WEIGHT_BITS)


@kernel
def softmax(
    workspace: Workspace,
    position: Position,
    network: Folded,
    moves: Numbers,
    priorities: Numbers,
    mass: int,
) -> None:
    """Correct the table's `priorities` of the `moves`, so that they divide `mass` among them."""
    if workspace.key != position.key:
        _first_layer(workspace, position, network)
    _apply(network.policy, workspace.first, workspace.policy, 0)
    by_colour = workspace.policy_by_colour
    for side in range(2):
        for half in range(2):
            start = unsigned((position.mover ^ side) * LANES)
            store(by_colour[half, start:], load(workspace.policy[(2 * side + half) * LANES :]))
    for_direct, for_mixed = load_double(by_colour[DIRECT]), load_double(by_colour[MIXED])
    power = (1 << WEIGHT_BITS) + network.singles[TABLE_PRIORITY]
    highest = -(1 << 30)
    for index in range(len(moves)):
        features = workspace.accumulator.points[unsigned(moves[index])]
        products = pair_products(load_double(features[DIRECT]), for_direct)
        products += pair_products(load_double(features[MIXED]), for_mixed)
        prior = logarithm(priorities[index]) * power
        logit = (total(products) >> 2 * FEATURE_BITS - LOG_BITS) + (prior >> WEIGHT_BITS)
        priorities[index], highest = logit, max(highest, logit)
    whole = 1
    for index in range(len(moves)):
        priorities[index] = FALLING[unsigned(min(highest - priorities[index], len(FALLING) - 1))]
        whole += priorities[index]
    scale = (mass << SHARE_BITS) // whole
    for index in range(len(moves)):
        priorities[index] = priorities[index] * scale >> SHARE_BITS
