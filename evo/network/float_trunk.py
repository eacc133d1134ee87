"""The trunk in floats: from a position to its features, and their gradients back again.

Sides are the mover (0) and the waiter (1). A plane holds one vector for each point, in a slot: rows
lie end to end with one empty slot between them, which suits the cache better than the board's grid.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evo.board.points import MAX_POINTS, ORIGIN, STRIDE
from evo.board.position import DIRECTIONS, EMPTY, Position
from evo.board.rules import MAX_SIZE
from evo.board.shapes import LINE_CODES
from evo.jit import inlined, integer, kernel, unsigned
from evo.network.layout import (
    BLOCK_CHANNELS,
    BLOCK_FEATURES,
    CENTRE,
    CORNERS,
    DIRECT,
    EDGES,
    FEATURE_CEILING,
    MAX_BLOCKS,
    MAX_FEATURES,
    MIXED,
    Layers,
)
from evo.network.windows import MAX_ROWS, NO_PART, NO_ROW, PARTS_IN_ROW, SLANTS
from evo.simd import LANES, Vector, add_to, clip, load, store, where_positive, zeros

SLOTS = (MAX_SIZE + 3) * (MAX_SIZE + 1)
BANDS = 3

_BLOCK = np.dtype(
    [
        ("rows", "f4", (MAX_ROWS * SLANTS, 2, LANES)),
        ("row_gradients", "f4", (MAX_ROWS * SLANTS, 2, LANES)),
        ("features", "f4", (2, 2, SLOTS, LANES)),  # by side, and DIRECT or MIXED
        ("unmixed", "f4", (2, SLOTS, LANES)),
    ]
)
_LINE = np.dtype([("slot", "u2"), ("rows", "u2", 2)])
TRUNK = np.dtype(
    [
        ("blocks", _BLOCK, MAX_BLOCKS),
        ("sums", "f4", (BANDS * BANDS, MAX_FEATURES)),
        # The heads fill these: a feature's gradient is its sum's, plus `policy` times the logit's.
        ("sum_gradients", "f4", (BANDS * BANDS, MAX_FEATURES)),
        ("policy", "f4", MAX_FEATURES),
        ("mixed_gradients", "f4", (SLOTS, LANES)),
        ("point_gradients", "f4", (SLOTS, 2, LANES)),  # of the sum of a point's rows
        ("logit_gradients", "f4", SLOTS),
        ("row_numbers", "u2", (LINE_CODES, 2)),
        ("rows_at", "u2", (2, SLOTS, DIRECTIONS)),  # by side
        ("lines", _LINE, DIRECTIONS * MAX_POINTS + 1),  # those that have a stone in their window
        ("line_count", "i8"),
        ("size", "i8"),
    ],
    align=True,
)
Trunk: TypeAlias = Any  # a TRUNK record. It serves one size of board
Parts = NDArray[np.uint16]  # of each row and slant


@kernel
def fold_rows(trunk: Trunk, weights: Layers, parts: Parts) -> None:
    for number, block_parts in enumerate(weights.parts):
        rows = trunk.blocks[number].rows
        for row in range(len(parts)):
            direct, unmixed = zeros(np.float32), zeros(np.float32)
            for index in range(PARTS_IN_ROW):
                part = block_parts[parts[row, index]]
                direct, unmixed = direct + load(part[DIRECT]), unmixed + load(part[MIXED])
            store(rows[row, DIRECT], direct)
            store(rows[row, MIXED], unmixed)


@kernel
def unfold_gradients(trunk: Trunk, gradients: Layers, parts: Parts) -> None:
    """Hand each row's gradient on to its parts, and clear it."""
    for number, block_parts in enumerate(gradients.parts):
        rows = trunk.blocks[number].row_gradients
        for row in range(len(parts)):
            for half in range(2):
                gradient = load(rows[row, half])
                store(rows[row, half], zeros(np.float32))
                for index in range(PARTS_IN_ROW):
                    add_to(block_parts[parts[row, index], half], gradient)
        block_parts[NO_PART] = 0


