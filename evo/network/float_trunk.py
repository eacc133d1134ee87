"""The network's body in floats: from a position to its features, and their slopes back again.

A slope is the derivative of the loss by some number. Sides are the mover (0) and the waiter (1).
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evo.board.points import CELLS, ORIGIN, STRIDE
from evo.board.position import DIRECTIONS, EMPTY, Position
from evo.board.shapes import LINE_CODES
from evo.board.threats import board_end
from evo.jit import inlined, kernel, unsigned
from evo.network.layout import (
    CENTRE,
    CORNERS,
    DIRECT,
    EDGES,
    FEATURE_CEILING,
    FEATURES,
    MIXED,
    SUM_SHIFT,
)
from evo.network.windows import MAX_ROWS, NO_PART, NO_ROW, PARTS_IN_ROW, SLANTS
from evo.simd import LANES, Vector, add_to, clip, load, store, where_positive, zeros

SUM_SCALE = 1 / (1 << SUM_SHIFT)

BODY = np.dtype(
    [
        ("rows", "f4", (MAX_ROWS, SLANTS, 2, LANES)),
        ("row_slopes", "f4", (MAX_ROWS, SLANTS, 2, LANES)),
        ("features", "f4", (CELLS, 2, 2, LANES)),  # by point, side, and DIRECT or MIXED
        ("unmixed", "f4", (CELLS, 2, LANES)),
        ("mix_slopes", "f4", (CELLS, 2, LANES)),
        ("sums", "f4", FEATURES),
        # The head fills these: a feature's slope is its sum's, plus the policy's times the logit's.
        ("sum_slopes", "f4", FEATURES),
        ("policy", "f4", FEATURES),
        ("logit_slopes", "f4", CELLS),
        ("row_numbers", "u2", (LINE_CODES, 2)),
        ("seen", "u2", (CELLS, 2, DIRECTIONS)),  # the row of each line, by point and side
    ],
    align=True,
)
Body: TypeAlias = Any  # a BODY record
Floats: TypeAlias = Any  # a record with a float for each of the network's weights
Parts = NDArray[np.uint16]  # of each row, by row and slant


@kernel
def fold_rows(body: Body, weights: Floats, parts: Parts) -> None:
    for row in range(len(parts)):
        for slant in range(SLANTS):
            for half in range(2):
                channels = zeros(np.float32)
                for part in range(PARTS_IN_ROW):
                    channels += load(weights.parts[parts[row, slant, part], half])
                store(body.rows[row, slant, half], channels)


@kernel
def unfold_slopes(body: Body, slopes: Floats, parts: Parts) -> None:
    """Hand each row's slopes on to its parts, and clear them."""
    for row in range(len(parts)):
        for slant in range(SLANTS):
            for half in range(2):
                slope = load(body.row_slopes[row, slant, half])
                store(body.row_slopes[row, slant, half], zeros(np.float32))
                for part in range(PARTS_IN_ROW):
                    add_to(slopes.parts[parts[row, slant, part], half], slope)
    slopes.parts[NO_PART] = 0


@inlined
def _note_rows(body: Body, position: Position, point: int) -> None:
    """A point with a stone on it sees nothing."""
    mover, is_empty = unsigned(position.mover), position.stones[point] == EMPTY
    for direction in range(DIRECTIONS):
        numbers = body.row_numbers[position.lines[direction, point]]
        body.seen[point, 0, direction] = numbers[mover] if is_empty else NO_ROW
        body.seen[point, 1, direction] = numbers[unsigned(1 - mover)] if is_empty else NO_ROW


@inlined
def _rings(grid: Any, point: int, side: int) -> tuple[Vector, Vector, Vector]:
    """A point's channels, the sum of those beside it, and the sum of those at its corners."""
    edges, corners = zeros(np.float32), zeros(np.float32)
    for sign in (-1, 1):
        edges += load(grid[unsigned(point + sign), side])
        edges += load(grid[unsigned(point + sign * STRIDE), side])
        corners += load(grid[unsigned(point + sign * (STRIDE - 1)), side])
        corners += load(grid[unsigned(point + sign * (STRIDE + 1)), side])
    return load(grid[point, side]), edges, corners


