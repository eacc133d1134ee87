"""Experience, the replay buffer: games as one array of moves, each with what it can teach."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from evo.arena.games import Game
from evo.board.board import Board
from evo.board.patterns import Threat
from evo.board.points import NO_POINT
from evo.board.position import Position, clear, is_full, put
from evo.board.threats import has_threat, play, refresh
from evo.genome.tuning import USUAL
from evo.jit import inlined, integer, kernel
from evo.players.chances import CERTAIN, chance_of
from evo.search.state import PROVEN, SEARCH, Search
from evo.search.tactics import settled_score, win_by_fours
from evo.simd import paged_record
from evo.training.targets import td_target

# A move's flags.
OPENS_GAME = 1
TEACHES_VALUE = 2  # the search would have asked for this position's value
TEACHES_MOVE = 4
LOOKS_AHEAD = 8  # its target takes in the next move's. Otherwise its chance is its target

SURE = 255  # a stored chance of one
MOVE = np.dtype([("point", "<u2"), ("chance", "u1"), ("flags", "u1")])  # the chance is the mover's
Experience = NDArray[np.void]  # of MOVE

LEAF_FOURS = USUAL["leaf_fours"]
SMALLEST_WINDOW = 100_000  # moves


def no_experience() -> Experience:
    return np.zeros(0, MOVE)


def joined(parts: Sequence[Experience]) -> Experience:
    # NumPy copies plain integers many times as fast as records.
    return np.concatenate([part.view("<u4") for part in (no_experience(), *parts)]).view(MOVE)


def experience_of(game: Game, is_exploratory: NDArray[np.bool_], board: Board) -> Experience:
    """`is_exploratory` tells, by the count of stones, where a player left its best move."""
    moves = np.zeros(len(game.moves), MOVE)
    moves["point"], moves["flags"][0] = game.moves, OPENS_GAME
    _annotate(moves, np.array(game.scores, np.int32), is_exploratory, board.position, _scratch())
    return moves


def window_of(parts: Sequence[Experience], moves_ever: int, largest: int) -> Experience:
    """The latest whole games: about half of all so far, since the first were badly played."""
    moves = joined(parts)[-min(max(moves_ever // 2, SMALLEST_WINDOW), largest) :]
    return moves[first_game(moves, 0) :]


@cache
def _scratch() -> Search:
    return paged_record(SEARCH)


@kernel
def first_game(moves: Experience, start: int) -> int:
    """The first move from `start` on that opens a game, or else the end."""
    for number in range(start, len(moves)):
        if moves[number].flags & OPENS_GAME:
            return number
    return len(moves)


@kernel
def _annotate(
    moves: Experience,
    scores: NDArray[np.int32],
    is_exploratory: NDArray[np.bool_],
    position: Position,
    search: Search,
) -> None:
    opening = len(moves) - len(scores)
    clear(position)
    refresh(position)
    for move in moves[:opening]:
        play(position, integer(move.point))
    for turn, move in enumerate(moves[opening:]):
        score, is_best = scores[turn], not is_exploratory[opening + turn]
        move.chance = (chance_of(score) * SURE + CERTAIN // 2) // CERTAIN
        # What followed an exploratory move says nothing of the best one, and a proof needs no more.
        if is_best and abs(score) < PROVEN and turn + 1 < len(scores):
            move.flags |= LOOKS_AHEAD
        is_forced = has_threat(position, 1 - position.mover, Threat.FIVE)
        if not is_forced and not settled_score(position, integer(0)):
            win = win_by_fours(search, position, integer(0), integer(NO_POINT), integer(LEAF_FOURS))
            move.flags |= TEACHES_VALUE * (win == 0) | TEACHES_MOVE * (is_best and score > -PROVEN)
        play(position, integer(move.point))
    if is_full(position) and abs(scores[-1]) < PROVEN:
        moves[-1].chance = (SURE + 1) // 2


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
