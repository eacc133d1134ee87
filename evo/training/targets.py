"""What a position's value should be. Training reads all scores on one scale, and in integers."""

import numpy as np

from evo.board.points import NO_POINT
from evo.board.position import Position
from evo.compiling.jit import inlined, integer, unsigned
from evo.genome.tuning import USUAL
from evo.network.layout import VALUE_SCALE
from evo.players.chances import logistic
from evo.search.state import Search
from evo.search.tactics import win_by_fours

CERTAIN = 1 << 12  # a chance of one
LAMBDA_ONE = 256
LEAF_FOURS = USUAL["leaf_fours"]
VALUE_RANGE = 8 * VALUE_SCALE
_VALUES = range(-VALUE_RANGE, VALUE_RANGE + 1)
CHANCES = np.array([round(CERTAIN * logistic(value / VALUE_SCALE)) for value in _VALUES], np.int32)


@inlined
def chance_of(value: int) -> int:
    return integer(CHANCES[unsigned(min(max(value, -VALUE_RANGE), VALUE_RANGE) + VALUE_RANGE)])


@inlined
def td_target(own_chance: int, next_target: int, td_lambda: int) -> int:
    """TD(λ): the mover's target, from its own chance and the other side's a move later."""
    blend = td_lambda * (CERTAIN - next_target) + (LAMBDA_ONE - td_lambda) * own_chance
    return (blend + LAMBDA_ONE // 2) // LAMBDA_ONE


@inlined
def leaf_finds_win(search: Search, position: Position) -> bool:
    """By a run of fours, so that its value does not matter. The position must not be settled."""
    return win_by_fours(search, position, integer(0), integer(NO_POINT), integer(LEAF_FOURS)) != 0
