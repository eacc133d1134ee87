"""Every point's pattern, kept up to date as a search plays and undoes moves.

Call `refresh` once on the root position; from there on move only with `play`, `undo` and
`pass_turn`. Each move's journal lists the points whose patterns it changed, with the old ones.
"""

import numpy as np
from numpy.typing import NDArray

from evo.board.patterns import (
    FLOORS,
    MAY_BE_FOUL,
    NO_PATTERN,
    TALLIES,
    TALLY_BITS,
    TALLY_SHIFTS,
    THREATS,
    Threat,
)
from evo.board.points import CELLS, NO_POINT, ORIGIN, STEPS, STRIDE
from evo.board.position import BLACK, DIRECTIONS, EMPTY, WHITE, Position, lift, put
from evo.board.referee import is_forbidden
from evo.board.shapes import MAX_REACH, POWERS_OF_THREE, SIDE_CODES, SIDE_OFFSETS
from evo.compiling.jit import inlined, integer, kernel, short, unsigned, wide
from evo.compiling.simd import BLOCK, at_least, trailing_zeros

_RANDOM_BITS = np.random.PCG64(5).random_raw(2 * CELLS + 1).view(np.int64)
STONE_KEYS = _RANDOM_BITS[1:].reshape(2, CELLS)
TURN_KEY = int(_RANDOM_BITS[0])

# A move's neighbours are numbered by direction, then by distance, then behind and ahead.
IN_LINE = 2 * MAX_REACH
OFFSETS = np.ravel(np.multiply.outer(np.outer(STEPS, range(1, MAX_REACH + 1)), [-1, 1]))
NEIGHBOUR_DIRECTIONS = np.repeat(np.arange(DIRECTIONS, dtype=np.uint8), IN_LINE)
LOW_HALVES = 0x0F0F0F0F


def _empty_neighbours() -> NDArray[np.uint16]:
    """By the code of one side, a bit for each empty cell, placed as for those behind."""
    masks = np.zeros(SIDE_CODES, np.uint16)
    for length, offset in enumerate(SIDE_OFFSETS):
        digits = np.arange(3**length)[:, None] // POWERS_OF_THREE[:length] % 3
        masks[offset : offset + 3**length] = (digits == 0) @ 4 ** np.arange(length)
    return masks


EMPTY_NEIGHBOURS = _empty_neighbours()


@inlined
def _line_shapes(position: Position, point: int, direction: int) -> int:
    return integer(position.shape_table[position.lines[direction, point]])


@inlined
def _set_patterns(position: Position, point: int, shapes: int) -> None:
    """The order of the four shapes does not matter."""
    position.shapes[point] = shapes
    for colour in (BLACK, WHITE):
        own = shapes >> 4 * colour & LOW_HALVES
        position.patterns[colour, point] = position.pattern_table[colour, short(own | own >> 12)]


@inlined
def board_end(position: Position) -> int:
    """The cell after the last row."""
    return ORIGIN + integer(position.size) * STRIDE


@kernel
def refresh(position: Position) -> None:
    """Work out the patterns, tallies and key from the stones alone."""
    position.key = TURN_KEY if position.mover == WHITE else 0
    position.journal_ends[position.count] = 0
    tallies = position.tallies[position.count]
    tallies[:] = 0
    for row_start in range(ORIGIN, board_end(position), STRIDE):
        for cell in range(row_start, row_start + position.size):
            point = unsigned(cell)
            shapes = 0
            if position.stones[point] == EMPTY:
                for direction in range(DIRECTIONS):
                    shapes |= _line_shapes(position, point, direction) << 8 * direction
            else:
                position.key ^= STONE_KEYS[position.stones[point], point]
            _set_patterns(position, point, shapes)
            tallies[BLACK] += TALLIES[THREATS[position.patterns[BLACK, point]]]
            tallies[WHITE] += TALLIES[THREATS[position.patterns[WHITE, point]]]


@inlined
def _reshaped(position: Position, point: int, direction: int) -> int:
    """A bit for each empty neighbour on one line whose shapes there are out of date."""
    differ = 0
    for number in range(IN_LINE):
        if number == IN_LINE - 2 and position.reach < MAX_REACH:
            break
        cell = wide(point + OFFSETS[direction * IN_LINE + number])
        before = position.shapes[cell] >> 8 * direction & 0xFF
        differ |= integer(before != _line_shapes(position, cell, direction)) << number
    behind, ahead = divmod(position.lines[direction, wide(point)], unsigned(SIDE_CODES))
    return integer(differ & (EMPTY_NEIGHBOURS[behind] | EMPTY_NEIGHBOURS[ahead] << 1))


@inlined
def _change(position: Position, place: int, point: int, shapes: int) -> tuple[int, int]:
    """Give a point new shapes, and note the old at a `place`. Gives the changes in the tallies."""
    change = position.journal[unsigned(place)]
    change.point, change.shapes = point, position.shapes[point]
    change.black = black = position.patterns[BLACK, point]
    change.white = white = position.patterns[WHITE, point]
    _set_patterns(position, point, shapes)
    black_change = TALLIES[THREATS[position.patterns[BLACK, point]]] - TALLIES[THREATS[black]]
    return black_change, TALLIES[THREATS[position.patterns[WHITE, point]]] - TALLIES[THREATS[white]]


