"""Experience, the replay buffer: what each of its moves can teach, and its targets."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evo.board.points import ORIGIN, STRIDE
from evo.board.position import Position, clear, put
from evo.board.threats import refresh
from evo.compiling.jit import inlined, integer, kernel
from evo.runs.experience import Experience, joined
from evo.training.targets import CERTAIN, LAMBDA_ONE, td_target

# A move's flags.
OPENS_GAME = 1
TEACHES_VALUE = 2  # the search would have asked for this position's value
TEACHES_MOVE = 4
LOOKS_AHEAD = 8  # its target takes in the next move's. Otherwise its chance is its target

SURE = 255  # a stored chance of one
SMALLEST_WINDOW = 100_000  # moves


def window_of(parts: Sequence[Experience], moves_ever: int, largest: int) -> Experience:
    """The latest whole games: about half of all so far, since the first were badly played."""
    moves = joined(parts)[-min(max(moves_ever // 2, SMALLEST_WINDOW), largest) :]
    return moves[first_game(moves, 0) :]


def as_arrays(moves: Experience, size: int, td_lambda: float) -> dict[str, NDArray[Any]]:
    """The position before each move, with its targets."""
    rows, columns = np.divmod(moves["point"] - np.int16(ORIGIN), STRIDE)
    cells = (rows * size + columns).astype(np.int16)
    boards = np.zeros((len(moves), size * size), np.int8)
    to_move, values = np.zeros(len(moves), np.int8), np.zeros(len(moves), np.float32)
    _replay(moves, cells, round(td_lambda * LAMBDA_ONE), boards, to_move, values)
    return {
        "boards": boards.reshape(-1, size, size),
        "to_move": to_move,
        "moves": cells,
        "values": values,
        "game": np.cumsum(moves["flags"] & OPENS_GAME, dtype=np.int32) - 1,
        "teaches_value": moves["flags"] & TEACHES_VALUE != 0,
        "teaches_move": moves["flags"] & TEACHES_MOVE != 0,
    }


@kernel
def first_game(moves: Experience, start: int) -> int:
    """The first move from `start` on that opens a game, or else the end."""
    for number in range(start, len(moves)):
        if moves[number].flags & OPENS_GAME:
            return number
    return len(moves)


@inlined
def _chance(moves: Experience, number: int) -> int:
    return integer((moves[number].chance * CERTAIN + SURE // 2) // SURE)


@kernel
def target_of(moves: Experience, number: int, td_lambda: int) -> float:
    """The chance of winning that the position before move `number` should be given."""
    last = number
    while moves[last].flags & LOOKS_AHEAD:
        last += 1
    target = _chance(moves, last)
    for earlier in range(last - 1, number - 1, -1):
        target = td_target(_chance(moves, earlier), target, td_lambda)
    return target / CERTAIN


@kernel
def set_up(position: Position, moves: Experience, number: int) -> None:
    """The position in which move `number` was played."""
    first = number
    while not moves[first].flags & OPENS_GAME:
        first -= 1
    clear(position)
    for move in moves[first:number]:
        put(position, move.point, position.mover)
    refresh(position)


@kernel
def _replay(
    moves: Experience,
    cells: NDArray[np.int16],
    td_lambda: int,
    boards: NDArray[np.int8],
    to_move: NDArray[np.int8],
    values: NDArray[np.float32],
) -> None:
    for number in range(len(moves)):
        values[number], to_move[number] = target_of(moves, number, td_lambda), 1
        if not moves[number].flags & OPENS_GAME:
            for cell in range(boards.shape[1]):
                boards[number, cell] = boards[number - 1, cell]
            boards[number, cells[number - 1]] = to_move[number - 1]
            to_move[number] = 3 - to_move[number - 1]
