"""The trunk in floats: from a position to its features, and their gradients back again."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from evo.board.points import ORIGIN, STRIDE
from evo.board.position import DIRECTIONS, EMPTY, Position
from evo.compiling.jit import inlined, integer, kernel, unsigned
from evo.compiling.simd import LANES, Vector, add_to, clip, load, store, zeros
from evo.network.float_mixing import mix_all, unmix
from evo.network.float_planes import (
    BOTH_SIDES,
    SIDE_BITS,
    Trunk,
    band,
    row_of,
    slot_at,
    through_clip,
)
from evo.network.layout import (
    BANDS,
    BLOCK_CHANNELS,
    BLOCK_FEATURES,
    COMBINED,
    DIRECT,
    FEATURE_CEILING,
    REGIONS,
    Layers,
)
from evo.network.windows import NO_PART, NO_ROW, PARTS_IN_ROW, SLANTS

Parts = NDArray[np.uint16]  # of each row and slant


def lay_out(trunk: Trunk, size: int, row_numbers: NDArray[np.uint16]) -> None:
    by_colour = row_numbers.T.astype(np.uint32) * SLANTS
    trunk["size"], trunk["row_numbers"] = size, by_colour + (by_colour[::-1] << SIDE_BITS)


@kernel
def fold_rows(trunk: Trunk, weights: Layers, parts: Parts) -> None:
    for number, block_parts in enumerate(weights.parts):
        _fold(trunk.blocks[number].rows, block_parts, parts)
    for gates in weights.gates:
        _fold(trunk.gates, gates, parts)


@kernel
def _fold(rows: Any, weights: Any, parts: Parts) -> None:
    for row in range(len(parts)):
        for share in range(rows.shape[1]):
            channels = zeros(np.float32)
            for index in range(PARTS_IN_ROW):
                channels += load(weights[parts[row, index], share])
            store(rows[row, share], channels)


@kernel
def unfold_gradients(trunk: Trunk, gradients: Layers, parts: Parts) -> None:
    """Hand each row's gradient on to its parts, and clear it."""
    for number, block_parts in enumerate(gradients.parts):
        _unfold(trunk.blocks[number].row_gradients, block_parts, parts)
    for gates in gradients.gates:
        _unfold(trunk.gate_gradients, gates, parts)


@kernel
def _unfold(rows: Any, gradients: Any, parts: Parts) -> None:
    for row in range(len(parts)):
        for share in range(rows.shape[1]):
            gradient = load(rows[row, share])
            store(rows[row, share], zeros(np.float32))
            for index in range(PARTS_IN_ROW):
                add_to(gradients[parts[row, index], share], gradient)
    gradients[NO_PART] = 0


@kernel
def _look_up_rows(trunk: Trunk, position: Position) -> None:
    """A point with a stone on it has none."""
    size, lines, numbers, count = trunk.size, trunk.lines, trunk.row_numbers[position.mover], 0
    for row in range(size):
        first_point, first_slot = ORIGIN + row * STRIDE, slot_at(trunk, 0, row)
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
def _gather(trunk: Trunk, block: Any, side: int, start: int) -> None:
    """Where the network mixes, that overwrites the products."""
    table, features = block.rows, block.features[side]
    for region in range(REGIONS):
        direct_sum, product_sum = zeros(np.float32), zeros(np.float32)
        for row in band(trunk, region // BANDS):
            first_slot = slot_at(trunk, 0, row)
            for column in band(trunk, region % BANDS):
                slot = unsigned(first_slot + column)
                first = table[row_of(trunk.rows_at[slot, 0], side)]
                direct, other = load(first[DIRECT]), load(first[COMBINED])
                for direction in range(1, DIRECTIONS):
                    line = table[row_of(trunk.rows_at[slot, direction], side)]
                    direct, other = direct + load(line[DIRECT]), other + load(line[COMBINED])
                factor, other = clip(direct + 1, FEATURE_CEILING), clip(other, FEATURE_CEILING)
                direct, product = (
                    clip(direct, FEATURE_CEILING),
                    clip(factor * other, FEATURE_CEILING),
                )
                store(features[DIRECT, slot], direct)
                store(features[COMBINED, slot], product)
                store(block.unmixed[side, slot], other)
                store(block.factors[side, slot], factor)
                direct_sum, product_sum = direct_sum + direct, product_sum + product
        store(trunk.sums[region, start:], direct_sum)
        store(trunk.sums[region, start + LANES :], product_sum)


@kernel
def forward(trunk: Trunk, weights: Layers, position: Position) -> None:
    """Fill the blocks' `features`, and `trunk.sums`."""
    _look_up_rows(trunk, position)
    for number in range(len(weights.parts)):
        for side in range(2):
            block, start = trunk.blocks[number], number * BLOCK_FEATURES + side * BLOCK_CHANNELS
            _gather(trunk, block, unsigned(side), start)
            if len(weights.mix):
                mix_all(trunk, block, weights.mix[number], unsigned(side), start + LANES)


@inlined
def _through_product(block: Any, side: int, slot: int, of_point: Any, of_product: Vector) -> None:
    factor, other = load(block.factors[side, slot]), load(block.unmixed[side, slot])
    add_to(of_point[DIRECT], through_clip(of_product * other, factor, FEATURE_CEILING))
    store(of_point[COMBINED], through_clip(of_product * factor, other, FEATURE_CEILING))


@inlined
def _feature_gradients(trunk: Trunk, block: Any, side: int, start: int, mixes: bool) -> None:
    for_direct, for_combined = load(trunk.policy[start:]), load(trunk.policy[start + LANES :])
    features = block.features[side]
    for region in range(REGIONS):
        sums, columns = trunk.sum_gradients[region], band(trunk, region % BANDS)
        of_direct_sum, of_combined_sum = load(sums[start:]), load(sums[start + LANES :])
        for row in band(trunk, region // BANDS):
            first_slot = slot_at(trunk, 0, row)
            for column in columns:
                slot = unsigned(first_slot + column)
                direct, combined = load(features[DIRECT, slot]), load(features[COMBINED, slot])
                of_logit, of_point = trunk.logit_gradients[slot], trunk.point_gradients[slot]
                of_direct = of_direct_sum + for_direct * of_logit
                store(of_point[DIRECT], through_clip(of_direct, direct, FEATURE_CEILING))
                of_combined = of_combined_sum + for_combined * of_logit
                of_combined = through_clip(of_combined, combined, FEATURE_CEILING)
                if mixes:
                    store(trunk.mixed_gradients[slot], of_combined)
                else:
                    _through_product(block, side, slot, of_point, of_combined)


@inlined
def _scatter(trunk: Trunk, block: Any, side: int) -> None:
    for line in trunk.lines[: trunk.line_count]:
        row = block.row_gradients[row_of(line, side)]
        gradient = trunk.point_gradients[unsigned(line >> 32)]
        add_to(row[DIRECT], load(gradient[DIRECT]))
        add_to(row[COMBINED], load(gradient[COMBINED]))


@kernel
def backward(trunk: Trunk, weights: Layers, gradients: Layers) -> None:
    """Add the gradient for the position of the last `forward`."""
    for number in range(len(weights.parts)):
        for side in range(2):
            block, start = trunk.blocks[number], number * BLOCK_FEATURES + side * BLOCK_CHANNELS
            _feature_gradients(trunk, block, unsigned(side), start, len(weights.mix) > 0)
            if len(weights.mix):
                unmix(trunk, block, weights.mix[number], gradients.mix[number], unsigned(side))
            _scatter(trunk, block, unsigned(side))
