"""The network's shape, where each of its weights lies, and the weights as integers.

For each colour, an empty point sums the rows of its four lines. Half of the channels are rectified
and used as they are. The others are rectified and combined: each is multiplied by one of the first
half, or in a network from before genome version 4 mixed with its neighbours'. That is the trunk.
Its features are summed over each ninth of the board, and one regional layer reads each of those
sums. The sums and the regional units, each added up over the board, pass through two layers to a
correction of the table's value. The first layer also gives a vector, whose product with a move's
features and with its context from the gated lines corrects the logarithm of the table's priority.
A network of zeros corrects nothing.
"""

import hashlib
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evo.board.points import CELLS, ORIGIN, STRIDE
from evo.board.rules import MAX_SIZE
from evo.compiling.jit import inlined
from evo.compiling.simd import LANES
from evo.network.windows import PARTS

# The trunk is made of independent blocks of channels.
BLOCK_CHANNELS = 2 * LANES
DIRECT, COMBINED = 0, 1  # the two halves of a block
BLOCK_FEATURES = 2 * BLOCK_CHANNELS  # the mover's two halves, then the waiter's
SOURCE, OFFSET, GATE = range(3)  # the thirds of a row of the gated lines
CONTEXT_FEATURES = 2 * LANES  # the mover's, then the waiter's
MESSAGE_REACH, MESSAGE_CEILING = 3, 4
CENTRE, EDGES, CORNERS = range(3)  # of the mix

WIDTHS = range(LANES, 128 + 1, LANES)  # what `channels` and `units` may be
REGIONAL_WIDTHS = range(0, WIDTHS.stop, LANES)
MAX_BLOCKS = WIDTHS[-1] // BLOCK_CHANNELS
MAX_FEATURES = MAX_BLOCKS * BLOCK_FEATURES
MAX_POLICY = MAX_FEATURES + CONTEXT_FEATURES
MAX_UNITS = WIDTHS[-1]

BANDS = 3  # of rows, and of columns, which cut the board into regions
REGIONS = BANDS * BANDS

FEATURE_CEILING = 8
LEAK_BITS = 3  # a unit passes on an eighth of a negative sum, or many would die for good
SUM_SHIFT = 4  # the sums over the board are divided by 16
REGION_SHIFT = 2  # and a region's sums, and the sums of the regional units, by 4
VALUE_SCALE = 200  # the value at which the odds of winning are e to 1
WEIGHT_BITS = 10  # fixed point: a weight of one is 1,024

# The single numbers. The last two are added to a factor of one.
VALUE_BIAS, TABLE_VALUE, TABLE_PRIORITY = range(3)


@inlined
def band_start(size: int, band: int) -> int:
    """The outer bands are equal, which keeps the board's symmetries."""
    outer = (size + 1) // BANDS
    return outer * band if band < 2 else size - outer * (BANDS - band)


def _regions(size: int) -> NDArray[np.uint8]:
    starts = [band_start.py_func(size, band) for band in (1, 2)]  # type: ignore[attr-defined]
    rows, columns = np.digitize(np.divmod(np.arange(CELLS) - ORIGIN, STRIDE), starts)
    return np.asarray(rows * BANDS + columns, np.uint8)


REGION_AT = np.array([_regions(size) for size in range(MAX_SIZE + 1)])  # by size and point


class Layers(NamedTuple):
    """Something for each layer, in the stored order: most often a view of its weights."""

    parts: Any
    mix: Any
    first: Any
    second: Any
    policy: Any
    value: Any
    singles: Any
    regional: Any
    gates: Any
    own: Any


ROW_LAYERS = "parts", "gates"  # whose weights are the parts of rows
# Within these limits no sum of 16-bit integers overflows.
LIMITS = Layers(*[8.0] * len(Layers._fields))._replace(parts=1.5, mix=0.75, gates=0.5, own=1.5)


class NetworkShape(NamedTuple):
    channels: int = 32  # for each colour. The rest of a last block stays zero
    units: int = 64  # in each layer of the head
    regional_units: int = 32
    mixes: bool = False
    has_gates: bool = True

    @property
    def blocks(self) -> int:
        return math.ceil(self.channels / BLOCK_CHANNELS)

    @property
    def dimensions(self) -> Layers:
        """A dense layer has a row for each input, and then one of biases."""
        features, gated = self.blocks * BLOCK_FEATURES, int(self.has_gates)
        return Layers(
            parts=(self.blocks, PARTS, 2, LANES),
            mix=(self.blocks * self.mixes, 3, LANES),
            first=(features + self.regional_units + 1, self.units),
            second=(self.units + 1, self.units),
            policy=(self.units + 1, features + gated * CONTEXT_FEATURES),
            value=(self.units,),
            singles=(LANES,),
            regional=(features + 1, self.regional_units),
            gates=(gated, PARTS, 3, LANES),
            own=(gated, LANES),
        )

    @property
    def weight_count(self) -> int:
        return sum(map(math.prod, self.dimensions))

    def layers(self, numbers: NDArray[Any]) -> Layers:
        """Views of a flat array that has one number for each weight."""
        ends = np.cumsum([math.prod(each) for each in self.dimensions])
        return Layers(*map(np.reshape, np.split(numbers, ends[:-1]), self.dimensions))

    def for_each_weight(self, by_layer: Layers) -> NDArray[np.float32]:
        counts = [math.prod(each) for each in self.dimensions]
        return np.repeat(np.array(by_layer, np.float32), counts)


SHAPE_SETTINGS = NetworkShape._fields[:3]
UNSTATED_SHAPE = NetworkShape(32, 32, 0, True, False)  # of a network whose file gives none


class Network:
    """It never changes, and equal weights make equal networks."""

    def __init__(self, weights: NDArray[np.int16], shape: NetworkShape) -> None:
        self.shape = shape
        self.weights = weights.astype("<i2")
        self.weights.flags.writeable = False
        self.digest = hashlib.sha256(self.weights.tobytes()).hexdigest()

    @classmethod
    def rounded(cls, weights: NDArray[np.float32], shape: NetworkShape) -> "Network":
        return cls(np.rint(weights * (1 << WEIGHT_BITS)).astype(np.int16), shape)

    @classmethod
    def silent(cls, shape: NetworkShape = UNSTATED_SHAPE) -> "Network":
        return cls(np.zeros(shape.weight_count, np.int16), shape)

    def as_floats(self) -> NDArray[np.float32]:
        return self.weights.astype(np.float32) / np.float32(1 << WEIGHT_BITS)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Network) and other.digest == self.digest

    def __hash__(self) -> int:
        return hash(self.digest)
