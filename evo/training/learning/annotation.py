"""A finished game as experience: what each of its moves can teach."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from evo.arena.games import Game
from evo.board.board import Board
from evo.board.patterns import Threat
from evo.board.position import Position, clear, is_full
from evo.board.threats import has_threat, play, refresh
from evo.compiling.jit import integer, kernel
from evo.compiling.simd import paged_record
from evo.runs.experience import MOVE, Experience
from evo.search.state import PROVEN, SEARCH, Search
from evo.search.tactics import settled_score
from evo.training.learning.experience import (
    LOOKS_AHEAD,
    OPENS_GAME,
    SURE,
    TEACHES_MOVE,
    TEACHES_VALUE,
)
from evo.training.targets import CERTAIN, chance_of, leaf_finds_win


def experience_of(game: Game, is_exploratory: NDArray[np.bool_], board: Board) -> Experience:
    """`is_exploratory` tells, by the count of stones, where a player left its best move."""
    moves = np.zeros(len(game.moves), MOVE)
    moves["point"], moves["flags"][0] = game.moves, OPENS_GAME
    _annotate(moves, np.array(game.scores, np.int32), is_exploratory, board.position, _scratch())
    return moves


@cache
def _scratch() -> Search:
    return paged_record(SEARCH)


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
            move.flags |= TEACHES_VALUE * (not leaf_finds_win(search, position))
            move.flags |= TEACHES_MOVE * (is_best and score > -PROVEN)
        play(position, integer(move.point))
    if is_full(position) and abs(scores[-1]) < PROVEN:
        moves[-1].chance = (SURE + 1) // 2
