"""The shortest win by fours, by iterative deepening.

Every four leaves the defender one reply, so the search is a walk through the attacker's choices.
It tries them all: unlike the quick runs of `evo.search.tactics`, finding no win proves none exists.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evo.board.patterns import Threat
from evo.board.points import MAX_POINTS, NO_POINT, ORIGIN
from evo.board.position import WHITE, Position
from evo.board.threats import (
    board_end,
    count_threats,
    find_threat,
    has_threat,
    is_allowed,
    play,
    threat_mask,
    undo,
)
from evo.compiling.clock import NODES_BETWEEN_CLOCKS, clock
from evo.compiling.jit import inlined, integer, kernel, unsigned
from evo.compiling.simd import BLOCK, trailing_zeros

MOST_FOURS = MAX_POINTS // 2
NEVER = MOST_FOURS + 1

ATTEMPT = np.dtype(
    [
        ("max_nodes", "i8"),
        ("deadline", "f8"),
        ("nodes", "i8"),
        ("next_check", "i8"),
        ("stopped", "?"),
        ("length", "i8"),
        ("line", "u2", MAX_POINTS),  # the latest win by fours, with both sides' moves
    ],
    align=True,
)
Attempt: TypeAlias = Any  # an ATTEMPT record

BOUND = np.dtype([("key", "i8"), ("fours", "i8")])  # the mover needs at least this many
Bounds = NDArray[np.void]  # its length is a power of two


@inlined
def must_stop(attempt: Attempt) -> bool:
    if attempt.nodes >= attempt.next_check and not attempt.stopped:
        attempt.next_check = min(attempt.nodes + NODES_BETWEEN_CLOCKS, attempt.max_nodes)
        attempt.stopped = attempt.nodes >= attempt.max_nodes or clock() >= attempt.deadline
    return bool(attempt.stopped)


@inlined
def place(attempt: Attempt, position: Position, point: int) -> None:
    """Play a move and count it as a node."""
    attempt.nodes += 1
    play(position, integer(point))


@inlined
def five_point(position: Position, colour: int) -> int:
    """A point where `colour` makes five, or NO_POINT."""
    if not has_threat(position, colour, Threat.FIVE):
        return NO_POINT
    return find_threat(position, colour, Threat.FIVE)


@kernel
def find_fours(attempt: Attempt, position: Position, bounds: Bounds, most: int) -> bool:
    """Can the mover win with at most this many fours? If so, `attempt.line` takes the fewest."""
    limit = integer(0)
    while limit <= most and not attempt.stopped:
        needed = _fours_needed(attempt, position, bounds, integer(0), limit)
        if needed <= limit:
            return True
        limit = needed
    return False


@inlined
def _fewest_fours(position: Position) -> int:
    """A bound that never overestimates, for a mover who cannot make five at once."""
    mover = position.mover
    if not has_threat(position, mover, Threat.FOUR):
        return NEVER
    if count_threats(position, 1 - mover, Threat.FIVE) > 1:
        return NEVER
    may_trap = position.has_fouls and mover == WHITE  # any four wins if its block is a foul
    return 1 if may_trap or has_threat(position, mover, Threat.OPEN_FOUR) else 2


@kernel
def _fours_needed(
    attempt: Attempt, position: Position, bounds: Bounds, ply: int, limit: int
) -> int:
    """The fours in a win that keeps to `limit`, or else a greater number that any win needs."""
    mover = position.mover
    five = five_point(position, mover)
    if five != NO_POINT:
        attempt.line[ply], attempt.length = five, ply + 1
        return 0
    fewest = _fewest_fours(position)
    if fewest > limit:
        return fewest
    known = bounds[unsigned(position.key & len(bounds) - 1)]
    if known.key == position.key and known.fours > limit:
        return integer(known.fours)

    forced = five_point(position, 1 - mover)
    fewest = NEVER
    for start in range(ORIGIN, board_end(position), BLOCK):
        mask = threat_mask(position, mover, Threat.FOUR, start)
        while mask:
            four = start + trailing_zeros(mask)
            mask &= mask - 1
            if (forced != NO_POINT and four != forced) or not is_allowed(position, four, mover):
                continue
            if must_stop(attempt):
                return NEVER
            place(attempt, position, four)
            block = five_point(position, mover)
            needed = 1
            if is_allowed(position, block, 1 - mover):
                place(attempt, position, block)
                needed += _fours_needed(
                    attempt, position, bounds, integer(ply + 2), integer(limit - 1)
                )
                undo(position)
            else:
                attempt.length = ply + 2
            undo(position)
            if needed <= limit:
                attempt.line[ply], attempt.line[ply + 1] = four, block
                return needed
            fewest = min(fewest, needed)
    if not attempt.stopped:
        known.key, known.fours = position.key, fewest
    return fewest
