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
MAX_ROWS = 1 << 15


class Windows(NamedTuple):
    row_numbers: NDArray[np.uint16]  # by line code and the colour that looks
    parts: NDArray[np.uint16]  # of each row, by row and slant
    opposites: NDArray[np.intp]  # by row: the other colour's for the same line


@cache
def windows_of(rule: Rule) -> Windows:
    behind, ahead = np.divmod(np.arange(SIDE_CODES**2), SIDE_CODES)
    is_possible = np.maximum(behind, ahead) < (*SIDE_OFFSETS, SIDE_CODES)[reach_of(rule) + 1]
    shapes = shape_table(rule) & 15, shape_table(rule) >> 4
    limits = (SIDES, SIDES, len(Shape), len(Shape), 1 + len(Colour))
    looks = []
    for colour in Colour:
        one, other = _sides(colour)[behind], _sides(colour)[ahead]
        has_stone = ~(np.isin(one, SIDE_OFFSETS) & np.isin(other, SIDE_OFFSETS))
        role = 1 + colour if rule is Rule.RENJU else 0
        sides = np.minimum(one, other), np.maximum(one, other)
        look = np.ravel_multi_index((*sides, shapes[colour], shapes[colour.other], role), limits)
        looks.append(look * (has_stone & is_possible))
    distinct, numbers = np.unique(np.column_stack(looks), return_inverse=True)
    parts = np.stack([_parts(*np.unravel_index(distinct, limits), n) for n in range(SLANTS)], 1)
    parts[NO_ROW] = NO_PART
    opposites = np.zeros(len(distinct), np.intp)
    opposites[numbers] = numbers[:, ::-1]
    return Windows(numbers.astype(np.uint16), parts.astype(np.uint16, order="C"), opposites)


def _sides(colour: Colour) -> NDArray[np.intp]:
    """Each side's code cut to SIDE_CELLS, with the digit 1 for `colour`'s stones."""
    digits = np.array([0, 1, 2] if colour is Colour.BLACK else [0, 2, 1])
    sides = np.zeros(SIDE_CODES, np.intp)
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
