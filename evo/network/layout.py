"""The network that a population of learners shares: its layout, and its weights as integers.

For each colour, an empty point sums the rows of its four lines. Half of the channels are rectified
and used as they are; the others are rectified, mixed with the eight neighbours', and rectified
again. These features, summed over the board, pass through two layers to a correction of the table's
value. The first layer also gives a vector, whose product with a point's features corrects the
logarithm of the table's priority for a move there. A network of zeros corrects nothing.
"""

import hashlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evo.network.windows import PARTS
from evo.simd import LANES

DIRECT, MIXED = 0, 1  # the two halves of a row, and of a point's features
CENTRE, EDGES, CORNERS = range(3)  # of the mix
FEATURES = 4 * LANES  # the mover's direct and mixed ones, then the waiter's
UNITS = 2 * LANES
FEATURE_CEILING = 8
LEAK_BITS = 3  # a unit passes on an eighth of a negative sum, or many would die for good
SUM_SHIFT = 4  # the sums over the board are divided by 16

# The single numbers. The last two are added to a factor of one.
VALUE_BIAS, TABLE_VALUE, TABLE_PRIORITY = range(3)

# A layer has a row for each input, and then one of biases.
LAYOUT = {
    "parts": (PARTS, 2, LANES),
    "mix": (3, LANES),
    "first": (FEATURES + 1, UNITS),
    "second": (UNITS + 1, UNITS),
    "policy": (UNITS + 1, FEATURES),
    "value": (UNITS,),
    "singles": (LANES,),
}
# Within these limits no sum of 16-bit integers overflows.
LIMITS = dict.fromkeys(LAYOUT, 8.0) | {"parts": 1.5, "mix": 0.75}

VALUE_SCALE = 200  # the value at which the odds of winning are e to 1
WEIGHT_BITS = 10  # fixed point: a weight of one is 1,024


def record_of(number: str) -> np.dtype[np.void]:
    return np.dtype([(name, number, shape) for name, shape in LAYOUT.items()])


def named(numbers: NDArray[Any]) -> Any:
    """A flat array of one number for each weight, seen as a record with LAYOUT's fields."""
    return numbers.view(record_of(numbers.dtype.str))[0]


def for_each_weight(by_field: dict[str, float]) -> NDArray[np.float32]:
    counts = [np.prod(shape) for shape in LAYOUT.values()]
    return np.repeat(np.array([by_field[name] for name in LAYOUT], np.float32), counts)


WEIGHT_COUNT = record_of("u1").itemsize


class Network:
    """It never changes, and equal weights make equal networks."""

    def __init__(self, weights: NDArray[np.int16]) -> None:
        self.weights = weights.astype("<i2")
        self.weights.flags.writeable = False
        self.digest = hashlib.sha256(self.weights.tobytes()).hexdigest()

    @classmethod
    def rounded(cls, weights: NDArray[np.float32]) -> "Network":
        return cls(np.rint(weights * (1 << WEIGHT_BITS)).astype(np.int16))

    def as_floats(self) -> NDArray[np.float32]:
        return self.weights.astype(np.float32) / np.float32(1 << WEIGHT_BITS)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Network) and other.digest == self.digest

    def __hash__(self) -> int:
        return hash(self.digest)
