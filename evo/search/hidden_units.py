"""A hidden layer at work: what its units add to the value, and how they tilt the order of moves."""

import numpy as np
from numpy.typing import NDArray

from evo.board.patterns import PATTERNS
from evo.board.shapes import Shape
from evo.compiling.jit import inlined, integer, kernel, unsigned
from evo.compiling.simd import clip, load, load_double, pair_products, repeat_pair, store, total
from evo.genome.hidden_layer import FEATURE_PAIRS, WEIGHT_ONE
from evo.genome.layout import GATES, PURPOSES
from evo.genome.weights import Weights

Numbers = NDArray[np.int32]

WEIGHT_BITS = WEIGHT_ONE.bit_length() - 1
UNIT_CEILING = 512 * WEIGHT_ONE  # where a unit saturates

GATE_COUNT = len(GATES)
GATE_BITS = 8  # a gate is a factor on a part of a move's priority, in fixed point
DOUBLING, FARTHEST = 64, 3 * 64
FACTORS = np.rint(2 ** (GATE_BITS + np.arange(-FARTHEST, FARTHEST + 1) / DOUBLING)).astype(np.int32)
# The gate of each attack entry, and then of each defence entry, in `weights.priorities`.
_BEST = np.digitize([pattern[0] for pattern in PATTERNS], [Shape.CLOSED_THREE, Shape.FOUR])
GATE_OF = np.concatenate([_BEST, _BEST + GATE_COUNT // len(PURPOSES)]).astype(np.uint8)


@kernel
def layer_value(
    counts: NDArray[np.int16], mover: int, weights: Weights, activities: Numbers
) -> int:
    """It also fills `activities`."""
    mine, theirs, value = counts[unsigned(mover)], counts[unsigned(1 - mover)], 0
    for number in range(weights.block_count):
        block = weights.blocks[number]
        own = load(block.biases)
        other = own - own  # two sums, so that neither waits for the other
        for pair in range(FEATURE_PAIRS):
            own += pair_products(repeat_pair(mine[2 * pair :]), load_double(block.inputs[0, pair]))
            other += pair_products(
                repeat_pair(theirs[2 * pair :]), load_double(block.inputs[1, pair])
            )
        activity = clip(own + other, UNIT_CEILING)
        store(activities[number], activity)
        value += total(activity * load(block.outputs) >> WEIGHT_BITS)
    return value


@inlined
def gate_factor(activities: Numbers, weights: Weights, gate: int) -> int:
    tilt = 0
    for number in range(weights.block_count):
        tilt += total(load(activities[number]) * load(weights.blocks[number].gates[gate]))
    tilt = min(max(tilt >> 2 * WEIGHT_BITS, -FARTHEST), FARTHEST)
    return integer(FACTORS[unsigned(tilt + FARTHEST)])
