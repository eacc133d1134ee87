"""Experience: games as one array of moves, each with what its position can teach."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from evo.arena.games import Game
from evo.board.board import Board
from evo.board.patterns import Threat
from evo.board.points import NO_POINT
from evo.board.position import Position, clear, is_full, put
from evo.board.rules import Colour, Outcome
from evo.board.threats import has_threat, play, refresh
from evo.genome.tuning import USUAL
from evo.jit import integer, kernel
from evo.players.chances import CERTAIN, chance_of
from evo.search.state import PROVEN, SEARCH, Search
from evo.search.tactics import settled_score, win_by_fours

# A move's flags.
OPENS_GAME = 1
TEACHES_VALUE = 2  # the search would have asked for this position's value
TEACHES_MOVE = 4

SURE = 255  # a stored chance of one
MOVE = np.dtype([("point", "<u2"), ("chance", "u1"), ("flags", "u1")])  # the chance is the mover's
Experience = NDArray[np.void]  # of MOVE

# A position's chance is this many sixteenths the next one's, and for the rest the search's own.
HINDSIGHT = 14

LEAF_FOURS = USUAL["leaf_fours"]

SMALLEST_WINDOW = 100_000  # moves
LARGEST_WINDOW = 3_000_000


def no_experience() -> Experience:
    return np.zeros(0, MOVE)


def experience_of(game: Game, is_exploratory: NDArray[np.bool_], board: Board) -> Experience:
    """`is_exploratory` tells, by the count of stones, where a player did not take its best move."""
    moves = np.zeros(len(game.moves), MOVE)
    moves["point"], moves["flags"][0] = game.moves, OPENS_GAME
    scores = np.array(game.scores, np.int32)
    _flag(moves, scores, is_exploratory, board.position, np.empty(1, SEARCH)[0])
    is_cut_short = game.outcome is Outcome.DRAW and not is_full(board.position)
    result = int(CERTAIN * game.outcome.score_for(Colour((len(moves) - 1) % 2)))
    _look_back(
        moves, scores, is_exploratory, chance_of(int(scores[-1])) if is_cut_short else result
    )
    return moves


def window_of(parts: Sequence[Experience], moves_ever: int) -> Experience:
    """The latest whole games: about half of all so far, since the first were badly played."""
    moves = np.concatenate([part.view("<u4") for part in parts]).view(MOVE)
    moves = moves[-min(max(moves_ever // 2, SMALLEST_WINDOW), LARGEST_WINDOW) :]
    return moves[np.argmax(moves["flags"] & OPENS_GAME) :] if len(moves) else moves


@kernel
def _flag(
    moves: Experience,
    scores: NDArray[np.int32],
    is_exploratory: NDArray[np.bool_],
    position: Position,
    search: Search,
) -> None:
    opening = len(moves) - len(scores)
    clear(position)
    refresh(position)
    for number, move in enumerate(moves):
        is_forced = has_threat(position, 1 - position.mover, Threat.FIVE)
        if number >= opening and not is_forced and not settled_score(position, integer(0)):
            is_example = scores[number - opening] > -PROVEN and not is_exploratory[number]
            win = win_by_fours(search, position, integer(0), integer(NO_POINT), integer(LEAF_FOURS))
            move.flags |= TEACHES_VALUE * (win == 0) | TEACHES_MOVE * is_example
        play(position, integer(move.point))


@kernel
def _look_back(
    moves: Experience,
    scores: NDArray[np.int32],
    is_exploratory: NDArray[np.bool_],
    last_chance: int,
) -> None:
    opening, later = len(moves) - len(scores), last_chance
    for number in range(len(moves) - 1, opening - 1, -1):
        score = scores[number - opening]
        chance = chance_of(score)
        # What followed a detour says nothing of the best move, and a proof needs no hindsight.
        if not is_exploratory[number] and abs(score) < PROVEN:
            chance = (HINDSIGHT * later + (16 - HINDSIGHT) * chance + 8) // 16
        moves[number].chance = (chance * SURE + CERTAIN // 2) // CERTAIN
        later = CERTAIN - chance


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
