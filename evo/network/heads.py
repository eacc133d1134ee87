"""The heads in integers: from the accumulator to a position's value and the moves' priorities."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evo.board.points import MAX_POINTS
from evo.board.position import Position
from evo.compiling.jit import inlined, integer, kernel, unsigned, wide
from evo.compiling.simd import (
    CACHE_LINE,
    LANES,
    TOP_SHORT,
    Vector,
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
    widen,
    zeros,
)
from evo.network.accumulator import ACCUMULATOR, update
from evo.network.folding import FEATURE_BITS, GROUP, Folded
from evo.network.gating import GATING, context_at, send
from evo.network.layout import (
    BLOCK_CHANNELS,
    BLOCK_FEATURES,
    COMBINED,
    CONTEXT_FEATURES,
    DIRECT,
    LEAK_BITS,
    MAX_FEATURES,
    MAX_POLICY,
    MAX_UNITS,
    REGION_SHIFT,
    REGIONS,
    SUM_SHIFT,
    TABLE_PRIORITY,
    TABLE_VALUE,
    VALUE_BIAS,
    VALUE_SCALE,
    WEIGHT_BITS,
)

Shorts = NDArray[np.int16]
Integers = NDArray[np.int32]

LOG_BITS = 6  # fixed point: logarithms to base two are in 64ths
LOG_ONE = 1 << LOG_BITS
ODDS_BITS = 16
# A move's odds beside the best move's, by how far its logit falls short.
FALLING = np.rint(2.0 ** (ODDS_BITS - np.arange(ODDS_BITS * LOG_ONE) / LOG_ONE)).astype(np.int32)

WORKSPACE = np.dtype(
    [
        ("inputs", "i2", MAX_FEATURES + MAX_UNITS),
        ("region_inputs", "i2", (REGIONS, MAX_FEATURES)),
        ("regional", "i2", (REGIONS, MAX_UNITS)),
        ("first", "i2", MAX_UNITS),
        ("second", "i2", MAX_UNITS),
        ("policy", "i2", MAX_POLICY),
        ("policy_by_colour", "i2", (2, 2 * LANES)),  # as a point's features lie
        ("key", "i8"),  # of the position that `first` was worked out for
        ("gap", "u1", CACHE_LINE - 8),
        ("accumulator", ACCUMULATOR),
        ("second_gap", "u1", -ACCUMULATOR.itemsize % CACHE_LINE),
        ("gating", GATING),
        ("busy_moves", "u2", MAX_POINTS + 1),  # their indices among the moves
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
def _apply(layer: Any, inputs: Shorts, out: Shorts, leak: int) -> None:
    """Negative results are divided by two to the power `leak`."""
    for first in range(0, len(out), GROUP):
        low, high = load(layer.biases[unsigned(first) :]), load(layer.biases[first + LANES :])
        weights = layer.weights[unsigned(first) // GROUP]
        other_low, other_high = zeros(np.int32), zeros(np.int32)  # so that no sum waits for long
        for chunk in range(len(inputs) // LANES):
            pairs, rows = inputs[wide(chunk * LANES) :], weights[wide(chunk * LANES // 2) :]
            for pair in range(0, LANES // 2, 2):  # a loop of fixed length is unrolled
                both, others = repeat_pair(pairs, 2 * pair), repeat_pair(pairs, 2 * pair + 2)
                low += pair_products(both, load_double(rows[pair, 0]))
                high += pair_products(both, load_double(rows[pair, 1]))
                other_low += pair_products(others, load_double(rows[pair + 1, 0]))
                other_high += pair_products(others, load_double(rows[pair + 1, 1]))
        low, high = low + other_low, high + other_high
        for start, sums in ((first, low), (first + LANES, high)):
            units = maximum(sums, sums >> leak) >> WEIGHT_BITS
            store(out[unsigned(start) :], narrow(minimum(maximum(units, -TOP_SHORT), TOP_SHORT)))


@inlined
def _place(block: int, side: int, half: int) -> int:
    """Where a vector of features starts among a layer's inputs or outputs."""
    return unsigned(block * BLOCK_FEATURES + side * BLOCK_CHANNELS + half * LANES)


@inlined
def _scaled(sums: Vector, shift: int) -> Vector:
    return narrow(minimum(maximum(sums + (1 << shift - 1) >> shift, -TOP_SHORT), TOP_SHORT))


@inlined
def _pool_features(workspace: Workspace, mover: int, blocks: int) -> None:
    for block in range(blocks):
        sums = workspace.accumulator.blocks[block].sums
        for side in range(2):
            colour_start = unsigned((mover ^ side) * LANES)
            for half in range(2):
                place, whole = _place(block, side, half), zeros(np.int32)
                for region in range(REGIONS):
                    part = load(sums[region, half, colour_start:])
                    store(workspace.region_inputs[region, place:], _scaled(part, REGION_SHIFT))
                    whole += part
                store(workspace.inputs[place:], _scaled(whole, SUM_SHIFT))


