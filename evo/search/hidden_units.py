"""A hidden layer at work: what its units add to the value."""

import numpy as np
from numpy.typing import NDArray

from evo.compiling.jit import kernel, unsigned
from evo.compiling.simd import clip, load, load_double, pair_products, repeat_pair, store, total
from evo.genome.hidden_layer import FEATURE_PAIRS, WEIGHT_ONE
from evo.genome.weights import Weights

Numbers = NDArray[np.int32]

WEIGHT_BITS = WEIGHT_ONE.bit_length() - 1
UNIT_CEILING = 512 * WEIGHT_ONE  # where a unit saturates


@kernel
def layer_value(
    counts: NDArray[np.int16], mover: int, weights: Weights, activities: Numbers
) -> int:
    """It also fills `activities`."""
    mine, theirs, value = counts[unsigned(mover)], counts[unsigned(1 - mover)], 0
    for number in range(weights.block_count):
        block = weights.blocks[number]
        own = load(block.biases[unsigned(mover)])
        other = own - own  # two sums, so that neither waits for the other
        for pair in range(FEATURE_PAIRS):
            own += pair_products(repeat_pair(mine, 2 * pair), load_double(block.inputs[0, pair]))
            other += pair_products(
                repeat_pair(theirs, 2 * pair), load_double(block.inputs[1, pair])
            )
        activity = clip(own + other, UNIT_CEILING)
        store(activities[number], activity)
        value += total(activity * load(block.outputs) >> WEIGHT_BITS)
    return value
