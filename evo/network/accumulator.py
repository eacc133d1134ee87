"""The trunk in integers: the features at every point, and their sums over each region.

They are brought up to date only when a node asks, from the stones that differ since the last time.
So moving and undoing cost nothing, and a record of zeros is a good start for any position.
"""

from typing import Any, TypeAlias

import numpy as np

from evo.board.points import CELLS, STRIDE, WALL_ROWS
from evo.board.position import DIRECTIONS, EMPTY, Position
from evo.compiling.jit import inlined, integer, kernel, unsigned
from evo.compiling.simd import (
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
from evo.network.folding import FEATURE_BITS, MIX_BITS, Folded
from evo.network.layout import (
    BANDS,
    CENTRE,
    CORNERS,
    DIRECT,
    EDGES,
    FEATURE_CEILING,
    MAX_BLOCKS,
    MIXED,
    WEIGHT_BITS,
    band_start,
)

TOP_FEATURE = (FEATURE_CEILING << FEATURE_BITS) - 1
TOP_SUM = (FEATURE_CEILING << WEIGHT_BITS) - 1
DIRECT_SHIFT = WEIGHT_BITS - FEATURE_BITS
MIXED_SHIFT = WEIGHT_BITS + MIX_BITS - 16 - FEATURE_BITS
UNMIXED = 2  # beside a point's features lie its channels that are still to be mixed

_BLOCK = np.dtype(
    [
        ("sums", "i4", (BANDS, BANDS, 2, 2 * LANES)),  # by region, and DIRECT or MIXED
        ("points", "i2", (CELLS, 3, 2 * LANES)),  # by point, and DIRECT, MIXED or UNMIXED
    ]
)
ACCUMULATOR = np.dtype(
    [
        ("blocks", _BLOCK, MAX_BLOCKS),
        ("changes", "i2", (STRIDE + 1, 2 * LANES)),  # along a row, summed up to each column
        ("stones", "u1", CELLS),  # as last seen
        ("stale", "i8", CELLS // STRIDE),  # by row, a bit for each point to work out again
    ],
    align=True,
)
Accumulator: TypeAlias = Any  # an ACCUMULATOR record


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
        change += _replace(points[unsigned(row_start + column), MIXED], fresh)
        store(changes[unsigned(column + 1)], change)
        left, left_ends, middle, ends = middle, ends, right, right_ends


@inlined
def _band_of(size: int, line: int) -> int:
    return unsigned(integer(line >= band_start(size, 1)) + integer(line >= band_start(size, 2)))


@inlined
def _add_widened(sums: Any, change: Vector) -> None:
    store(sums, load_double(sums) + widen(change))


@inlined
def _update_block(
    accumulator: Accumulator, block: Any, position: Position, network: Folded, weights: Any
) -> None:
    size, stale, changes = position.size, accumulator.stale, accumulator.changes
    on_board = (1 << size) - 1
    for row in range(WALL_ROWS, WALL_ROWS + size):
        columns, sums = stale[unsigned(row)] & on_board, block.sums[_band_of(size, row - WALL_ROWS)]
        while columns:
            column = trailing_zeros(columns)
            point = unsigned(row * STRIDE + column)
            change = _update_point(block.points, position, network, weights.rows, point)
            _add_widened(sums[_band_of(size, column), DIRECT], change)
            columns &= columns - 1
    for row in range(WALL_ROWS, WALL_ROWS + size):
        columns = stale[unsigned(row - 1)] | stale[unsigned(row)] | stale[unsigned(row + 1)]
        columns = (columns | columns << 1 | columns >> 1) & on_board
        if columns:
            start, end = integer(trailing_zeros(columns)), 64 - integer(leading_zeros(columns))
            _mix_span(block.points, weights.mix, changes, row * STRIDE, start, end)
            sums, before = block.sums[_band_of(size, row - WALL_ROWS)], zeros_double(np.int16)
            for band in range(BANDS):
                column = min(max(band_start(size, band + 1), start), end)
                so_far = load_double(changes[unsigned(column)])
                _add_widened(sums[band, MIXED], so_far - before)
                before = so_far


@kernel
def update(accumulator: Accumulator, position: Position, network: Folded) -> None:
    """Zero the accumulator first if the network, the size or the rule has changed."""
    _mark_stale(accumulator, position)
    for number in range(network.block_count):
        block, weights = accumulator.blocks[unsigned(number)], network.blocks[unsigned(number)]
        _update_block(accumulator, block, position, network, weights)
