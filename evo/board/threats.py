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
from evo.board.points import CELLS, NO_POINT, ORIGIN, STRIDE
from evo.board.position import BLACK, DIRECTIONS, EMPTY, STEP_ARRAY, WHITE, Position, lift, put
from evo.board.referee import is_forbidden
from evo.board.shapes import MAX_REACH
from evo.compiling.jit import inlined, integer, kernel, unsigned
from evo.compiling.simd import BLOCK, at_least, trailing_zeros

_RANDOM_BITS = np.random.PCG64(5).random_raw(2 * CELLS + 1).view(np.int64)
STONE_KEYS = _RANDOM_BITS[1:].reshape(2, CELLS)
TURN_KEY = int(_RANDOM_BITS[0])

BOTH_SHAPES = 0x000F000F  # one direction's bits in `position.shapes`


@inlined
def _line_shapes(position: Position, point: int, direction: int) -> int:
    """Both colours' shapes on one line, placed as in `position.shapes`."""
    both: int = position.shape_table[position.lines[direction, point]]
    return ((both | both << 12) & BOTH_SHAPES) << 4 * direction


@inlined
def _set_patterns(position: Position, point: int) -> None:
    shapes = position.shapes[point]
    position.patterns[BLACK, point] = position.pattern_table[BLACK, shapes & 0xFFFF]
    position.patterns[WHITE, point] = position.pattern_table[WHITE, shapes >> 16 & 0xFFFF]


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
                    shapes |= _line_shapes(position, point, direction)
            else:
                position.key ^= STONE_KEYS[position.stones[point], point]
            position.shapes[point] = shapes
            _set_patterns(position, point)
            tallies[BLACK] += TALLIES[position.patterns[BLACK, point]]
            tallies[WHITE] += TALLIES[position.patterns[WHITE, point]]


@inlined
def _reshape(position: Position, point: int, direction: int, end: int) -> int:
    """Update one neighbour's line, and keep its journal entry only if that changed anything."""
    before = position.shapes[point]
    after = before & ~(BOTH_SHAPES << 4 * direction) | _line_shapes(position, point, direction)
    position.shapes[point] = after
    change = position.journal[unsigned(end)]
    change.point = point
    change.shapes = before
    # Adding the test's result is twice as fast as branching on it.
    return end + integer((after != before) & (position.stones[point] == EMPTY))


@inlined
def _reshape_line(position: Position, point: int, direction: int, end: int) -> int:
    for distance in range(1, MAX_REACH + 1):
        if distance == MAX_REACH and position.reach < MAX_REACH:
            break
        span = distance * STEP_ARRAY[direction]
        end = _reshape(position, unsigned(point - span), direction, end)
        end = _reshape(position, unsigned(point + span), direction, end)
    return end


@inlined
def key_after(position: Position, point: int) -> int:
    return integer(position.key ^ STONE_KEYS[position.mover, unsigned(point)] ^ TURN_KEY)


@kernel
def play(position: Position, point: int) -> None:
    """Place the mover's stone on an empty point."""
    start = integer(position.journal_ends[position.count])
    black_tally = position.tallies[position.count, BLACK]
    white_tally = position.tallies[position.count, WHITE]
    position.key = key_after(position, point)
    put(position, point, position.mover)

    position.journal[start].point = point
    position.journal[start].shapes = position.shapes[point]
    position.shapes[point] = NO_PATTERN
    end = start + 1
    # Written out, each direction's steps and shifts are constants.
    end = _reshape_line(position, point, 0, end)
    end = _reshape_line(position, point, 1, end)
    end = _reshape_line(position, point, 2, end)
    end = _reshape_line(position, point, 3, end)

    for index in range(start, end):
        change = position.journal[unsigned(index)]
        changed = change.point
        change.black = black = position.patterns[BLACK, changed]
        change.white = white = position.patterns[WHITE, changed]
        _set_patterns(position, changed)
        black_tally += TALLIES[position.patterns[BLACK, changed]] - TALLIES[black]
        white_tally += TALLIES[position.patterns[WHITE, changed]] - TALLIES[white]
    position.journal_ends[position.count] = end
    position.tallies[position.count, BLACK] = black_tally
    position.tallies[position.count, WHITE] = white_tally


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
