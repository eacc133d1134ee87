"""The heads in floats, with their two losses and the backpropagation, written out by hand.

For one position: `forward`, then either loss or both, then `backward`. Sums run in a fixed order
and use no library's exponential, so every machine learns the same bits.
"""

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evo.board.points import MAX_POINTS
from evo.board.position import Position
from evo.compiling.jit import inlined, kernel, unsigned
from evo.compiling.simd import (
    CACHE_LINE,
    LANES,
    Vector,
    add_to,
    load,
    maximum,
    store,
    total,
    where_positive,
    zeros,
)
from evo.network.float_gating import gate, ungate
from evo.network.float_planes import TRUNK, Trunk, slot_of
from evo.network.float_trunk import backward as trunk_backward
from evo.network.float_trunk import forward as trunk_forward
from evo.network.gating import list_busy
from evo.network.heads import LOG_ONE, logarithm
from evo.network.layout import (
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
    Layers,
)

SUM_SCALE = 1 / (1 << SUM_SHIFT)
REGION_SCALE = 1 / (1 << REGION_SHIFT)
LEAK = 1 / (1 << LEAK_BITS)
LN_2 = 0.6931471805599453

TWIN = np.dtype(
    [
        ("trunk", TRUNK),
        ("gap", "u1", -TRUNK.itemsize % CACHE_LINE),
        # A layer has a row for each time that it is used: REGIONS for the regional one, else one.
        ("regional", "f4", (REGIONS, MAX_UNITS)),
        ("regional_gradients", "f4", (REGIONS, MAX_UNITS)),
        ("inputs", "f4", (1, MAX_FEATURES + MAX_UNITS)),
        ("input_gradients", "f4", (1, MAX_FEATURES + MAX_UNITS)),
        ("first", "f4", (1, MAX_UNITS)),
        ("first_gradients", "f4", (1, MAX_UNITS)),
        ("second", "f4", (1, MAX_UNITS)),
        ("second_gradients", "f4", (1, MAX_UNITS)),
        ("policy_gradients", "f4", (1, MAX_POLICY)),
        ("single_gradients", "f4", LANES),
        ("has_contexts", "?"),  # whether the gated lines were used for this position
        ("priors", "f8", MAX_POINTS),
        ("odds", "f8", MAX_POINTS),
    ],
    align=True,
)
Twin: TypeAlias = Any  # a TWIN record
Floats = NDArray[np.float32]
Integers = NDArray[np.int32]


@inlined
def _exponential(power: float) -> float:
    small = min(max(power, -16.0), 16.0) / 64
    result = 1 + small * (1 + small * (1 / 2 + small * (1 / 6 + small * (1 / 24))))
    for _ in range(6):
        result *= result
    return result


@inlined
def cross_entropy(log_odds: float, target: float) -> float:
    """In nats."""
    return max(log_odds, 0) + math.log1p(math.exp(-abs(log_odds))) - target * log_odds


def transposed(weights: Layers) -> Layers:
    """The dense layers without their biases, as `backward` reads them."""
    dense = ("regional", "first", "second", "policy")
    return weights._replace(**{name: getattr(weights, name)[:-1].T.copy() for name in dense})


@inlined
def _product(matrix: Floats, vector: Floats, count: int, start: int) -> Vector:
    """LANES of the columns of `matrix`, weighted by the first `count` numbers of `vector`."""
    even, odd, first = zeros(np.float32), zeros(np.float32), unsigned(start)  # so neither waits
    for row in range(0, count, 2):
        even += load(matrix[unsigned(row), first:]) * vector[unsigned(row)]
        odd += load(matrix[unsigned(row + 1), first:]) * vector[unsigned(row + 1)]
    return even + odd


@inlined
def _apply(layer: Floats, inputs: Floats, out: Floats, leak: float) -> None:
    biases = len(layer) - 1
    for start in range(0, layer.shape[1], LANES):
        sums = _product(layer, inputs, biases, start) + load(layer[biases, start:])
        store(out[start:], maximum(sums, sums * leak))


