"""Foresight: how well each genome of a league predicts all the league's games.

Five results say little about a genome, but the same games hold thousands of positions. At each
quiet one, every genome is asked who will win and which move the search will choose. The errors
are integers, so their sums do not depend on how the games were split into batches.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evo.arena.games import Game
from evo.board.board import Board
from evo.board.patterns import Threat
from evo.board.points import MAX_POINTS
from evo.board.position import Position, clear
from evo.board.rules import Colour
from evo.board.threats import has_threat, play, refresh
from evo.jit import integer, kernel
from evo.players.chances import CERTAIN, chance_of
from evo.search.moves import list_candidates, priority_entries, turn_of
from evo.search.state import PROVEN
from evo.search.table_evaluation import SUMS, evaluate, sum_afresh, sum_after_move
from evo.search.tactics import can_make_open_four

Numbers = NDArray[np.int32]

OUTCOME_ERROR, MOVE_ERROR = 0, 1

# A position's target is this many sixteenths the next one's, and for the rest the search's own
# score. The game's result is the last target, so it reaches back with less noise than on its own.
HINDSIGHT = 8

# Only the moves of a side that is ahead are examples. Copying all of them entrenches any habit,
# and an unevolved population's habit is to block until the board is full.
AHEAD = CERTAIN * 9 // 16

# The error for a chosen move that so many halves of a move outrank; a tie is one half.
SURPRISE = np.rint(256 * np.log(1 + np.arange(2 * MAX_POINTS + 1) / 2)).astype(np.int32)


class Examiner:
    """Replays games between agents on `board`, and adds up each genome's two errors."""

    def __init__(self, weights: NDArray[np.void], board: Board) -> None:
        self.errors = np.zeros((len(weights), 2), np.int64)
        self._board = board
        self._league = _League(
            weights,
            priorities=np.ascontiguousarray(weights["priorities"].T),
            sums=np.zeros(len(weights), SUMS),
            errors=self.errors,
            chosen=np.zeros(len(weights), np.int32),
            halves=np.zeros(len(weights), np.int32),
            candidates=np.zeros(MAX_POINTS, np.int32),
        )

    def examine(self, game: Game) -> None:
        moves, scores = np.array(game.moves, np.int32), np.array(game.scores, np.int32)
        targets = np.empty_like(scores)
        last_mover = Colour((len(moves) - 1) % 2)
        _fill_targets(targets, scores, int(CERTAIN * game.outcome.score_for(last_mover)))
        _replay(self._league, self._board.position, moves, scores, targets)


class _League(NamedTuple):
    """One row for each genome, but one column in `priorities`, so that loops vectorise."""

    weights: NDArray[np.void]
    priorities: Numbers
    sums: NDArray[np.void]
    errors: NDArray[np.int64]
    chosen: Numbers  # the priority of the move that was played
    halves: Numbers
    candidates: Numbers


@kernel
def _fill_targets(targets: Numbers, scores: Numbers, result: int) -> None:
    later = result
    for turn in range(len(scores) - 1, -1, -1):
        targets[turn] = (HINDSIGHT * later + (16 - HINDSIGHT) * chance_of(scores[turn]) + 8) // 16
        later = CERTAIN - targets[turn]


@kernel
def _replay(
    league: _League, position: Position, moves: Numbers, scores: Numbers, targets: Numbers
) -> None:
    weights, sums = league.weights, league.sums
    opening = len(moves) - len(scores)
    clear(position)
    refresh(position)
    for move in moves[:opening]:
        play(position, integer(move))
    for genome in range(len(weights)):
        sum_afresh(sums[genome], position, weights[genome])

    for turn, move in enumerate(moves[opening:]):
        mover = position.mover
        if abs(scores[turn]) < PROVEN and not has_threat(position, 1 - mover, Threat.FIVE):
            for genome in range(len(weights)):
                miss = chance_of(evaluate(sums[genome], mover, weights[genome])) - targets[turn]
                league.errors[genome, OUTCOME_ERROR] += miss * miss
            if targets[turn] >= AHEAD and not can_make_open_four(position, 1 - mover):
                _add_surprise(league, position, move)
        play(position, integer(move))
        for genome in range(len(weights)):
            sum_after_move(sums[genome], sums[genome], position, weights[genome])


@kernel
def _add_surprise(league: _League, position: Position, move: int) -> None:
    table, chosen, halves = league.priorities, league.chosen, league.halves
    turn = turn_of(position)
    attack, defence, near_last, near_own = priority_entries(position, move, turn)
    for genome in range(len(chosen)):
        pattern_part = table[attack, genome] + table[defence, genome]
        chosen[genome] = pattern_part + table[near_last, genome] + table[near_own, genome]
        halves[genome] = 0
    for point in league.candidates[: list_candidates(position, league.candidates)]:
        attack, defence, near_last, near_own = priority_entries(position, point, turn)
        for genome in range(len(chosen) if point != move else 0):
            pattern_part = table[attack, genome] + table[defence, genome]
            priority = np.int32(pattern_part + table[near_last, genome] + table[near_own, genome])
            halves[genome] += (priority > chosen[genome]) + (priority >= chosen[genome])
    for genome in range(len(chosen)):
        league.errors[genome, MOVE_ERROR] += SURPRISE[halves[genome]]
