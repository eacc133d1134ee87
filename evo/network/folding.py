"""A network laid out for play under one rule: each row's parts are summed beforehand."""

from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evo.board.rules import Colour, Rule
from evo.board.shapes import LINE_CODES
from evo.network.layout import FEATURES, UNITS, WEIGHT_BITS, Network, named
from evo.network.windows import MAX_ROWS, SLANTS, windows_of
from evo.simd import LANES, aligned_record

FEATURE_BITS = 7  # fixed point: a feature or a unit of one is 128
MIX_BITS = 15


def _layer(inputs: int, outputs: int) -> np.dtype[np.void]:
    """Inputs go in pairs, since processors multiply and add two 16-bit numbers in one step."""
    blocks = outputs // LANES
    return np.dtype(
        [("weights", "i2", (inputs // 2, blocks, 2 * LANES)), ("biases", "i4", (blocks, LANES))]
    )


FOLDED = np.dtype(
    [
        ("rows", "i2", (SLANTS, MAX_ROWS, 2, 2 * LANES)),  # Black's channels, then White's
        ("first", _layer(FEATURES, UNITS)),
        ("second", _layer(UNITS, UNITS)),
        ("policy", _layer(UNITS, FEATURES)),
        ("value", "i2", UNITS),
        ("mix", "i2", (3, 2 * LANES)),
        ("singles", "i2", LANES),
        ("row_numbers", "u2", LINE_CODES),  # Black's, which settle White's too
        ("is_present", "?"),
    ],
    align=True,
)
Folded: TypeAlias = Any  # a FOLDED record


@lru_cache(maxsize=8)
def fold(network: Network | None, rule: Rule) -> Folded:
    folded = aligned_record(FOLDED)
    if network is None:
        return folded
    weights, windows = named(network.weights), windows_of(rule)
    folded["is_present"] = True
    folded["row_numbers"] = windows.row_numbers[:, Colour.BLACK]
    for slant, rows in enumerate(folded["rows"][:, : len(windows.parts)]):
        # A part at a time, since the heap would keep the room that all of them take at once.
        black = sum(weights["parts"].take(part, axis=0) for part in windows.parts[:, slant].T)
        rows[..., :LANES], rows[..., LANES:] = black, np.take(black, windows.opposites, axis=0)
    for name in ("first", "second", "policy"):
        _fill_layer(folded[name], weights[name])
    folded["mix"] = np.tile(weights["mix"] << MIX_BITS - WEIGHT_BITS, 2)
    folded["value"], folded["singles"] = weights["value"], weights["singles"]
    return folded


def _fill_layer(layer: Any, weights: NDArray[np.int16]) -> None:
    pairs, blocks, _ = layer["weights"].shape
    paired = weights[:-1].reshape(pairs, 2, blocks, LANES).transpose(0, 2, 3, 1)
    layer["weights"] = paired.reshape(pairs, blocks, -1)
    rounding = 1 << WEIGHT_BITS - 1
    layer["biases"] = (weights[-1].astype(np.int32).reshape(blocks, -1) << FEATURE_BITS) + rounding
