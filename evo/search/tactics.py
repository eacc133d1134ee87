"""Wins that need no judgement: those the threat counts show, and quick runs of fours."""

import numpy as np

from evo.board.patterns import PATTERNS, Threat
from evo.board.points import NO_POINT
from evo.board.position import BLACK, WHITE, Position
from evo.board.shapes import Shape
from evo.board.threats import (
    count_threats,
    find_threat,
    has_threat,
    is_allowed,
    list_threats,
    play,
    threat_at,
    undo,
)
from evo.compiling.jit import inlined, integer, kernel
from evo.search.moves import NO_LINE, Moves, list_candidates, list_defences, shared_line
from evo.search.state import MAX_PLY, WIN, Search

# A four leads on to another only if it also makes a three on a second line.
LEADS_ON = np.array([len(shapes) > 1 and shapes[1] >= Shape.CLOSED_THREE for shapes in PATTERNS])


@inlined
def can_make_open_four(position: Position, colour: int) -> bool:
    if not has_threat(position, colour, Threat.OPEN_FOUR):
        return False
    return not position.has_fouls or find_threat(position, colour, Threat.OPEN_FOUR) != NO_POINT


@kernel
def list_moves(position: Position, out: Moves) -> int:
    """The moves that a search considers: only those that answer a threat, if there is one."""
    waiter = 1 - position.mover
    if has_threat(position, waiter, Threat.FIVE):
        out[0] = find_threat(position, waiter, Threat.FIVE)
        return integer(is_allowed(position, out[0], position.mover))
    if can_make_open_four(position, waiter):
        return list_defences(position, out)
    return list_candidates(position, out)


@kernel
def settled_score(position: Position, ply: int) -> int:
    """The mover's score if the threats on the board already decide the game, or else 0."""
    mover = position.mover
    waiter = 1 - mover
    if has_threat(position, mover, Threat.FIVE):
        return WIN - ply - 1
    if has_threat(position, waiter, Threat.FIVE):
        is_lost = count_threats(position, waiter, Threat.FIVE) > 1 or (
            position.has_fouls
            and not is_allowed(position, find_threat(position, waiter, Threat.FIVE), mover)
        )
        return ply + 2 - WIN if is_lost else 0
    if can_make_open_four(position, mover):
        return WIN - ply - 3
    if (
        count_threats(position, mover, Threat.DOUBLE_THREE) > 0
        and not has_threat(position, waiter, Threat.FOUR)
        and not (position.has_fouls and mover == BLACK)
    ):
        return WIN - ply - 5
    return 0


@kernel
def win_by_fours(search: Search, position: Position, ply: int, last: int, fours_left: int) -> int:
    """The score of a win by fours that each build on the `last`, or 0 if none turns up.

    The position must not be settled already.
    """
    mover = position.mover
    waiter = 1 - mover
    if fours_left == 0 or ply + 2 >= MAX_PLY or not has_threat(position, mover, Threat.FOUR):
        return 0
    fours = search.moves[ply]
    is_forced = has_threat(position, waiter, Threat.FIVE)
    if is_forced:
        fours[0] = find_threat(position, waiter, Threat.FIVE)
        count = integer(threat_at(position, fours[0], mover) >= Threat.FOUR)
    else:
        count = list_threats(position, mover, Threat.FOUR, fours)
    may_trap = position.has_fouls and mover == WHITE  # any four wins if its block is a foul

    for four in fours[:count]:
        is_related = last == NO_POINT or shared_line(four, last) != NO_LINE
        leads_on = may_trap or LEADS_ON[position.patterns[mover, four]]
        if not is_forced and not (is_related and leads_on):
            continue
        search.nodes += 1
        play(position, four)
        score = -settled_score(position, ply + 1)
        if score == 0:
            search.nodes += 1
            play(position, find_threat(position, mover, Threat.FIVE))
            score = settled_score(position, ply + 2)
            if score == 0:
                score = win_by_fours(
                    search, position, integer(ply + 2), integer(four), integer(fours_left - 1)
                )
            undo(position)
        undo(position)
        if score > 0:
            return score
    return 0
