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
from evo.jit import inlined, kernel, unsigned
from evo.network.float_trunk import BANDS, TRUNK, slot_of
from evo.network.float_trunk import backward as trunk_backward
from evo.network.float_trunk import forward as trunk_forward
from evo.network.heads import LOG_ONE, logarithm
from evo.network.layout import (
    LEAK_BITS,
    MAX_FEATURES,
    MAX_UNITS,
    SUM_SHIFT,
    TABLE_PRIORITY,
    TABLE_VALUE,
    VALUE_BIAS,
    VALUE_SCALE,
    Layers,
)
from evo.simd import CACHE_LINE, LANES, add_to, load, maximum, store, total, zeros

SUM_SCALE = 1 / (1 << SUM_SHIFT)
LEAK = 1 / (1 << LEAK_BITS)
LN_2 = 0.6931471805599453

TWIN = np.dtype(
    [
        ("trunk", TRUNK),
        ("gap", "u1", -TRUNK.itemsize % CACHE_LINE),
        ("inputs", "f4", MAX_FEATURES + MAX_UNITS),
        ("input_gradients", "f4", MAX_FEATURES + MAX_UNITS),
        ("regional", "f4", (BANDS * BANDS, MAX_UNITS)),
        ("regional_gradients", "f4", MAX_UNITS),
        ("first", "f4", MAX_UNITS),
        ("first_gradients", "f4", MAX_UNITS),
        ("second", "f4", MAX_UNITS),
        ("second_gradients", "f4", MAX_UNITS),
        ("policy_gradients", "f4", MAX_FEATURES),
        ("single_gradients", "f4", LANES),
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


@inlined
def _apply(layer: Floats, inputs: Floats, out: Floats, leak: float) -> None:
    biases, outputs = len(layer) - 1, layer.shape[1]
    for start in range(0, outputs, LANES):
        even, odd = load(layer[biases, start:]), zeros(np.float32)  # two sums, so neither waits
        for row in range(0, biases, 2):
            even += load(layer[unsigned(row), start:]) * inputs[unsigned(row)]
            odd += load(layer[unsigned(row + 1), start:]) * inputs[unsigned(row + 1)]
        store(out[start:], maximum(even + odd, (even + odd) * leak))


@inlined
def _apply_backward(
    layer: Floats, gradient: Floats, inputs: Floats, of_inputs: Floats, of_outputs: Floats
) -> None:
    """Add to the gradients of a layer and of its inputs."""
    biases, outputs = len(layer) - 1, layer.shape[1]
    for row in range(biases):
        products = zeros(np.float32)
        for start in range(0, outputs, LANES):
            of_output = load(of_outputs[unsigned(start) :])
            add_to(gradient[unsigned(row), unsigned(start) :], of_output * inputs[unsigned(row)])
            products += of_output * load(layer[unsigned(row), unsigned(start) :])
        of_inputs[unsigned(row)] += total(products)
    for start in range(0, outputs, LANES):
        add_to(gradient[biases, start:], load(of_outputs[start:]))


@inlined
def _derivative(unit: float) -> float:
    return 1.0 if unit > 0 else LEAK


@kernel
def forward(twin: Twin, weights: Layers, position: Position) -> None:
    trunk, features, regions = twin.trunk, weights.policy.shape[1], weights.regional.shape[1]
    trunk_forward(trunk, weights, position)
    twin.inputs[: features + regions] = 0
    for region in range(BANDS * BANDS):
        for start in range(0, features, LANES):
            add_to(twin.inputs[start:], load(trunk.sums[region, start:]) * SUM_SCALE)
            store(trunk.sums[region, start:], load(trunk.sums[region, start:]) * 0.25)
        _apply(weights.regional, trunk.sums[region], twin.regional[region], LEAK)
        for start in range(0, regions, LANES):
            add_to(twin.inputs[features + start :], load(twin.regional[region, start:]) * 0.25)
    _apply(weights.first, twin.inputs, twin.first, LEAK)
    twin.single_gradients[:] = 0
    twin.policy_gradients[:features] = 0
    trunk.logit_gradients[:] = 0


@kernel
def value_loss(twin: Twin, weights: Layers, table_value: int, target: float) -> float:
    """The cross-entropy in nats, against the mover's `target` chance of winning."""
    _apply(weights.second, twin.first, twin.second, LEAK)
    table_odds = table_value / VALUE_SCALE
    odds = weights.singles[VALUE_BIAS] + (1 + weights.singles[TABLE_VALUE]) * table_odds
    for unit, weight in enumerate(weights.value):
        odds += twin.second[unit] * weight
    gradient = 1 / (1 + _exponential(-odds)) - target
    twin.single_gradients[VALUE_BIAS] = gradient
    twin.single_gradients[TABLE_VALUE] = gradient * table_odds
    return cross_entropy(odds, target)


@inlined
def _feature(twin: Twin, slot: int, vector: int) -> Any:
    """One of the vectors of features at a slot, numbered as the heads see them."""
    return load(twin.trunk.blocks[vector >> 2].features[vector >> 1 & 1, vector & 1, slot])


@kernel
def policy_loss(
    twin: Twin, weights: Layers, moves: Integers, priorities: Integers, chosen: int, weight: float
) -> float:
    """The surprise in bits at `moves[chosen]`. Its gradient counts `weight` times."""
    trunk, vectors = twin.trunk, weights.policy.shape[1] // LANES
    _apply(weights.policy, twin.first, trunk.policy, 1.0)
    highest, whole = -math.inf, 0.0
    for index, point in enumerate(moves):
        slot, products = slot_of(trunk, point), zeros(np.float32)
        for vector in range(vectors):
            products += _feature(twin, slot, vector) * load(trunk.policy[vector * LANES :])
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
            slot = slot_of(trunk, point)
            sums += _feature(twin, slot, vector) * trunk.logit_gradients[slot]
        store(twin.policy_gradients[vector * LANES :], sums)
    return -math.log(twin.odds[chosen] / whole) / LN_2


@kernel
def backward(twin: Twin, weights: Layers, gradients: Layers) -> None:
    """Add the gradient of the losses that were taken since `forward`."""
    trunk, features, regions = twin.trunk, weights.policy.shape[1], weights.regional.shape[1]
    of_odds, of_first = twin.single_gradients[VALUE_BIAS], twin.first_gradients
    add_to(gradients.singles, load(twin.single_gradients))
    for unit, weight in enumerate(weights.value):
        gradients.value[unit] += of_odds * twin.second[unit]
        twin.second_gradients[unit] = of_odds * weight * _derivative(twin.second[unit])
    of_first[:] = 0
    _apply_backward(weights.second, gradients.second, twin.first, of_first, twin.second_gradients)
    _apply_backward(weights.policy, gradients.policy, twin.first, of_first, twin.policy_gradients)
    for unit in range(len(weights.value)):
        of_first[unit] *= _derivative(twin.first[unit])
    twin.input_gradients[:] = 0
    _apply_backward(weights.first, gradients.first, twin.inputs, twin.input_gradients, of_first)
    for region in range(BANDS * BANDS):
        sums = trunk.sum_gradients[region]
        sums[:features] = 0
        if regions:
            for unit in range(regions):
                twin.regional_gradients[unit] = (
                    twin.input_gradients[features + unit]
                    * 0.25
                    * _derivative(twin.regional[region, unit])
                )
            _apply_backward(
                weights.regional,
                gradients.regional,
                trunk.sums[region],
                sums,
                twin.regional_gradients,
            )
        for start in range(0, features, LANES):
            store(
                sums[start:],
                load(sums[start:]) * 0.25 + load(twin.input_gradients[start:]) * SUM_SCALE,
            )
    trunk_backward(trunk, weights, gradients)
