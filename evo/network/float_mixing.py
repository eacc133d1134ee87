"""Mixing in floats, and its gradients."""

from typing import Any

import numpy as np

from evo.compiling.jit import inlined, kernel, unsigned
from evo.compiling.simd import Vector, add_to, clip, load, store, zeros
from evo.network.float_planes import Trunk, band, slot_at, through_clip
from evo.network.layout import BANDS, CENTRE, COMBINED, CORNERS, EDGES, FEATURE_CEILING, REGIONS


@inlined
def _column(plane: Any, slot: int, step: int) -> tuple[Vector, Vector]:
    """A slot's channels, and the sum of those above and below it."""
    ends = load(plane[unsigned(slot - step)]) + load(plane[unsigned(slot + step)])
    return load(plane[unsigned(slot)]), ends


@kernel
def mix_all(trunk: Trunk, block: Any, mix: Any, side: int, start: int) -> None:
    for_centre, for_edges, for_corners = load(mix[CENTRE]), load(mix[EDGES]), load(mix[CORNERS])
    plane, features, step = block.unmixed[side], block.features[side, COMBINED], trunk.size + 1
    for region in range(REGIONS):
        mixed_sum, columns = zeros(np.float32), band(trunk, region % BANDS)
        for row in band(trunk, region // BANDS):
            first_slot = slot_at(trunk, 0, row)
            left, left_ends = _column(plane, first_slot + columns.start - 1, step)
            middle, ends = _column(plane, first_slot + columns.start, step)
            for column in columns:
                right, right_ends = _column(plane, first_slot + column + 1, step)
                mixed = middle * for_centre + (left + ends + right) * for_edges
                mixed = clip(mixed + (left_ends + right_ends) * for_corners, FEATURE_CEILING)
                store(features[unsigned(first_slot + column)], mixed)
                mixed_sum += mixed
                left, left_ends, middle, ends = middle, ends, right, right_ends
        store(trunk.sums[region, start:], mixed_sum)


@kernel
def unmix(trunk: Trunk, block: Any, mix: Any, mix_gradient: Any, side: int) -> None:
    """The mix is symmetric, so it is its own transpose."""
    for_centre, for_edges, for_corners = load(mix[CENTRE]), load(mix[EDGES]), load(mix[CORNERS])
    by_centre, by_edges, by_corners = zeros(np.float32), zeros(np.float32), zeros(np.float32)
    plane, size = trunk.mixed_gradients, trunk.size
    for row in range(size):
        first_slot = slot_at(trunk, 0, row)
        left, left_ends = zeros(np.float32), zeros(np.float32)
        middle, ends = _column(plane, first_slot, size + 1)
        for column in range(size):
            slot = unsigned(first_slot + column)
            right, right_ends = _column(plane, slot + 1, size + 1)
            edges, corners = left + ends + right, left_ends + right_ends
            source = load(block.unmixed[side, slot])
            by_centre += middle * source
            by_edges += edges * source
            by_corners += corners * source
            gradient = middle * for_centre + edges * for_edges + corners * for_corners
            store(
                trunk.point_gradients[slot, COMBINED],
                through_clip(gradient, source, FEATURE_CEILING),
            )
            left, left_ends, middle, ends = middle, ends, right, right_ends
    add_to(mix_gradient[CENTRE], by_centre)
    add_to(mix_gradient[EDGES], by_edges)
    add_to(mix_gradient[CORNERS], by_corners)
