"""Mixing in integers: how a network from before genome version 4 combines half of its channels.

Each becomes a weighted sum over a point and its eight neighbours.
"""

from typing import Any

import numpy as np

from evo.board.points import STRIDE, WALL_ROWS
from evo.compiling.jit import inlined, integer, kernel, unsigned
from evo.compiling.simd import (
    Vector,
    add_widened,
    clip,
    leading_zeros,
    load_double,
    multiply_high,
    store,
    swap,
    trailing_zeros,
    zeros_double,
)
from evo.network.folding import FEATURE_BITS, MIX_BITS, TOP_FEATURE
from evo.network.layout import (
    BANDS,
    CENTRE,
    COMBINED,
    CORNERS,
    EDGES,
    REGION_AT,
    WEIGHT_BITS,
    band_start,
)

UNMIXED = 2  # beside a point's features lie its channels that are still to be mixed
MIXED_SHIFT = WEIGHT_BITS + MIX_BITS - 16 - FEATURE_BITS


@inlined
def _column(points: Any, point: int) -> tuple[Vector, Vector]:
    """The unmixed channels of a point, and the sum of those above and below it."""
    above = load_double(points[unsigned(point - STRIDE), UNMIXED])
    below = load_double(points[unsigned(point + STRIDE), UNMIXED])
    return load_double(points[unsigned(point), UNMIXED]), above + below


@inlined
def _mix_span(points: Any, mix: Any, changes: Any, row_start: int, start: int, end: int) -> None:
    """Mix the columns from `start` to `end`, and leave the running sum of the changes."""
    left, left_ends = _column(points, row_start + start - 1)
    middle, ends = _column(points, row_start + start)
    for_centre, for_edges = load_double(mix[CENTRE]), load_double(mix[EDGES])
    for_corners, change = load_double(mix[CORNERS]), zeros_double(np.int16)
    store(changes[unsigned(start)], change)
    for column in range(start, end):
        right, right_ends = _column(points, row_start + column + 1)
        mixed = multiply_high(middle, for_centre) + multiply_high(left + ends + right, for_edges)
        mixed += multiply_high(left_ends + right_ends, for_corners)
        # Each of the three products was rounded down.
        fresh = clip(mixed + 3 >> MIXED_SHIFT, TOP_FEATURE)
        change += swap(points[unsigned(row_start + column), COMBINED], fresh)
        store(changes[unsigned(column + 1)], change)
        left, left_ends, middle, ends = middle, ends, right, right_ends


@kernel
def mix_stale(block: Any, mix: Any, stale: Any, changes: Any, size: int) -> None:
    """Bring the mixed channels and their sums up to date, around the points that `stale` marks."""
    on_board = (1 << size) - 1
    for row in range(WALL_ROWS, WALL_ROWS + size):
        columns = stale[unsigned(row - 1)] | stale[unsigned(row)] | stale[unsigned(row + 1)]
        columns = (columns | columns << 1 | columns >> 1) & on_board
        if columns:
            start, end = integer(trailing_zeros(columns)), 64 - integer(leading_zeros(columns))
            _mix_span(block.points, mix, changes, row * STRIDE, start, end)
            sums, before = block.sums[REGION_AT[size, row * STRIDE] :], zeros_double(np.int16)
            for band in range(BANDS):
                column = min(max(band_start(size, band + 1), start), end)
                so_far = load_double(changes[unsigned(column)])
                add_widened(sums[band, COMBINED], so_far - before)
                before = so_far
