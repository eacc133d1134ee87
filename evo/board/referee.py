"""What a move does to the game: five, a foul, a full board or nothing yet."""

import numpy as np
from numpy.typing import NDArray

from evo.board.points import CELLS, STEPS
from evo.board.position import (
    BLACK,
    DIRECTIONS,
    EMPTY,
    WHITE,
    Position,
    clear,
    is_full,
    lift,
    put,
    shape_at,
)
from evo.board.shapes import Shape
from evo.compiling.jit import inlined, integer, kernel

# A verdict is the winner's colour or one of these.
DRAWN, UNDECIDED, TAKEN = 2, 3, 4


@inlined
def makes_five(position: Position, point: int, colour: int) -> bool:
    fives = 0
    for direction in range(DIRECTIONS):
        fives += shape_at(position, point, direction, colour) == Shape.FIVE
    return fives > 0


@kernel
def is_foul(position: Position, point: int) -> bool:
    """Under renju, would Black lose by playing this empty point?"""
    if makes_five(position, point, BLACK):
        return False
    fours = threes = 0
    for direction in range(DIRECTIONS):
        shape = shape_at(position, point, direction, BLACK)
        if shape == Shape.FOUL:
            return True
        fours += shape >= Shape.FOUR
        threes += Shape.OPEN_THREE <= shape <= Shape.FREE_THREE
    if fours > 1 or threes < 2:
        return fours > 1

    # A three is real only if Black may play the point that makes it a straight four.
    mover = position.mover
    put(position, point, BLACK)
    real_threes = 0
    for direction in range(DIRECTIONS):
        if not Shape.OPEN_THREE <= shape_at(position, point, direction, BLACK) <= Shape.FREE_THREE:
            continue
        for step in (STEPS[direction], -STEPS[direction]):
            end = point + step
            while position.stones[end] == BLACK:
                end += step
            if (
                position.stones[end] == EMPTY
                and shape_at(position, end, direction, BLACK) == Shape.OPEN_FOUR
                and not makes_five(position, end, BLACK)
                and not is_foul(position, integer(end))
            ):
                real_threes += 1
                break
    lift(position)
    position.mover = mover
    return real_threes > 1


@inlined
def is_forbidden(position: Position, point: int, colour: int) -> bool:
    return position.has_fouls and colour == BLACK and is_foul(position, integer(point))


@kernel
def judge_move(position: Position, point: int) -> int:
    """Play the mover's stone and give the verdict. A TAKEN point changes nothing."""
    if not 0 <= point < CELLS or position.stones[point] != EMPTY:
        return TAKEN
    mover = integer(position.mover)
    verdict = UNDECIDED
    if makes_five(position, point, mover):
        verdict = mover
    elif is_forbidden(position, point, mover):
        verdict = WHITE
    put(position, point, mover)
    return DRAWN if verdict == UNDECIDED and is_full(position) else verdict


@kernel
def judge_game(position: Position, moves: NDArray[np.int64]) -> tuple[int, int]:
    """Start again and play `moves` while they are legal. Gives how many were, and the verdict."""
    clear(position)
    for index, point in enumerate(moves):
        verdict = judge_move(position, point)
        if verdict != UNDECIDED:
            return (index, UNDECIDED) if verdict == TAKEN else (index + 1, verdict)
    return len(moves), UNDECIDED