@inlined
def _slot(trunk: Trunk, column: int, row: int) -> int:
    return unsigned((row + 1) * (trunk.size + 1) + column + 1)


@inlined
def slot_of(trunk: Trunk, point: int) -> int:
    return _slot(trunk, point % STRIDE, (point - ORIGIN) // STRIDE)


@inlined
def _band(trunk: Trunk, band: int) -> range:
    third = (trunk.size + 1) // 3
    cuts = (0, third, trunk.size - third, trunk.size)
    return range(cuts[band], cuts[band + 1])


@inlined
def _band_of(trunk: Trunk, row: int) -> int:
    third = (trunk.size + 1) // 3
    return integer(row >= third) + integer(row >= trunk.size - third)


@kernel
def _look_up_rows(trunk: Trunk, position: Position) -> None:
    """A point with a stone on it has none."""
    mover, waiter, count = unsigned(position.mover), unsigned(1 - position.mover), 0
    for row in range(trunk.size):
        for column in range(trunk.size):
            point, slot = unsigned(ORIGIN + row * STRIDE + column), _slot(trunk, column, row)
            is_empty = position.stones[point] == EMPTY
            for direction in range(DIRECTIONS):
                numbers = trunk.row_numbers[unsigned(position.lines[direction, point] * is_empty)]
                own, other = numbers[mover], numbers[waiter]
                line, slant = trunk.lines[unsigned(count)], direction >> 1
                line.slot = slot
                line.rows[0] = trunk.rows_at[0, slot, direction] = own * SLANTS + slant
                line.rows[1] = trunk.rows_at[1, slot, direction] = other * SLANTS + slant
                count += own != NO_ROW
    trunk.line_count = count


@inlined
def _column(trunk: Trunk, plane: Any, slot: int) -> tuple[Vector, Vector]:
    """A slot's channels, and the sum of those above and below it."""
    step = trunk.size + 1
    ends = load(plane[unsigned(slot - step)]) + load(plane[unsigned(slot + step)])
    return load(plane[unsigned(slot)]), ends


@inlined
def _gather(trunk: Trunk, block: Any, side: int, start: int) -> None:
    for row in range(trunk.size):
        for band in range(BANDS):
            direct_sum = zeros(np.float32)
            for column in _band(trunk, band):
                slot = _slot(trunk, column, row)
                numbers = trunk.rows_at[side, slot]
                direct = load(block.rows[numbers[0], DIRECT])
                unmixed = load(block.rows[numbers[0], MIXED])
                for direction in range(1, DIRECTIONS):
                    direct += load(block.rows[numbers[direction], DIRECT])
                    unmixed += load(block.rows[numbers[direction], MIXED])
                direct = clip(direct, FEATURE_CEILING)
                store(block.features[side, DIRECT, slot], direct)
                store(block.unmixed[side, slot], clip(unmixed, FEATURE_CEILING))
                direct_sum += direct
            add_to(trunk.sums[_band_of(trunk, row) * BANDS + band, start:], direct_sum)


@inlined
def _mix(trunk: Trunk, block: Any, mix: Any, side: int, start: int) -> None:
    for_centre, for_edges, for_corners = load(mix[CENTRE]), load(mix[EDGES]), load(mix[CORNERS])
    plane = block.unmixed[side]
    for row in range(trunk.size):
        left, left_ends = zeros(np.float32), zeros(np.float32)
        middle, ends = _column(trunk, plane, _slot(trunk, 0, row))
        for band in range(BANDS):
            mixed_sum = zeros(np.float32)
            for column in _band(trunk, band):
                slot = _slot(trunk, column, row)
                right, right_ends = _column(trunk, plane, slot + 1)
                mixed = middle * for_centre + (left + ends + right) * for_edges
                mixed = clip(mixed + (left_ends + right_ends) * for_corners, FEATURE_CEILING)
                store(block.features[side, MIXED, slot], mixed)
                mixed_sum += mixed
                left, left_ends, middle, ends = middle, ends, right, right_ends
            add_to(trunk.sums[_band_of(trunk, row) * BANDS + band, start + LANES :], mixed_sum)


@kernel
def forward(trunk: Trunk, weights: Layers, position: Position) -> None:
    """Fill the blocks' `features`, and `trunk.sums`."""
    _look_up_rows(trunk, position)
    trunk.sums[:, : len(weights.mix) * BLOCK_FEATURES] = 0
    for number, mix in enumerate(weights.mix):
        for side in range(2):
            start = number * BLOCK_FEATURES + side * BLOCK_CHANNELS
            _gather(trunk, trunk.blocks[number], unsigned(side), start)
            _mix(trunk, trunk.blocks[number], mix, unsigned(side), start)


@inlined
def _through_clip(gradient: Vector, feature: Vector) -> Vector:
    headroom = zeros(np.float32) + FEATURE_CEILING - feature
    return where_positive(where_positive(gradient, feature), headroom)


@inlined
def _feature_gradients(trunk: Trunk, block: Any, side: int, start: int) -> None:
    for_direct, for_mixed = load(trunk.policy[start:]), load(trunk.policy[start + LANES :])
    for row in range(trunk.size):
        for band in range(BANDS):
            sums = trunk.sum_gradients[_band_of(trunk, row) * BANDS + band]
            of_direct, of_mixed = load(sums[start:]), load(sums[start + LANES :])
            for column in _band(trunk, band):
                slot = _slot(trunk, column, row)
                of_logit, features = trunk.logit_gradients[slot], block.features[side]
                direct = _through_clip(
                    of_direct + for_direct * of_logit, load(features[DIRECT, slot])
                )
                mixed = _through_clip(of_mixed + for_mixed * of_logit, load(features[MIXED, slot]))
                store(trunk.point_gradients[slot, DIRECT], direct)
                store(trunk.mixed_gradients[slot], mixed)


@inlined
def _unmix(trunk: Trunk, block: Any, mix: Any, mix_gradient: Any, side: int) -> None:
    """The mix is symmetric, so it is its own transpose."""
    for_centre, for_edges, for_corners = load(mix[CENTRE]), load(mix[EDGES]), load(mix[CORNERS])
    by_centre, by_edges, by_corners = zeros(np.float32), zeros(np.float32), zeros(np.float32)
    for row in range(trunk.size):
        left, left_ends = zeros(np.float32), zeros(np.float32)
        middle, ends = _column(trunk, trunk.mixed_gradients, _slot(trunk, 0, row))
        for column in range(trunk.size):
            slot = _slot(trunk, column, row)
            right, right_ends = _column(trunk, trunk.mixed_gradients, slot + 1)
            edges, corners = left + ends + right, left_ends + right_ends
            unmixed = load(block.unmixed[side, slot])
            by_centre += middle * unmixed
            by_edges += edges * unmixed
            by_corners += corners * unmixed
            gradient = middle * for_centre + edges * for_edges + corners * for_corners
            store(trunk.point_gradients[slot, MIXED], _through_clip(gradient, unmixed))
            left, left_ends, middle, ends = middle, ends, right, right_ends
    add_to(mix_gradient[CENTRE], by_centre)
    add_to(mix_gradient[EDGES], by_edges)
    add_to(mix_gradient[CORNERS], by_corners)


@inlined
def _scatter(trunk: Trunk, block: Any, side: int) -> None:
    for index in range(trunk.line_count):
        line = trunk.lines[unsigned(index)]
        row, gradient = block.row_gradients[line.rows[side]], trunk.point_gradients[line.slot]
        add_to(row[DIRECT], load(gradient[DIRECT]))
        add_to(row[MIXED], load(gradient[MIXED]))


@kernel
def backward(trunk: Trunk, weights: Layers, gradients: Layers) -> None:
    """Add the gradient for the position of the last `forward` to the mix's and the rows'."""
    for number, mix in enumerate(weights.mix):
        block = trunk.blocks[number]
        for side in range(2):
            start = number * BLOCK_FEATURES + side * BLOCK_CHANNELS
            _feature_gradients(trunk, block, unsigned(side), start)
            _unmix(trunk, block, mix, gradients.mix[number], unsigned(side))
            _scatter(trunk, block, unsigned(side))