@inlined
def key_after(position: Position, point: int) -> int:
    return integer(position.key ^ STONE_KEYS[position.mover, unsigned(point)] ^ TURN_KEY)


@kernel
def play(position: Position, point: int) -> None:
    """Place the mover's stone on an empty point."""
    point, end = integer(unsigned(point)), integer(position.journal_ends[position.count])
    position.key = key_after(position, point)
    put(position, point, position.mover)
    # Written out, each direction's steps and shifts are constants.
    reshaped = _reshaped(position, point, 0) | _reshaped(position, point, 1) << IN_LINE
    reshaped |= _reshaped(position, point, 2) << 2 * IN_LINE
    reshaped |= _reshaped(position, point, 3) << 3 * IN_LINE
    black, white = _change(position, end, wide(point), NO_PATTERN)
    while reshaped:
        number = trailing_zeros(reshaped)
        cell, direction = wide(point + OFFSETS[wide(number)]), NEIGHBOUR_DIRECTIONS[wide(number)]
        shapes = integer(position.shapes[cell]) & ~(0xFF << 8 * direction)
        shapes |= _line_shapes(position, cell, direction) << 8 * direction
        end, reshaped = end + 1, reshaped & reshaped - 1
        black_change, white_change = _change(position, end, cell, shapes)
        black, white = black + black_change, white + white_change
    position.journal_ends[position.count] = end + 1
    tallies, before = (
        position.tallies[position.count],
        position.tallies[unsigned(position.count - 1)],
    )
    tallies[BLACK], tallies[WHITE] = before[BLACK] + black, before[WHITE] + white


@inlined
def last_changes(position: Position) -> range:
    """The journal entries of the last move."""
    return range(position.journal_ends[position.count - 1], position.journal_ends[position.count])


@kernel
def undo(position: Position) -> None:
    """Take back the last `play`."""
    for index in last_changes(position):
        change = position.journal[unsigned(index)]
        point = change.point
        position.shapes[point] = change.shapes
        position.patterns[BLACK, point] = change.black
        position.patterns[WHITE, point] = change.white
    lift(position)
    position.key ^= STONE_KEYS[position.mover, position.moves[position.count]] ^ TURN_KEY


@inlined
def pass_turn(position: Position) -> None:
    """Let the other colour move. Calling it again takes that back."""
    position.mover ^= 1
    position.key ^= TURN_KEY


@inlined
def threat_at(position: Position, point: int, colour: int) -> int:
    return integer(THREATS[position.patterns[colour, unsigned(point)]])


@inlined
def count_threats(position: Position, colour: int, threat: Threat) -> int:
    """How many points give `colour` exactly this threat, THREE or more. Fouls may be among them."""
    tally: int = position.tallies[position.count, colour]
    return tally >> integer(TALLY_SHIFTS[threat]) & (1 << TALLY_BITS) - 1


@inlined
def has_threat(position: Position, colour: int, threat: int) -> bool:
    """Does any point give `colour` at least this threat, THREE or more? It may be a foul."""
    return bool(position.tallies[position.count, colour] >> TALLY_SHIFTS[threat] != 0)


@inlined
def is_allowed(position: Position, point: int, colour: int) -> bool:
    """May `colour` play this empty point?"""
    if not position.has_fouls or not MAY_BE_FOUL[position.patterns[colour, unsigned(point)]]:
        return True
    return not is_forbidden(position, point, colour)


@inlined
def is_playable(position: Position, point: int) -> bool:
    """May the mover play any cell at all, such as one that was kept for another position?"""
    return position.stones[unsigned(point)] == EMPTY and is_allowed(position, point, position.mover)


@inlined
def threat_mask(position: Position, colour: int, threat: int, start: int) -> int:
    """One bit for each of the BLOCK cells from `start` that gives at least this threat."""
    mask: int = at_least(position.patterns[colour], start, FLOORS[threat])
    return mask


@kernel
def find_threat(position: Position, colour: int, threat: int) -> int:
    """The first allowed point that gives `colour` at least this threat, or NO_POINT."""
    for start in range(ORIGIN, board_end(position), BLOCK):
        mask = threat_mask(position, colour, threat, start)
        while mask:
            point: int = start + trailing_zeros(mask)
            if is_allowed(position, point, colour):
                return point
            mask &= mask - 1
    return NO_POINT


@kernel
def list_threats(position: Position, colour: int, threat: Threat, out: NDArray[np.int32]) -> int:
    """Fill `out` with the allowed points that give at least this threat, and count them."""
    count = 0
    for start in range(ORIGIN, board_end(position), BLOCK):
        mask = threat_mask(position, colour, threat, start)
        while mask:
            point = start + trailing_zeros(mask)
            out[count] = point
            count += is_allowed(position, point, colour)
            mask &= mask - 1
    return count