@inlined
def _apply_backward(
    transpose: Floats, gradient: Floats, inputs: Floats, of_inputs: Floats, of_outputs: Floats
) -> None:
    """Add to the gradients of a layer and of its inputs, for each time that it was used."""
    outputs, biases = transpose.shape
    for start in range(0, outputs, LANES):
        for row in range(biases):
            sums = load(gradient[unsigned(row), unsigned(start) :])
            for use in range(len(inputs)):
                sums += load(of_outputs[use, unsigned(start) :]) * inputs[use, unsigned(row)]
            store(gradient[unsigned(row), unsigned(start) :], sums)
        for use in range(len(inputs)):
            add_to(gradient[biases, start:], load(of_outputs[use, start:]))
    for use in range(len(inputs)):
        for start in range(0, biases, LANES):
            add_to(of_inputs[use, start:], _product(transpose, of_outputs[use], outputs, start))


@inlined
def _through_leak(gradient: Vector, units: Floats) -> Vector:
    return gradient * LEAK + where_positive(gradient * (1 - LEAK), load(units))


@kernel
def forward(twin: Twin, weights: Layers, position: Position) -> None:
    trunk, features, units = twin.trunk, len(weights.regional) - 1, weights.regional.shape[1]
    trunk_forward(trunk, weights, position)
    inputs = twin.inputs[0]
    inputs[: features + units] = 0
    for region in range(REGIONS):
        sums = trunk.sums[region]
        for start in range(0, features, LANES):
            add_to(inputs[start:], load(sums[start:]) * SUM_SCALE)
            store(sums[start:], load(sums[start:]) * REGION_SCALE)
        _apply(weights.regional, sums, twin.regional[region], LEAK)
        for start in range(0, units, LANES):
            add_to(inputs[features + start :], load(twin.regional[region, start:]) * REGION_SCALE)
    _apply(weights.first, inputs, twin.first[0], LEAK)
    twin.single_gradients[:] = 0
    twin.policy_gradients[0, : weights.policy.shape[1]] = 0
    twin.has_contexts = False
    trunk.logit_gradients[: (trunk.size + 2) * (trunk.size + 1)] = 0


@kernel
def value_loss(twin: Twin, weights: Layers, table_value: int, target: float) -> float:
    """The cross-entropy in nats, against the mover's `target` chance of winning."""
    _apply(weights.second, twin.first[0], twin.second[0], LEAK)
    table_odds = table_value / VALUE_SCALE
    odds = weights.singles[VALUE_BIAS] + (1 + weights.singles[TABLE_VALUE]) * table_odds
    for unit, weight in enumerate(weights.value):
        odds += twin.second[0, unit] * weight
    gradient = 1 / (1 + _exponential(-odds)) - target
    twin.single_gradients[VALUE_BIAS] = gradient
    twin.single_gradients[TABLE_VALUE] = gradient * table_odds
    return cross_entropy(odds, target)


@inlined
def _feature(trunk: Trunk, weights: Layers, point: int, vector: int) -> Vector:
    """One of a point's vectors of features and then of context, in the policy's order."""
    block, side = vector >> 2, vector >> 1 & 1
    if block == len(weights.parts):
        return load(trunk.gated_lines[vector & 1].contexts[trunk.busy.places[unsigned(point)]])
    return load(trunk.blocks[block].features[side, vector & 1, slot_of(trunk, point)])


