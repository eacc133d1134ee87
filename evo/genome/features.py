"""What genes can weigh: the shapes at a point, each pair of them, and nearness to recent moves."""

from itertools import combinations, combinations_with_replacement

import numpy as np

from evo.board.patterns import PATTERNS, Pattern
from evo.board.points import CELLS, STRIDE
from evo.board.shapes import Shape

_SINGLE = [shape for shape in Shape if Shape.DEAD < shape < Shape.FIVE]
_PAIRED = [shape for shape in Shape if Shape.CLOSED_TWO <= shape <= Shape.FOUR]

FEATURES: list[Pattern] = [(shape,) for shape in _SINGLE]
FEATURES += [(better, worse) for worse, better in combinations_with_replacement(_PAIRED, 2)]
FEATURE_NAMES = ["+".join(shape.name.lower() for shape in feature) for feature in FEATURES]
_NUMBERS = {feature: number for number, feature in enumerate(FEATURES)}


def features_of(pattern: Pattern) -> list[int]:
    """The numbers of a pattern's features; one that occurs twice is listed twice."""
    parts = [(shape,) for shape in pattern] + list(combinations(pattern, 2))
    return [_NUMBERS[part] for part in parts if part in _NUMBERS]


# Pattern n's features are PATTERN_FEATURES[FEATURE_STARTS[n] : FEATURE_STARTS[n + 1]].
_LISTS = [features_of(pattern) for pattern in PATTERNS]
PATTERN_FEATURES = np.array([number for numbers in _LISTS for number in numbers], np.uint8)
FEATURE_STARTS = np.cumsum([0, *map(len, _LISTS)], dtype=np.uint32)

# The same as a row of counts for each pattern, padded to whole vectors.
FEATURE_LANES = 64
FEATURE_COUNTS = np.array([np.bincount(each, minlength=FEATURE_LANES) for each in _LISTS], np.int16)

# Of one side's count of each feature, over the positions of ordinary games on 15×15. They describe
# the game, and no strategy. The measurement `feature_counts.py` gives them.
# fmt: off
FEATURE_MEANS = np.array([
    146.4, 479.9, 43.4, 16.5, 8.7, 5.5, 10.8, 2.6, 1.2, 2.2, 0.2, 0.0, 4.9, 4.0, 2.7, 2.0,
    2.8, 0.7, 0.4, 0.7, 1.0, 1.2, 0.8, 1.1, 0.4, 0.2, 0.2, 0.5, 0.6, 0.8, 0.2, 0.2,
    0.2, 0.3, 0.6, 0.2, 0.1, 0.1, 0.4, 0.2, 0.1, 0.2, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0,
])
FEATURE_SPREADS = 0.3 + np.array([  # with a little more, so that a rare feature is not blown up
    17.4, 104.1, 19.5, 6.6, 4.4, 3.6, 7.3, 2.1, 1.4, 2.3, 0.6, 0.0, 5.0, 3.5, 2.4, 2.0,
    3.3, 1.1, 0.8, 1.2, 1.2, 1.4, 1.1, 1.4, 0.7, 0.4, 0.5, 0.8, 1.1, 1.1, 0.5, 0.4,
    0.5, 0.8, 1.0, 0.5, 0.4, 0.4, 0.8, 0.5, 0.4, 0.4, 0.2, 0.2, 0.2, 0.1, 0.1, 0.1,
])
# fmt: on

NEARNESS_NAMES = ("adjacent", "two_along_a_line", "knights_move", "further_along_a_line")
FAR = len(NEARNESS_NAMES)


def _nearness(across: int, down: int) -> int:
    short, long = sorted((abs(across), abs(down)))
    if short in (0, long):
        return {1: 0, 2: 1}.get(long, 3)
    return 2 if long == 2 else FAR


# Indexed by the difference between two points, plus CELLS.
NEARNESS = np.full(2 * CELLS, FAR, np.uint8)
_AROUND = [(across, down) for across in range(-4, 5) for down in range(-4, 5)]
NEARNESS[[CELLS + down * STRIDE + across for across, down in _AROUND]] = [
    _nearness(*offset) for offset in _AROUND
]
