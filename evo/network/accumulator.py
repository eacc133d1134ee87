"""The trunk in integers: the features at every point, and their sums over the board.

They are brought up to date only when a node asks, from the stones that differ since the last time.
So moving and undoing cost nothing, and a record of zeros is a good start for any position.
"""

from typing import Any, TypeAlias

import numpy as np

from evo.board.points import CELLS, STRIDE, WALL_ROWS
from evo.board.position import DIRECTIONS, EMPTY, Position
from evo.jit import inlined, integer, kernel, unsigned
from evo.network.folding import FEATURE_BITS, MIX_BITS, Folded
from evo.network.layout import (
    CENTRE,
    CORNERS,
    DIRECT,
    EDGES,
    FEATURE_CEILING,
    MAX_BLOCKS,
    MIXED,
    WEIGHT_BITS,
)
from evo.simd import (
    LANES,
    Vector,
    clip,
    equal_lanes,
    leading_zeros,
    load_double,
    multiply_high,
    store,
    trailing_zeros,
    widen,
    zeros_double,
)

TOP_FEATURE = (FEATURE_CEILING << FEATURE_BITS) - 1
TOP_SUM = (FEATURE_CEILING << WEIGHT_BITS) - 1
DIRECT_SHIFT = WEIGHT_BITS - FEATURE_BITS
MIXED_SHIFT = WEIGHT_BITS + MIX_BITS - 16 - FEATURE_BITS
UNMIXED = 2  # beside a point's features lie its channels that are still to be mixed

_BLOCK = np.dtype(
    [
        ("sums", "i4", (2, 2 * LANES)),  # by DIRECT or MIXED
        ("points", "i2", (CELLS, 3, 2 * LANES)),  # by point, and DIRECT, MIXED or UNMIXED
    ]
)
ACCUMULATOR = np.dtype(
    [
        ("blocks", _BLOCK, MAX_BLOCKS),
        ("stones", "u1", CELLS),  # as last seen
        ("stale", "i8", CELLS // STRIDE),  # by row, a bit for each point to work out again
    ],
    align=True,
)
Accumulator: TypeAlias = Any  # a ACCUMULATOR record


@inlined
def _replace(feature: Any, fresh: Vector) -> Vector:
    """Store a feature, and give the change in it."""
    change = fresh - load_double(feature)
    store(feature, fresh)
    return change


@inlined
def _mark_stale(accumulator: Accumulator, position: Position) -> None:
    """Mark the lines through every point whose stone has come, gone or changed."""
    stale, on_board = accumulator.stale, (1 << position.size) - 1
    stale[:] = 0
    for row in range(WALL_ROWS, WALL_ROWS + position.size):
        stones = load_double(position.stones[unsigned(row * STRIDE) :])
        seen = accumulator.stones[unsigned(row * STRIDE) :]
        changed = ~equal_lanes(stones, load_double(seen)) & on_board
        if changed:
            store(seen, stones)
            along = changed
            for distance in range(1, position.reach + 1):
                slanting = changed << distance | changed >> distance
                along |= slanting
                stale[unsigned(row - distance)] |= changed | slanting
                stale[unsigned(row + distance)] |= changed | slanting
            stale[unsigned(row)] |= along


@inlined
def _update_point(
    points: Any, position: Position, network: Folded, rows: Any, point: int
) -> Vector:
    direct, unmixed = zeros_double(np.int16), zeros_double(np.int16)
    for direction in range(DIRECTIONS):
        row = rows[direction >> 1, network.row_numbers[position.lines[direction, point]]]
        direct += load_double(row[DIRECT])
        unmixed += load_double(row[MIXED])
    # A ceiling of zero blanks a point with a stone on it, and needs no branch.
    is_empty = position.stones[point] == EMPTY
    store(points[point, UNMIXED], clip(unmixed, TOP_SUM * is_empty))
    rounded = direct + (1 << DIRECT_SHIFT - 1) >> DIRECT_SHIFT
    return _replace(points[point, DIRECT], clip(rounded, TOP_FEATURE * is_empty))


@inlined
def _column(points: Any, point: int) -> tuple[Vector, Vector]:
    """The unmixed channels of a point, and the sum of those above and below it."""
    above = load_double(points[unsigned(point - STRIDE), UNMIXED])
    below = load_double(points[unsigned(point + STRIDE), UNMIXED])
    return load_double(points[unsigned(point), UNMIXED]), above + below


@inlined
def _mix_span(points: Any, mix: Any, start: int, end: int) -> Vector:
    left, left_ends = _column(points, start - 1)
    middle, ends = _column(points, start)
    for_centre, for_edges = load_double(mix[CENTRE]), load_double(mix[EDGES])
    for_corners, change = load_double(mix[CORNERS]), zeros_double(np.int16)
    for point in range(start, end):
        right, right_ends = _column(points, point + 1)
        mixed = multiply_high(middle, for_centre) + multiply_high(left + ends + right, for_edges)
        mixed += multiply_high(left_ends + right_ends, for_corners)
        # Each of the three products was rounded down.
        fresh = clip(mixed + 3 >> MIXED_SHIFT, TOP_FEATURE)
        change += _replace(points[unsigned(point), MIXED], fresh)
        left, left_ends, middle, ends = middle, ends, right, right_ends
    return change


@inlined
def _update_block(
    block: Any, stale: Any, position: Position, network: Folded, weights: Any
) -> None:
    on_board, rows = (1 << position.size) - 1, range(WALL_ROWS, WALL_ROWS + position.size)
    direct_sum, mixed_sum = load_double(block.sums[DIRECT]), load_double(block.sums[MIXED])
    for row in rows:
        columns, change = stale[unsigned(row)] & on_board, zeros_double(np.int16)
        while columns:
            point = unsigned(row * STRIDE + trailing_zeros(columns))
            change += _update_point(block.points, position, network, weights.rows, point)
            columns &= columns - 1
        direct_sum += widen(change)
    for row in rows:
        columns = stale[unsigned(row - 1)] | stale[unsigned(row)] | stale[unsigned(row + 1)]
        columns = (columns | columns << 1 | columns >> 1) & on_board
        if columns:
            start = row * STRIDE + trailing_zeros(columns)
            end = row * STRIDE + 64 - integer(leading_zeros(columns))
            mixed_sum += widen(_mix_span(block.points, weights.mix, start, end))
    store(block.sums[DIRECT], direct_sum)
    store(block.sums[MIXED], mixed_sum)


@kernel
def update(accumulator: Accumulator, position: Position, network: Folded) -> None:
    """Zero the accumulator first if the network, the size or the rule has changed."""
    _mark_stale(accumulator, position)
    for number in range(network.block_count):
        block, weights = accumulator.blocks[unsigned(number)], network.blocks[unsigned(number)]
        _update_block(block, accumulator.stale, position, network, weights)