@inlined
def _mix(weights: Floats, centre: Vector, edges: Vector, corners: Vector) -> Vector:
    mixed = centre * load(weights.mix[CENTRE]) + edges * load(weights.mix[EDGES])
    return mixed + corners * load(weights.mix[CORNERS])


@kernel
def see(body: Body, weights: Floats, position: Position) -> None:
    """Fill `body.features` and `body.sums`. A body serves one size of board."""
    starts = range(ORIGIN, board_end(position), STRIDE)
    for start in starts:
        for cell in range(start, start + position.size):
            _note_rows(body, position, unsigned(cell))
    for side in range(2):
        direct_sum, mixed_sum = zeros(np.float32), zeros(np.float32)
        for start in starts:
            for cell in range(start, start + position.size):
                point, direct, unmixed = unsigned(cell), zeros(np.float32), zeros(np.float32)
                for direction in range(DIRECTIONS):
                    number = body.seen[point, side, direction]
                    direct += load(body.rows[number, direction >> 1, DIRECT])
                    unmixed += load(body.rows[number, direction >> 1, MIXED])
                direct = clip(direct, FEATURE_CEILING)
                store(body.unmixed[point, side], clip(unmixed, FEATURE_CEILING))
                store(body.features[point, side, DIRECT], direct)
                direct_sum += direct
        for start in starts:
            for cell in range(start, start + position.size):
                centre, edges, corners = _rings(body.unmixed, unsigned(cell), side)
                mixed = clip(_mix(weights, centre, edges, corners), FEATURE_CEILING)
                store(body.features[unsigned(cell), side, MIXED], mixed)
                mixed_sum += mixed
        store(body.sums[(2 * side + DIRECT) * LANES :], direct_sum * SUM_SCALE)
        store(body.sums[(2 * side + MIXED) * LANES :], mixed_sum * SUM_SCALE)


@inlined
def _unclipped(slope: Vector, feature: Vector) -> Vector:
    headroom = zeros(np.float32) + FEATURE_CEILING - feature
    return where_positive(where_positive(slope, feature), headroom)


@inlined
def _feature_slope(body: Body, point: int, side: int, half: int) -> Vector:
    start = (2 * side + half) * LANES
    slope = load(body.sum_slopes[start:]) * SUM_SCALE
    slope += load(body.policy[start:]) * body.logit_slopes[point]
    return _unclipped(slope, load(body.features[point, side, half]))


@kernel
def trace_back(body: Body, weights: Floats, slopes: Floats, position: Position) -> None:
    """Add the slopes of the position that was last seen to the mix's and the rows'."""
    starts = range(ORIGIN, board_end(position), STRIDE)
    for side in range(2):
        for start in starts:
            for cell in range(start, start + position.size):
                point = unsigned(cell)
                store(body.mix_slopes[point, side], _feature_slope(body, point, side, MIXED))
        by_centre, by_edges, by_corners = zeros(np.float32), zeros(np.float32), zeros(np.float32)
        for start in starts:
            for cell in range(start, start + position.size):
                # The mix is symmetric, so it is its own transpose.
                point = unsigned(cell)
                centre, edges, corners = _rings(body.mix_slopes, point, side)
                unmixed = load(body.unmixed[point, side])
                by_centre += centre * unmixed
                by_edges += edges * unmixed
                by_corners += corners * unmixed
                unmixed_slope = _unclipped(_mix(weights, centre, edges, corners), unmixed)
                _add_to_rows(body, point, side, unmixed_slope)
        add_to(slopes.mix[CENTRE], by_centre)
        add_to(slopes.mix[EDGES], by_edges)
        add_to(slopes.mix[CORNERS], by_corners)


@inlined
def _add_to_rows(body: Body, point: int, side: int, unmixed_slope: Vector) -> None:
    direct_slope, seen = _feature_slope(body, point, side, DIRECT), body.seen[point, side]
    for direction, number in enumerate((seen[0], seen[1], seen[2], seen[3])):
        row = body.row_slopes[number, direction >> 1]
        add_to(row[DIRECT], direct_slope)
        add_to(row[MIXED], unmixed_slope)