@kernel
def policy_loss(
    twin: Twin,
    weights: Layers,
    position: Position,
    moves: Integers,
    priorities: Integers,
    chosen: int,
    weight: float,
) -> float:
    """The surprise in bits at `moves[chosen]`. Its gradient counts `weight` times."""
    trunk, vectors = twin.trunk, weights.policy.shape[1] // LANES
    for own in weights.own:
        list_busy(trunk.busy, position)
        for side in range(2):
            gate(trunk, own, side)
        twin.has_contexts = True
    _apply(weights.policy, twin.first[0], trunk.policy, 1.0)
    highest, whole = -math.inf, 0.0
    for index, point in enumerate(moves):
        products = zeros(np.float32)
        for vector in range(vectors):
            products += _feature(trunk, weights, point, vector) * load(
                trunk.policy[vector * LANES :]
            )
        twin.priors[index] = logarithm(priorities[index]) / LOG_ONE
        logit = total(products) + twin.priors[index] * (1 + weights.singles[TABLE_PRIORITY])
        twin.odds[index], highest = logit, max(highest, logit)
    for index in range(len(moves)):
        twin.odds[index] = _exponential((twin.odds[index] - highest) * LN_2)
    for index in range(len(moves)):
        whole += twin.odds[index]

    of_power = 0.0
    for index, point in enumerate(moves):
        gradient = twin.odds[index] * (weight / whole) - weight * (index == chosen)
        trunk.logit_gradients[slot_of(trunk, point)] = gradient
        of_power += gradient * twin.priors[index]
    twin.single_gradients[TABLE_PRIORITY] = of_power
    for vector in range(vectors):
        sums = zeros(np.float32)
        for point in moves:
            of_logit = trunk.logit_gradients[slot_of(trunk, point)]
            sums += _feature(trunk, weights, point, vector) * of_logit
        store(twin.policy_gradients[0, vector * LANES :], sums)
    return -math.log(twin.odds[chosen] / whole) / LN_2


@kernel
def backward(twin: Twin, weights: Layers, transposes: Layers, gradients: Layers) -> None:
    """Add the gradient of the losses that were taken since `forward`."""
    first, of_first, of_second = twin.first, twin.first_gradients, twin.second_gradients
    of_odds, units = twin.single_gradients[VALUE_BIAS], range(0, len(weights.value), LANES)
    add_to(gradients.singles, load(twin.single_gradients))
    for start in units:
        second = twin.second[0, start:]
        add_to(gradients.value[start:], load(second) * of_odds)
        store(of_second[0, start:], _through_leak(load(weights.value[start:]) * of_odds, second))
    of_first[:] = 0
    _apply_backward(transposes.second, gradients.second, first, of_first, of_second)
    _apply_backward(transposes.policy, gradients.policy, first, of_first, twin.policy_gradients)
    for start in units:
        store(of_first[0, start:], _through_leak(load(of_first[0, start:]), first[0, start:]))
    twin.input_gradients[:] = 0
    _apply_backward(transposes.first, gradients.first, twin.inputs, twin.input_gradients, of_first)
    _unpool(twin, transposes.regional, gradients.regional)
    trunk_backward(twin.trunk, weights, gradients)
    for side in range(2 * twin.has_contexts):
        policy = twin.trunk.policy[len(weights.regional) - 1 + side * LANES :]
        ungate(twin.trunk, weights.own[0], gradients.own[0], policy, side)


@inlined
def _unpool(twin: Twin, transpose: Floats, gradient: Floats) -> None:
    """From the gradients of the first layer's inputs to those of each region's sums."""
    (units, features), of_inputs = transpose.shape, twin.input_gradients[0]
    of_sums, of_units = twin.trunk.sum_gradients, twin.regional_gradients
    for region in range(REGIONS):
        of_sums[region, :features] = 0
        for start in range(0, units, LANES):
            of_pooled = load(of_inputs[features + start :]) * REGION_SCALE
            store(of_units[region, start:], _through_leak(of_pooled, twin.regional[region, start:]))
    _apply_backward(transpose, gradient, twin.trunk.sums, of_sums, of_units)
    for region in range(REGIONS):
        for start in range(0, features, LANES):
            regional = load(of_sums[region, start:]) * REGION_SCALE
            store(of_sums[region, start:], regional + load(of_inputs[start:]) * SUM_SCALE)