@inlined
def _pool_regions(workspace: Workspace, network: Folded, features: int) -> None:
    for region in range(REGIONS):
        units = workspace.regional[region, : network.regional_units]
        _apply(network.regional, workspace.region_inputs[region, :features], units, LEAK_BITS)
    for start in range(0, network.regional_units, LANES):
        whole = zeros(np.int32)
        for region in range(REGIONS):
            whole += widen(load(workspace.regional[region, unsigned(start) :]))
        store(workspace.inputs[unsigned(features + start) :], _scaled(whole, REGION_SHIFT))


@kernel
def _first_layer(workspace: Workspace, position: Position, network: Folded) -> None:
    update(workspace.accumulator, position, network)
    features = network.block_count * BLOCK_FEATURES
    _pool_features(workspace, position.mover, network.block_count)
    _pool_regions(workspace, network, features)
    inputs = workspace.inputs[: features + network.regional_units]
    _apply(network.first, inputs, workspace.first[: network.units], LEAK_BITS)
    workspace.key = position.key


@kernel
def value_head(workspace: Workspace, position: Position, network: Folded) -> int:
    """The network's own part of the value for the side to move, as `correction` takes it."""
    _first_layer(workspace, position, network)
    first, second = workspace.first[: network.units], workspace.second[: network.units]
    _apply(network.second, first, second, LEAK_BITS)
    sums = zeros(np.int32)
    for start in range(0, network.units, GROUP):
        units, weights = workspace.second[unsigned(start) :], network.value[unsigned(start) :]
        sums += pair_products(load_double(units), load_double(weights))
    odds = integer(total(sums)) + (network.singles[VALUE_BIAS] << FEATURE_BITS)
    return integer(odds * VALUE_SCALE >> FEATURE_BITS)


@inlined
def correction(network: Folded, own_part: int, table_value: int) -> int:
    """What the network adds to the table's value."""
    added = own_part + table_value * network.singles[TABLE_VALUE]
    return integer(added + (1 << WEIGHT_BITS - 1) >> WEIGHT_BITS)


@inlined
def table_power(network: Folded) -> int:
    """What the logarithm of the table's priority is multiplied by, in a logit."""
    return integer((1 << WEIGHT_BITS) + network.singles[TABLE_PRIORITY])


@kernel
def policy_head(
    workspace: Workspace, position: Position, network: Folded, moves: Integers, logits: Integers
) -> None:
    """The network's own part of each move's logit, in the units of `logarithm`."""
    if workspace.key != position.key:
        _first_layer(workspace, position, network)
    policy, by_colour = workspace.policy, workspace.policy_by_colour
    features = network.block_count * BLOCK_FEATURES
    outputs = features + CONTEXT_FEATURES * network.has_gates
    _apply(network.policy, workspace.first[: network.units], policy[:outputs], 0)
    for block in range(network.block_count):
        for side in range(2):
            colour_start = unsigned((position.mover ^ side) * LANES)
            for half in range(2):
                store(by_colour[half, colour_start:], load(policy[_place(block, side, half) :]))
        for_direct, for_combined = load_double(by_colour[DIRECT]), load_double(by_colour[COMBINED])
        points = workspace.accumulator.blocks[block].points
        for index in range(len(moves)):
            point = points[unsigned(moves[index])]
            products = pair_products(load_double(point[DIRECT]), for_direct)
            products += pair_products(load_double(point[COMBINED]), for_combined)
            logit = total(products) >> 2 * FEATURE_BITS - LOG_BITS
            logits[index] = logit + logits[index] if block else logit
    if network.has_gates:
        for side in range(2):
            colour_start = unsigned((position.mover ^ side) * LANES)
            store(by_colour[0, colour_start:], load(policy[unsigned(features + side * LANES) :]))
        _add_contexts(workspace, position, network, moves, logits)


@inlined
def _add_contexts(
    workspace: Workspace, position: Position, network: Folded, moves: Integers, logits: Integers
) -> None:
    gating, count = workspace.gating, 0
    send(gating, position, network)
    for index in range(len(moves)):  # a list spares the next loop a branch that is hard to foresee
        workspace.busy_moves[unsigned(count)] = index
        count += gating.busy.places[unsigned(moves[index])] != 0
    for_context = load_double(workspace.policy_by_colour[0])
    for index in workspace.busy_moves[:count]:
        products = pair_products(context_at(gating, network, moves[index]), for_context)
        logits[index] += total(products) >> 2 * FEATURE_BITS - LOG_BITS


@kernel
def softmax(network: Folded, logits: Integers, priorities: Integers, mass: int) -> None:
    """Join the table's `priorities` with the network's `logits`, so that they sum to `mass`."""
    power, highest, whole = table_power(network), -(1 << 30), 1
    for index in range(len(logits)):
        logits[index] += logarithm(priorities[index]) * power >> WEIGHT_BITS
        highest = max(highest, logits[index])
    for index in range(len(logits)):
        priorities[index] = FALLING[unsigned(min(highest - logits[index], len(FALLING) - 1))]
        whole += priorities[index]
    scale = (mass << ODDS_BITS) // whole
    for index in range(len(logits)):
        priorities[index] = priorities[index] * scale >> ODDS_BITS
