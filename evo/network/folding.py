"""A network laid out for play under one rule: each row's parts are summed beforehand.

The record has room for the largest shape, so one compiled search serves all. What a smaller shape
leaves untouched takes no memory.
"""

from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evo.board.rules import Colour, Rule
from evo.board.shapes import LINE_CODES
from evo.compiling.jit import kernel
from evo.compiling.simd import LANES, load, paged_record, store, zeros
from evo.network.layout import (
    FEATURE_CEILING,
    GATE,
    MAX_BLOCKS,
    MAX_FEATURES,
    MAX_POLICY,
    MAX_UNITS,
    WEIGHT_BITS,
    Network,
)
from evo.network.windows import MAX_ROWS, SLANTS, windows_of

FEATURE_BITS = 7  # fixed point: a feature or a unit of one is 128
MIX_BITS = 15
GATE_BITS = 16 + FEATURE_BITS - WEIGHT_BITS  # so that the high half of a product is a feature
TOP_FEATURE = (FEATURE_CEILING << FEATURE_BITS) - 1
TOP_SUM = (FEATURE_CEILING << WEIGHT_BITS) - 1
GROUP = 2 * LANES  # outputs of a layer that are worked out together


def _layer(inputs: int, outputs: int) -> np.dtype[np.void]:
    """Inputs go in pairs, since processors multiply and add two 16-bit numbers in one step."""
    weights = (outputs // GROUP, inputs // 2, 2, 2 * LANES)
    return np.dtype([("weights", "i2", weights), ("biases", "i4", outputs)])


# A double vector holds Black's channels and then White's, so both are worked out in one go.
_BLOCK = np.dtype([("mix", "i2", (3, 2 * LANES)), ("rows", "i2", (SLANTS, MAX_ROWS, 2, 2 * LANES))])
FOLDED = np.dtype(
    [
        ("blocks", _BLOCK, MAX_BLOCKS),
        ("gates", "i2", (SLANTS, MAX_ROWS, 3, 2 * LANES)),
        ("own", "i2", 2 * LANES),
        ("regional", _layer(MAX_FEATURES, MAX_UNITS)),
        ("first", _layer(MAX_FEATURES + MAX_UNITS, MAX_UNITS)),
        ("second", _layer(MAX_UNITS, MAX_UNITS)),
        ("policy", _layer(MAX_UNITS, MAX_POLICY)),
        ("value", "i2", MAX_UNITS),
        ("singles", "i2", LANES),
        ("block_count", "i8"),  # 0 where there is no network
        ("units", "i8"),
        ("regional_units", "i8"),
        ("mixes", "?"),
        ("has_gates", "?"),
        ("row_numbers", "u2", LINE_CODES),  # Black's, which settle White's too
    ],
    align=True,
)
Folded: TypeAlias = Any  # a FOLDED record


@lru_cache(maxsize=8)
def fold(network: Network | None, rule: Rule) -> Folded:
    folded = paged_record(FOLDED)
    if network is None:
        return folded
    weights, windows = network.shape.layers(network.weights), windows_of(rule)
    folded["block_count"] = network.shape.blocks
    for name in ("units", "regional_units", "mixes", "has_gates"):
        folded[name] = getattr(network.shape, name)
    folded["row_numbers"] = windows.row_numbers[:, Colour.BLACK]
    folded["blocks"]["mix"][: len(weights.mix)] = np.tile(weights.mix << MIX_BITS - WEIGHT_BITS, 2)
    for own in weights.own:
        folded["own"] = np.tile(own << GATE_BITS - WEIGHT_BITS, 2)
    fold_blocks(folded, *parts_of(network), windows.parts, windows.opposites)
    for name in ("regional", "first", "second", "policy"):
        _fill_layer(folded[name], getattr(weights, name))
    folded["value"][: len(weights.value)], folded["singles"] = weights.value, weights.singles
    return folded


def parts_of(network: Network) -> tuple[NDArray[np.int16], NDArray[np.int16]]:
    """Of the rows and of the gates, each in the fixed point that play needs."""
    weights = network.shape.layers(network.weights)
    gates = weights.gates.copy()
    gates[:, :, GATE] <<= GATE_BITS - WEIGHT_BITS
    return weights.parts, gates


@kernel
def fold_blocks(folded: Folded, parts: Any, gates: Any, parts_by_row: Any, opposites: Any) -> None:
    """Sum each row's parts. The last two arrays are those of `Windows`."""
    for number in range(folded.block_count):
        _fold_rows(folded.blocks[number].rows, parts[number], parts_by_row, opposites)
    if folded.has_gates:
        _fold_rows(folded.gates, gates[0], parts_by_row, opposites)


@kernel
def _fold_rows(rows: Any, parts: Any, parts_by_row: Any, opposites: Any) -> None:
    for slant in range(SLANTS):
        for row in range(len(opposites)):
            for share in range(parts.shape[1]):
                channels = zeros(np.int16)
                for part in parts_by_row[row, slant]:
                    channels += load(parts[part, share])
                store(rows[slant, row, share], channels)
                store(rows[slant, opposites[row], share, LANES:], channels)


def _fill_layer(layer: Any, weights: NDArray[np.int16]) -> None:
    padded = np.pad(weights, ((0, 0), (0, -weights.shape[1] % GROUP)))
    pairs, groups = len(padded) // 2, padded.shape[1] // GROUP
    paired = padded[:-1].reshape(pairs, 2, groups, 2, LANES).transpose(2, 0, 3, 4, 1)
    layer["weights"][:groups, :pairs] = paired.reshape(groups, pairs, 2, 2 * LANES)
    rounding = 1 << WEIGHT_BITS - 1
    layer["biases"][: groups * GROUP] = (padded[-1].astype(np.int32) << FEATURE_BITS) + rounding
