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
from evo.compiling.jit import inlined, integer, kernel, unsigned
from evo.compiling.simd import LANES, Vector, add_to, clip, load, store, where_positive, zeros
from evo.network.layout import (
    BANDS,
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
    REGIONS,
    Layers,
    band_start,
)
from evo.network.windows import MAX_ROWS, NO_PART, NO_ROW, PARTS_IN_ROW, SLANTS

SLOTS = (MAX_SIZE + 3) * (MAX_SIZE + 1)
SIDE_BITS = 16  # both sides' rows for a line share one number
BOTH_SIDES = 1 + (1 << SIDE_BITS)

_BLOCK = np.dtype(
    [
        ("rows", "f4", (MAX_ROWS * SLANTS, 2, LANES)),
        ("row_gradients", "f4", (MAX_ROWS * SLANTS, 2, LANES)),
        ("features", "f4", (2, 2, SLOTS, LANES)),  # by side, and DIRECT or MIXED
        ("unmixed", "f4", (2, SLOTS, LANES)),
    ]
)
TRUNK = np.dtype(
    [
        ("blocks", _BLOCK, MAX_BLOCKS),
        ("sums", "f4", (REGIONS, MAX_FEATURES)),
        # The heads fill these: a feature's gradient is its sum's, plus `policy` times the logit's.
        ("sum_gradients", "f4", (REGIONS, MAX_FEATURES)),
        ("policy", "f4", MAX_FEATURES),
        ("mixed_gradients", "f4", (SLOTS, LANES)),
        ("point_gradients", "f4", (SLOTS, 2, LANES)),  # of the sum of a point's rows
        ("logit_gradients", "f4", SLOTS),
        ("row_numbers", "u4", (2, LINE_CODES)),  # by the mover's colour
        ("rows_at", "u4", (SLOTS, DIRECTIONS)),
        ("lines", "i8", DIRECTIONS * MAX_POINTS + 1),  # slots and rows, of those near a stone
        ("line_count", "i8"),
        ("size", "i8"),
    ],
    align=True,
)
Trunk: TypeAlias = Any  # a TRUNK record. It serves one size of board
Parts = NDArray[np.uint16]  # of each row and slant


def lay_out(trunk: Trunk, size: int, row_numbers: NDArray[np.uint16]) -> None:
    by_colour = row_numbers.T.astype(np.uint32) * SLANTS
    trunk["size"], trunk["row_numbers"] = size, by_colour + (by_colour[::-1] << SIDE_BITS)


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
    return range(band_start(trunk.size, band), band_start(trunk.size, band + 1))


@kernel
def _look_up_rows(trunk: Trunk, position: Position) -> None:
    """A point with a stone on it has none."""
    size, lines, numbers, count = trunk.size, trunk.lines, trunk.row_numbers[position.mover], 0
    for row in range(size):
        first_point, first_slot = ORIGIN + row * STRIDE, _slot(trunk, 0, row)
        for column in range(size):
            point, slot = unsigned(first_point + column), unsigned(first_slot + column)
            is_empty = position.stones[point] == EMPTY
            for direction in range(DIRECTIONS):
                both = numbers[unsigned(position.lines[direction, point] * is_empty)]
                rows = unsigned(both + (direction >> 1) * BOTH_SIDES)
                trunk.rows_at[slot, direction] = rows
                lines[unsigned(count)] = integer(slot) << 32 | integer(rows)
                count += both != NO_ROW
    trunk.line_count = count


@inlined
def _row_of(rows: int, side: int) -> int:
    return unsigned(integer(rows) >> SIDE_BITS * side & (1 << SIDE_BITS) - 1)


@inlined
def _column(plane: Any, slot: int, step: int) -> tuple[Vector, Vector]:
    """A slot's channels, and the sum of those above and below it."""
    ends = load(plane[unsigned(slot - step)]) + load(plane[unsigned(slot + step)])
    return load(plane[unsigned(slot)]), ends


