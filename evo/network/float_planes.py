"""Where the trunk in floats keeps its numbers.

Sides are the mover (0) and the waiter (1). A plane holds one vector for each point, in a slot: rows
lie end to end with one empty slot between them, which suits the cache better than the board's grid.
"""

from typing import Any, TypeAlias

import numpy as np

from evo.board.points import MAX_POINTS, ORIGIN, STRIDE
from evo.board.position import DIRECTIONS
from evo.board.rules import MAX_SIZE
from evo.board.shapes import LINE_CODES
from evo.compiling.jit import inlined, integer, unsigned
from evo.compiling.simd import LANES, Vector, where_positive, zeros
from evo.network.gating import BUSY, PLACES
from evo.network.layout import MAX_BLOCKS, MAX_FEATURES, MAX_POLICY, REGIONS, band_start
from evo.network.windows import MAX_ROWS, SLANTS

SLOTS = (MAX_SIZE + 3) * (MAX_SIZE + 1)
SIDE_BITS = 16  # both sides' rows for a line share one number
BOTH_SIDES = 1 + (1 << SIDE_BITS)

_BLOCK = np.dtype(
    [
        ("rows", "f4", (MAX_ROWS * SLANTS, 2, LANES)),
        ("row_gradients", "f4", (MAX_ROWS * SLANTS, 2, LANES)),
        ("features", "f4", (2, 2, SLOTS, LANES)),  # by side, and DIRECT or COMBINED
        ("unmixed", "f4", (2, SLOTS, LANES)),  # the second half before it is combined
        ("factors", "f4", (2, SLOTS, LANES)),  # what it is multiplied by
    ]
)
_GATED_LINES = np.dtype(
    [
        ("messages", "f4", (DIRECTIONS, PLACES, LANES)),
        ("heard", "f4", (DIRECTIONS, PLACES, LANES)),
        ("sources", "f4", (PLACES, LANES)),
        ("contexts", "f4", (PLACES, LANES)),
    ]
)
TRUNK = np.dtype(
    [
        ("blocks", _BLOCK, MAX_BLOCKS),
        ("gates", "f4", (MAX_ROWS * SLANTS, 3, LANES)),
        ("gate_gradients", "f4", (MAX_ROWS * SLANTS, 3, LANES)),
        ("gated_lines", _GATED_LINES, 2),  # by side
        ("sums", "f4", (REGIONS, MAX_FEATURES)),
        # The heads fill these: a feature's gradient is its sum's, plus `policy` times the logit's.
        ("sum_gradients", "f4", (REGIONS, MAX_FEATURES)),
        ("policy", "f4", MAX_POLICY),
        ("mixed_gradients", "f4", (SLOTS, LANES)),
        ("point_gradients", "f4", (SLOTS, 2, LANES)),  # of the sum of a point's rows
        ("logit_gradients", "f4", SLOTS),
        ("row_numbers", "u4", (2, LINE_CODES)),  # by the mover's colour
        ("rows_at", "u4", (SLOTS, DIRECTIONS)),
        ("lines", "i8", DIRECTIONS * MAX_POINTS + 1),  # slots and rows, of those near a stone
        ("busy", BUSY),
        ("line_count", "i8"),
        ("size", "i8"),
    ],
    align=True,
)
Trunk: TypeAlias = Any  # a TRUNK record. It serves one size of board


@inlined
def slot_at(trunk: Trunk, column: int, row: int) -> int:
    return unsigned((row + 1) * (trunk.size + 1) + column + 1)


@inlined
def slot_of(trunk: Trunk, point: int) -> int:
    return slot_at(trunk, point % STRIDE, (point - ORIGIN) // STRIDE)


@inlined
def band(trunk: Trunk, number: int) -> range:
    return range(band_start(trunk.size, number), band_start(trunk.size, number + 1))


@inlined
def row_of(rows: int, side: int) -> int:
    return unsigned(integer(rows) >> SIDE_BITS * side & (1 << SIDE_BITS) - 1)


@inlined
def through_clip(gradient: Vector, clipped: Vector, top: float) -> Vector:
    return where_positive(where_positive(gradient, clipped), zeros(np.float32) + top - clipped)
