"""What the network sees of a line: the four cells on each side of a point, and both shapes.

Lines that look the same to a colour share a row of channels. A row is the sum of five parts, and
all but the first are shared with other rows, so a rare line starts from what is known of its kin.
Stored networks depend on the order of the parts.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evo.board.rules import Colour, Rule
from evo.board.shapes import SIDE_CODES, SIDE_OFFSETS, Shape, reach_of, shape_table

SIDE_CELLS = 4
SIDES = SIDE_OFFSETS[SIDE_CELLS + 1]  # the ways that one side can look, walls included
SHAPE_PAIRS = len(Shape) ** 2
SLANTS = 2  # straight lines, then diagonal ones

# Where each kind of part starts.
NO_PART = 0  # always zero
WINDOW_PARTS = 1  # by both sides, in either order
SIDE_PARTS = WINDOW_PARTS + SIDES * (SIDES + 1) // 2  # by slant and one side
SHAPE_PARTS = SIDE_PARTS + SLANTS * SIDES  # by slant and both colours' shapes
RENJU_PARTS = SHAPE_PARTS + SLANTS * SHAPE_PAIRS  # by colour and both shapes, in renju alone
PARTS = RENJU_PARTS + len(Colour) * SHAPE_PAIRS
PARTS_IN_ROW = 5

NO_ROW = 0  # for a window with no stone. It is zero, so empty regions add nothing
MAX_ROWS = 17_099  # renju's, which has the most

# What tells rows apart: both sides, both shapes, and in renju the colour that looks.
LOOK_LIMITS = (SIDES, SIDES, len(Shape), len(Shape), 1 + len(Colour))


class Windows(NamedTuple):
    row_numbers: NDArray[np.uint16]  # by line code and the colour that looks
    parts: NDArray[np.uint16]  # of each row, by row and slant
    opposites: NDArray[np.intp]  # by row: the other colour's for the same line


@cache
def windows_of(rule: Rule) -> Windows:
    looks = [_looks(rule, colour) for colour in Colour]
    distinct = np.unique(looks)
    numbers = np.column_stack([distinct.searchsorted(look).astype(np.uint16) for look in looks])
    seen = np.unravel_index(distinct, LOOK_LIMITS)
    parts = np.stack([_parts(*seen, slant).astype(np.uint16) for slant in range(SLANTS)], 1)
    parts[NO_ROW] = NO_PART
    opposites = np.zeros(len(distinct), np.intp)
    opposites[numbers] = numbers[:, ::-1]
    return Windows(numbers, parts, opposites)


def _looks(rule: Rule, colour: Colour) -> NDArray[np.int32]:
    """For each line code, one number for all that `colour` sees of it, or 0 for nothing."""
    sides = _sides(colour)
    is_possible = np.arange(SIDE_CODES) < (*SIDE_OFFSETS, SIDE_CODES)[reach_of(rule) + 1]
    is_bare = np.isin(sides, SIDE_OFFSETS)
    is_seen = np.outer(is_possible, is_possible) & ~np.outer(is_bare, is_bare)
    table = shape_table(rule).reshape(SIDE_CODES, SIDE_CODES)
    shapes = table & 15, table >> 4
    role = 1 + colour if rule is Rule.RENJU else 0
    lower, higher = np.minimum.outer(sides, sides), np.maximum.outer(sides, sides)
    look = lower, higher, shapes[colour], shapes[colour.other], role
    return np.ravel(np.ravel_multi_index(look, LOOK_LIMITS).astype(np.int32) * is_seen)


def _sides(colour: Colour) -> NDArray[np.uint8]:
    """Each side's code cut to SIDE_CELLS, with the digit 1 for `colour`'s stones."""
    digits = np.array([0, 1, 2] if colour is Colour.BLACK else [0, 2, 1])
    sides = np.zeros(SIDE_CODES, np.uint8)
    for length, offset in enumerate(SIDE_OFFSETS):
        codes, cells = np.arange(3**length), min(length, SIDE_CELLS)
        seen = sum(3**cell * digits[codes // 3**cell % 3] for cell in range(cells))
        sides[offset + codes] = SIDE_OFFSETS[cells] + seen
    return sides


def _parts(*look: NDArray[np.intp] | int) -> NDArray[np.intp]:
    lower, higher, own_shape, other_shape, role, slant = look
    shapes = own_shape * len(Shape) + other_shape
    return np.column_stack(
        [
            WINDOW_PARTS + higher * (higher + 1) // 2 + lower,
            SIDE_PARTS + slant * SIDES + lower,
            SIDE_PARTS + slant * SIDES + higher,
            SHAPE_PARTS + slant * SHAPE_PAIRS + shapes,
            np.where(role, RENJU_PARTS + (role - 1) * SHAPE_PAIRS + shapes, NO_PART),
        ]
    )