@inlined
def _gather(trunk: Trunk, block: Any, side: int, start: int) -> None:
    table, features, plane = block.rows, block.features[side, DIRECT], block.unmixed[side]
    for region in range(REGIONS):
        direct_sum, columns = zeros(np.float32), _band(trunk, region % BANDS)
        for row in _band(trunk, region // BANDS):
            first_slot = _slot(trunk, 0, row)
            for column in columns:
                slot = unsigned(first_slot + column)
                first = table[_row_of(trunk.rows_at[slot, 0], side)]
                direct, unmixed = load(first[DIRECT]), load(first[MIXED])
                for direction in range(1, DIRECTIONS):
                    other = table[_row_of(trunk.rows_at[slot, direction], side)]
                    direct, unmixed = direct + load(other[DIRECT]), unmixed + load(other[MIXED])
                direct = clip(direct, FEATURE_CEILING)
                store(features[slot], direct)
                store(plane[slot], clip(unmixed, FEATURE_CEILING))
                direct_sum += direct
        store(trunk.sums[region, start:], direct_sum)


@inlined
def _mix(trunk: Trunk, block: Any, mix: Any, side: int, start: int) -> None:
    for_centre, for_edges, for_corners = load(mix[CENTRE]), load(mix[EDGES]), load(mix[CORNERS])
    plane, features, step = block.unmixed[side], block.features[side, MIXED], trunk.size + 1
    for region in range(REGIONS):
        mixed_sum, columns = zeros(np.float32), _band(trunk, region % BANDS)
        for row in _band(trunk, region // BANDS):
            first_slot = _slot(trunk, 0, row)
            left, left_ends = _column(plane, first_slot + columns.start - 1, step)
            middle, ends = _column(plane, first_slot + columns.start, step)
            for column in columns:
                right, right_ends = _column(plane, first_slot + column + 1, step)
                mixed = middle * for_centre + (left + ends + right) * for_edges
                mixed = clip(mixed + (left_ends + right_ends) * for_corners, FEATURE_CEILING)
                store(features[unsigned(first_slot + column)], mixed)
                mixed_sum += mixed
                left, left_ends, middle, ends = middle, ends, right, right_ends
        store(trunk.sums[region, start + LANES :], mixed_sum)


@kernel
def forward(trunk: Trunk, weights: Layers, position: Position) -> None:
    """Fill the blocks' `features`, and `trunk.sums`."""
    _look_up_rows(trunk, position)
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
    features = block.features[side]
    for region in range(REGIONS):
        sums, columns = trunk.sum_gradients[region], _band(trunk, region % BANDS)
        of_direct, of_mixed = load(sums[start:]), load(sums[start + LANES :])
        for row in _band(trunk, region // BANDS):
            first_slot = _slot(trunk, 0, row)
            for column in columns:
                slot = unsigned(first_slot + column)
                of_logit = trunk.logit_gradients[slot]
                direct, mixed = of_direct + for_direct * of_logit, of_mixed + for_mixed * of_logit
                direct = _through_clip(direct, load(features[DIRECT, slot]))
                store(trunk.point_gradients[slot, DIRECT], direct)
                store(
                    trunk.mixed_gradients[slot], _through_clip(mixed, load(features[MIXED, slot]))
                )


@inlined
def _unmix(trunk: Trunk, block: Any, mix: Any, mix_gradient: Any, side: int) -> None:
    """The mix is symmetric, so it is its own transpose."""
    for_centre, for_edges, for_corners = load(mix[CENTRE]), load(mix[EDGES]), load(mix[CORNERS])
    by_centre, by_edges, by_corners = zeros(np.float32), zeros(np.float32), zeros(np.float32)
    plane, size = trunk.mixed_gradients, trunk.size
    for row in range(size):
        first_slot = _slot(trunk, 0, row)
        left, left_ends = zeros(np.float32), zeros(np.float32)
        middle, ends = _column(plane, first_slot, size + 1)
        for column in range(size):
            slot = unsigned(first_slot + column)
            right, right_ends = _column(plane, slot + 1, size + 1)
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
    for line in trunk.lines[: trunk.line_count]:
        row = block.row_gradients[_row_of(line, side)]
        gradient = trunk.point_gradients[unsigned(line >> 32)]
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
