"""Patterns: the four shapes that a stone on an empty point would make, in any order.

Patterns are numbered in order of threat, so "at least a four" is one comparison with `FLOORS`.
"""

from enum import IntEnum
from functools import cache
from itertools import combinations_with_replacement

import numpy as np
from numpy.typing import NDArray

from evo.board.shapes import Shape

Pattern = tuple[Shape, ...]  # best shape first


class Threat(IntEnum):
    NONE = 0
    TWO = 1  # any two, or a closed three
    THREE = 2
    DOUBLE_THREE = 3
    FOUR = 4
    FOUR_THREE = 5
    OPEN_FOUR = 6  # or two fours: either way the opponent cannot block both fives
    FIVE = 7


def _count_threes(pattern: Pattern) -> int:
    return pattern.count(Shape.OPEN_THREE) + pattern.count(Shape.FREE_THREE)


def threat_of(pattern: Pattern) -> Threat:
    threes = _count_threes(pattern)
    if Shape.FIVE in pattern:
        return Threat.FIVE
    if Shape.OPEN_FOUR in pattern or pattern.count(Shape.FOUR) > 1:
        return Threat.OPEN_FOUR
    if Shape.FOUR in pattern:
        return Threat.FOUR_THREE if threes else Threat.FOUR
    if threes:
        return Threat.DOUBLE_THREE if threes > 1 else Threat.THREE
    return Threat.TWO if pattern[0] >= Shape.CLOSED_TWO else Threat.NONE


def is_busy(pattern: Pattern) -> bool:
    """Two twos, a closed three or better. Stored networks depend on this."""
    return pattern[0] >= Shape.CLOSED_THREE or pattern[1] >= Shape.CLOSED_TWO


def _essence(pattern: Pattern, has_fouls: bool) -> Pattern:
    """Drop what no longer matters beside a five or a foul."""
    if Shape.FIVE in pattern:
        return (Shape.FIVE,)
    fours = pattern.count(Shape.FOUR) + pattern.count(Shape.OPEN_FOUR)
    if Shape.FOUL in pattern or (has_fouls and fours > 1):
        return (Shape.FOUL,)
    if has_fouls and _count_threes(pattern) > 1:
        # A three may prove false and the move legal, so the point keeps its best threat.
        return (Shape.FOUL, pattern[0] if fours else Shape.OPEN_THREE)
    return pattern


_COMBINATIONS = list(combinations_with_replacement(reversed(Shape), 4))
PATTERNS = sorted(
    {_essence(shapes, has_fouls) for shapes in _COMBINATIONS for has_fouls in (False, True)},
    key=lambda pattern: (threat_of(pattern), is_busy(pattern), pattern),
)
PATTERN_COUNT = len(PATTERNS)
NO_PATTERN = 0  # four dead lines; also what stones and walls hold

THREATS = np.array([threat_of(pattern) for pattern in PATTERNS], np.uint8)
FLOORS = np.searchsorted(THREATS, np.arange(len(Threat)))  # the first pattern of each threat
BUSY_FLOOR = [is_busy(pattern) for pattern in PATTERNS].index(True)
MAY_BE_FOUL = np.array([pattern[0] is Shape.FOUL for pattern in PATTERNS])

# A tally counts a colour's points of each threat from THREE up, in ten bits each of one integer.
TALLY_BITS = 10
TALLY_SHIFTS = TALLY_BITS * (np.arange(len(Threat)) - Threat.THREE).clip(0)
TALLIES = np.where(np.arange(len(Threat)) >= Threat.THREE, 1 << TALLY_SHIFTS, 0)  # by threat

PACKED_SHAPES = 1 << 16  # four shapes of four bits


@cache
def pattern_table(has_fouls: bool) -> NDArray[np.uint16]:
    """The pattern's number for every four packed shapes."""
    numbers = {pattern: number for number, pattern in enumerate(PATTERNS)}
    shifts = np.arange(0, 16, 4)
    in_order = np.zeros(PACKED_SHAPES, np.uint16)
    in_order[(np.array(_COMBINATIONS) << shifts).sum(axis=1)] = [
        numbers[_essence(shapes, has_fouls)] for shapes in _COMBINATIONS
    ]
    unpacked = np.arange(PACKED_SHAPES)[:, None] >> shifts & 15
    table: NDArray[np.uint16] = in_order[(np.sort(unpacked)[:, ::-1] << shifts).sum(axis=1)]
    return table
