"""Which moves are worth a look, and in what order."""

import numpy as np
from numpy.typing import NDArray

from evo.board.patterns import Threat
from evo.board.points import CELLS, ORIGIN, STEPS
from evo.board.position import BLACK, DIRECTIONS, EMPTY, WHITE, Position, recent_move, shape_at
from evo.board.shapes import Shape
from evo.board.threats import board_end, is_allowed, list_threats, threat_at, threat_mask
from evo.compiling.jit import inlined, integer, kernel, unsigned
from evo.compiling.simd import BLOCK, trailing_zeros
from evo.genome.features import NEARNESS
from evo.genome.tuning import Tuning
from evo.genome.weights import ATTACK, DEFENCE, NEAR_LAST, NEAR_OWN, Weights

Moves = NDArray[np.int32]
History = NDArray[np.int32]  # by point: priority earned by refuting moves in this search
Turn = tuple[int, int, int]  # the mover, the last move and the one before; read once for all moves

# A ranked move is its priority and its point in one integer, so the greatest is the next to try.
POINT_BITS = 11
POINT_MASK = (1 << POINT_BITS) - 1
TOP_PRIORITY = (1 << 31 - POINT_BITS) - 1
ABOVE_ALL = TOP_PRIORITY << POINT_BITS | POINT_MASK

# Indexed by the difference between two points, plus CELLS: the line that puts both in one five.
NO_LINE = DIRECTIONS
SHARED_LINE = np.full(2 * CELLS, NO_LINE, np.uint8)
SHARED_LINE[CELLS + np.outer([-4, -3, -2, -1, 1, 2, 3, 4], STEPS)] = range(DIRECTIONS)


@inlined
def shared_line(point: int, other: int) -> int:
    return integer(SHARED_LINE[unsigned(CELLS + point - other)])


@kernel
def list_candidates(position: Position, out: Moves) -> int:
    """The allowed points where either colour would make a two or better. Failing those, any."""
    count = 0
    for start in range(ORIGIN, board_end(position), BLOCK):
        mask = threat_mask(position, BLACK, Threat.TWO, start)
        mask |= threat_mask(position, WHITE, Threat.TWO, start)
        while mask:
            point = start + trailing_zeros(mask)
            out[unsigned(count)] = point
            count += is_allowed(position, point, position.mover)
            mask &= mask - 1
    if count == 0:
        for point in range(ORIGIN, board_end(position)):
            if position.stones[point] == EMPTY and is_allowed(position, point, position.mover):
                out[count] = point
                count += 1
    return count


@kernel
def list_defences(position: Position, out: Moves) -> int:
    """Against a threat to make an open four: the mover's fours, and the points that may stop it."""
    mover = position.mover
    attacker = 1 - mover
    count = list_threats(position, mover, Threat.FOUR, out)
    # A point that spoils a four would have made one for the attacker, on the same line.
    for start in range(ORIGIN, board_end(position), BLOCK):
        mask = threat_mask(position, attacker, Threat.FOUR, start)
        if position.has_fouls and attacker == BLACK:
            mask = threat_mask(position, attacker, Threat.TWO, start)  # fouls rank as twos
        while mask:
            point = start + trailing_zeros(mask)
            mask &= mask - 1
            is_listed = threat_at(position, point, mover) >= Threat.FOUR
            if not is_listed and _spoils_every_open_four(position, point, attacker):
                out[count] = point
                count += is_allowed(position, point, mover)
    return count


@kernel
def _spoils_every_open_four(position: Position, point: int, attacker: int) -> bool:
    for start in range(ORIGIN, board_end(position), BLOCK):
        mask = threat_mask(position, attacker, Threat.OPEN_FOUR, start)
        while mask:
            target = start + trailing_zeros(mask)
            mask &= mask - 1
            line = shared_line(point, target)
            spoils = point == target or (
                line != NO_LINE
                and shape_at(position, point, line, attacker) >= Shape.FOUR
                and shape_at(position, target, line, attacker) >= Shape.FOUR
            )
            if not spoils and is_allowed(position, target, attacker):
                return False
    return True


@inlined
def turn_of(position: Position) -> Turn:
    return unsigned(position.mover), recent_move(position, 1), recent_move(position, 2)


@inlined
def priority_entries(position: Position, point: int, turn: Turn) -> tuple[int, int, int, int]:
    """Where a move's four parts stand in `weights.priorities`."""
    (mover, last, own), cell = turn, unsigned(point)
    return (
        unsigned(ATTACK + position.patterns[mover, cell]),
        unsigned(DEFENCE + position.patterns[unsigned(1 - mover), cell]),
        unsigned(NEAR_LAST + NEARNESS[unsigned(CELLS + point - last)]),
        unsigned(NEAR_OWN + NEARNESS[unsigned(CELLS + point - own)]),
    )


@inlined
def priority_of(position: Position, weights: Weights, point: int, turn: Turn) -> int:
    """How promising the genome finds this move, before any search."""
    attack, defence, near_last, near_own = priority_entries(position, point, turn)
    table = weights.priorities
    return integer(table[attack] + table[defence] + table[near_last] + table[near_own])


@inlined
def list_priorities(position: Position, weights: Weights, moves: Moves, out: Moves) -> None:
    turn = turn_of(position)
    for index in range(len(moves)):
        out[index] = priority_of(position, weights, moves[index], turn)


@inlined
def _ranked(point: int, priority: int) -> int:
    return min(priority, TOP_PRIORITY - 1) << POINT_BITS | point


@inlined
def rank_moves(moves: Moves, priorities: Moves) -> None:
    """Turn points into ranked moves."""
    for index in range(len(moves)):
        moves[index] = _ranked(moves[index], priorities[index])


@inlined
def add_bonuses(tuning: Tuning, history: History, moves: Moves, counter: int) -> None:
    """Raise ranked moves by their history, and `counter` further."""
    for index in range(len(moves)):
        point = moves[index] & POINT_MASK
        priority = (moves[index] >> POINT_BITS) + history[unsigned(point)]
        priority += (point == counter) * (priority * tuning.counter_bonus >> 6)
        moves[index] = _ranked(point, priority)


@inlined
def update_history(
    tuning: Tuning, history: History, point: int, depth: int, has_refuted: bool
) -> None:
    """Move a point's history toward the top or toward zero, faster after a deeper search."""
    gap = (tuning.history_ceiling if has_refuted else 0) - history[unsigned(point)]
    history[unsigned(point)] += gap * min(max(depth, 0) * tuning.history_rate, 4096) >> 13


@inlined
def next_move(moves: Moves, previous: int) -> int:
    """The greatest ranked move below `previous`. Few nodes need many, so nothing is sorted."""
    best = np.int32(0)
    ceiling = np.int32(previous)
    for index in range(len(moves)):
        move = moves[index]
        best = max(best, move if move < ceiling else np.int32(0))
    return integer(best)
