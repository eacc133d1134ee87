"""A network's first weights: all of them, or those that an older shape grows."""

import numpy as np

from evo.network.float_heads import Floats
from evo.network.layout import BLOCK_CHANNELS, Layers, Network, NetworkShape
from evo.network.windows import SIDE_PARTS

FIRST_SPREADS = Layers(
    0.05, 0.2, 0.1, 0.25, policy=0, value=0, singles=0, regional=0.1, gates=0.05, own=0.2
)


def first_weights(shape: NetworkShape, rng: np.random.Generator) -> Floats:
    """Those of a silent network: its last layers are zero."""
    spreads = shape.for_each_weight(FIRST_SPREADS)
    layers = shape.layers(spreads)
    layers.parts[:, :SIDE_PARTS] = layers.gates[:, :SIDE_PARTS] = 0
    # No gradient reaches a channel that starts at zero.
    layers.parts[-1, ..., (shape.channels % BLOCK_CHANNELS or BLOCK_CHANNELS) // 2 :] = 0
    return spreads * (2 * rng.random(shape.weight_count, np.float32) - 1)


def grown(network: Network, rng: np.random.Generator) -> Network:
    """With gated lines, if it has none. At first the policy takes no notice of them."""
    if network.shape.has_gates:
        return network
    shape = network.shape._replace(has_gates=True)
    weights = first_weights(shape, rng)
    for ours, theirs in zip(
        shape.layers(weights), network.shape.layers(network.as_floats()), strict=True
    ):
        ours[tuple(map(slice, theirs.shape))] = theirs
    return Network.rounded(weights, shape)
