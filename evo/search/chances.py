"""Values as chances of winning, in integers."""

import numpy as np

from evo.jit import inlined, integer, unsigned

CERTAIN = 1 << 12  # a chance of one
VALUE_SCALE = 200  # the value at which the odds of winning are e to 1
VALUE_RANGE = 8 * VALUE_SCALE
_VALUES = np.arange(-VALUE_RANGE, VALUE_RANGE + 1)
CHANCES = np.rint(CERTAIN / (1 + np.exp(-_VALUES / VALUE_SCALE))).astype(np.int32)


@inlined
def chance_of(value: int) -> int:
    return integer(CHANCES[unsigned(min(max(value, -VALUE_RANGE), VALUE_RANGE) + VALUE_RANGE)])
