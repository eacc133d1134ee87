"""The moves of a proof: the attacker's threats, and every defence to one.

A move is a threat if the attacker would win by fours were the defender to pass. Any reply after
which those same fours still win has lost already, so only the other replies need a proof.
"""

from typing import Any, TypeAlias

import numpy as np

from evo.board.patterns import MAY_BE_FOUL, PATTERNS, THREATS, Pattern, Threat, threat_of
from evo.board.points import CELLS, MAX_POINTS, NO_POINT, ORIGIN
from evo.board.position import BLACK, EMPTY, Position, recent_move
from evo.board.shapes import Shape
from evo.board.threats import board_end, count_threats, has_threat, is_allowed, pass_turn, undo
from evo.compiling.jit import inlined, integer, kernel
from evo.search.fours import Attempt, Bounds, find_fours, five_point, place
from evo.search.moves import NO_LINE, shared_line

THREAT_FOURS = 3  # the longest win by fours that counts as a threat; an open three needs one

CHOICE = np.dtype(
    [("point", "i4"), ("to_win", "i4"), ("to_lose", "i4"), ("nodes", "i8")], align=True
)
CHOICES = np.dtype(
    [("count", "i8"), ("moves", CHOICE, MAX_POINTS), ("may_defend", "u1", CELLS)], align=True
)
Choices: TypeAlias = Any  # a CHOICES record

# A foul may hide a four that was legal a few stones earlier.
MAY_BE_FOUR = (THREATS >= Threat.FOUR) | MAY_BE_FOUL

# First guesses at a move's `to_win` and `to_lose`. They steer the search and cannot make it wrong.
BLOCK_GUESS = 2
DEFENCE_TO_WIN, DEFENCE_TO_LOSE = 6, 2
PROMISE = {
    Shape.CLOSED_TWO: 0.5,
    Shape.OPEN_TWO: 1.5,
    Shape.WIDE_TWO: 2,
    Shape.FREE_TWO: 2,
    Shape.CLOSED_THREE: 2.5,
    Shape.OPEN_THREE: 4,
    Shape.FREE_THREE: 4,
    Shape.FOUR: 4,
}


def _attack_guess(pattern: Pattern) -> int:
    """About 20 for a bare three or four, and less the more the stone does on its other lines."""
    guess = 83 * 0.7 ** sum(PROMISE.get(shape, 0) for shape in pattern)
    return max(1, round(guess if threat_of(pattern) >= Threat.THREE else 2 * guess))


ATTACK_GUESSES = np.array([_attack_guess(pattern) for pattern in PATTERNS])


@kernel
def list_choices(
    attempt: Attempt,
    position: Position,
    bounds: Bounds,
    choices: Choices,
    is_attacker: bool,
    plies: int,
) -> bool:
    """List the mover's moves, `plies` into a proof. False if it has succeeded and needs none."""
    mover = position.mover
    choices.count = 0
    if find_fours(attempt, position, bounds, integer(THREAT_FOURS)):
        return False
    forced = five_point(position, 1 - mover)
    if forced != NO_POINT:
        if is_allowed(position, forced, mover):
            _add_choice(choices, forced, BLOCK_GUESS, BLOCK_GUESS)
    elif is_attacker:
        _list_attacks(position, choices, plies)
    else:
        pass_turn(position)
        is_threatened = find_fours(attempt, position, bounds, integer(THREAT_FOURS))
        pass_turn(position)
        if not is_threatened:
            return False
        _list_defences(attempt, position, choices)
    return True


@inlined
def _add_choice(choices: Choices, point: int, to_win: int, to_lose: int) -> None:
    move = choices.moves[choices.count]
    move.point, move.to_win, move.to_lose, move.nodes = point, to_win, to_lose, 0
    choices.count += 1


@inlined
def _list_attacks(position: Position, choices: Choices, plies: int) -> None:
    """The allowed points that make at least a two. The next ply finds out which are threats."""
    for point in range(ORIGIN, board_end(position)):
        pattern = position.patterns[position.mover, point]
        if THREATS[pattern] < Threat.TWO or not is_allowed(position, point, position.mover):
            continue
        # Attacks mostly build on their latest stones, and short ones are cheaper to prove.
        guess = ATTACK_GUESSES[pattern]
        if plies >= 2 and shared_line(point, recent_move(position, 2)) == NO_LINE:
            is_adrift = plies >= 4 and shared_line(point, recent_move(position, 4)) == NO_LINE
            guess *= 6 if is_adrift else 2
        _add_choice(choices, point, guess + guess * plies // 8, 1)


@kernel
def _list_defences(attempt: Attempt, position: Position, choices: Choices) -> None:
    """The allowed points after which the waiting attacker's `attempt.line` no longer wins."""
    hangs_on_foul = _mark_possible_defences(attempt, position, choices)
    for point in range(ORIGIN, board_end(position)):
        if position.stones[point] != EMPTY or not (hangs_on_foul or choices.may_defend[point]):
            continue
        if is_allowed(position, point, position.mover):
            place(attempt, position, point)
            if not _still_wins(attempt, position):
                _add_choice(choices, point, DEFENCE_TO_WIN, DEFENCE_TO_LOSE)
            undo(position)


@kernel
def _mark_possible_defences(attempt: Attempt, position: Position, choices: Choices) -> bool:
    """Mark the line's points, and those where the defender would have a four along the way.

    No other stone matters, unless the line hangs on a verdict about a foul. This says if it does.
    """
    defender = position.mover
    choices.may_defend[:] = False
    hangs_on_foul = attempt.length % 2 == 0
    pass_turn(position)
    for ply in range(attempt.length):
        if position.mover != defender:
            for point in range(ORIGIN, board_end(position)):
                choices.may_defend[point] |= MAY_BE_FOUR[position.patterns[defender, point]]
        move = attempt.line[ply]
        choices.may_defend[move] = True
        if defender != BLACK and position.mover == BLACK:
            hangs_on_foul |= MAY_BE_FOUL[position.patterns[BLACK, move]]
        place(attempt, position, move)
    for _ in range(attempt.length):
        undo(position)
    pass_turn(position)
    return bool(hangs_on_foul)


@kernel
def _still_wins(attempt: Attempt, position: Position) -> bool:
    """Do the fours of `attempt.line` win for the mover here too?"""
    attacker, defender = position.mover, 1 - position.mover
    count_before = position.count
    wins = False
    for ply in range(0, attempt.length, 2):
        four = integer(attempt.line[ply])
        if position.stones[four] != EMPTY or not is_allowed(position, four, attacker):
            break
        place(attempt, position, four)
        block = five_point(position, attacker)
        if block == NO_POINT or has_threat(position, defender, Threat.FIVE):
            break
        is_open = count_threats(position, attacker, Threat.FIVE) > 1
        wins = is_open or not is_allowed(position, block, defender)
        if wins:
            break
        place(attempt, position, block)
    while position.count > count_before:
        undo(position)
    return wins
