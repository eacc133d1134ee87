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
