"""The trunk in integers: the features at every point, and their sums over each region.

They are brought up to date only when a node asks, from the stones that differ since the last time.
So moving and undoing cost nothing, and a record of zeros is a good start for any position.
"""

from typing import Any, TypeAlias

import numpy as np

from evo.board.points import CELLS, STRIDE, WALL_ROWS
from evo.board.position import DIRECTIONS, EMPTY, Position
from evo.compiling.jit import inlined, kernel, unsigned
from evo.compiling.simd import (
    LANES,
    add_widened,
    clip,
    equal_lanes,
    load_double,
    minimum,
    multiply_high,
    store,
    swap,
    trailing_zeros,
    zeros_double,
)
from evo.network.folding import FEATURE_BITS, TOP_FEATURE, TOP_SUM, Folded
from evo.network.layout import COMBINED, DIRECT, MAX_BLOCKS, REGION_AT, REGIONS, WEIGHT_BITS
from evo.network.mixing import UNMIXED, mix_stale

DIRECT_SHIFT = WEIGHT_BITS - FEATURE_BITS
FACTOR_SCALE = 1 << (16 + FEATURE_BITS + 1) // 2 - WEIGHT_BITS  # leaves a product one bit to round

_BLOCK = np.dtype(
    [
        ("sums", "i4", (REGIONS, 2, 2 * LANES)),  # by region, and DIRECT or COMBINED
        ("points", "i2", (CELLS, 3, 2 * LANES)),  # by point, and DIRECT, COMBINED or UNMIXED
    ]
)
ACCUMULATOR = np.dtype(
    [
        ("blocks", _BLOCK, MAX_BLOCKS),
        ("changes", "i2", (STRIDE + 1, 2 * LANES)),  # along a row, summed up to each column
        ("stones", "u1", CELLS),  # as last seen
        ("stale", "i8", CELLS // STRIDE),  # by row, a bit for each point to work out again
        ("open_points", "i8", CELLS // STRIDE),  # likewise, those that are empty or have changed
    ],
    align=True,
)
Accumulator: TypeAlias = Any  # an ACCUMULATOR record


@inlined
def _mark_stale(accumulator: Accumulator, position: Position) -> None:
    """Mark every point whose stone has come, gone or changed, and the empty ones on its lines."""
    stale, open_points = accumulator.stale, accumulator.open_points
    on_board = (1 << position.size) - 1
    stale[:] = 0
    for row in range(WALL_ROWS, WALL_ROWS + position.size):
        stones = load_double(position.stones[unsigned(row * STRIDE) :])
        seen = accumulator.stones[unsigned(row * STRIDE) :]
        changed = ~equal_lanes(stones, load_double(seen)) & on_board
        open_points[unsigned(row)] = equal_lanes(stones, EMPTY) | changed
        if changed:
            store(seen, stones)
            along = changed
            for distance in range(1, position.reach + 1):
                slanting = changed << distance | changed >> distance
                along |= slanting
                stale[unsigned(row - distance)] |= changed | slanting
                stale[unsigned(row + distance)] |= changed | slanting
            stale[unsigned(row)] |= along
    for row in range(len(stale)):
        stale[row] &= open_points[row]


@inlined
def _update_point(block: Any, position: Position, network: Folded, rows: Any, point: int) -> None:
    direct, other = zeros_double(np.int16), zeros_double(np.int16)
    for direction in range(DIRECTIONS):
        row = rows[direction >> 1, network.row_numbers[position.lines[direction, point]]]
        direct += load_double(row[DIRECT])
        other += load_double(row[COMBINED])
    features, sums = block.points[point], block.sums[REGION_AT[unsigned(position.size), point]]
    # A ceiling of zero blanks a point with a stone on it, and needs no branch.
    is_empty = position.stones[point] == EMPTY
    other = clip(other, TOP_SUM * is_empty)
    if network.mixes:
        store(features[UNMIXED], other)
    else:
        factor = clip(direct + (1 << WEIGHT_BITS), TOP_SUM)
        product = multiply_high(other * FACTOR_SCALE, factor * FACTOR_SCALE) + 1 >> 1
        add_widened(sums[COMBINED], swap(features[COMBINED], minimum(product, TOP_FEATURE)))
    direct = clip(direct + (1 << DIRECT_SHIFT - 1) >> DIRECT_SHIFT, TOP_FEATURE * is_empty)
    add_widened(sums[DIRECT], swap(features[DIRECT], direct))


@kernel
def update(accumulator: Accumulator, position: Position, network: Folded) -> None:
    """Zero the accumulator first if the network, the size or the rule has changed."""
    _mark_stale(accumulator, position)
    stale = accumulator.stale
    for number in range(network.block_count):
        block, weights = accumulator.blocks[unsigned(number)], network.blocks[unsigned(number)]
        for row in range(WALL_ROWS, WALL_ROWS + position.size, 2):
            cells = stale[unsigned(row)] | stale[unsigned(row + 1)] << STRIDE
            while cells:
                point = unsigned(row * STRIDE + trailing_zeros(cells))
                _update_point(block, position, network, weights.rows, point)
                cells &= cells - 1
        if network.mixes:
            mix_stale(block, weights.mix, stale, accumulator.changes, position.size)
