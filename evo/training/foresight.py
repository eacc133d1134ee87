"""Foresight: how well each genome of a league predicts all the league's games.

Five results say little about a genome, but the same games hold thousands of positions. At each
quiet one, every genome is asked who will win and which move the search will choose. The errors
are integers, so their sums do not depend on how the games were split into batches.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evo.arena.games import Batch, Game, Pairing
from evo.board.board import Board
from evo.board.patterns import Threat
from evo.board.points import MAX_POINTS
from evo.board.position import Position, clear
from evo.board.rules import Colour, Outcome, Rule
from evo.board.threats import has_threat, play, refresh
from evo.genome.layout import Genes
from evo.genome.weights import express
from evo.jit import inlined, integer, kernel, unsigned
from evo.players.agent import Agent
from evo.players.player import Player
from evo.search.budget import Budget
from evo.search.evaluation import SUMS, evaluate, sum_afresh
from evo.search.moves import list_candidates, priority_of
from evo.search.state import PROVEN
from evo.search.tactics import can_make_open_four

OUTCOME_ERROR, MOVE_ERROR = 0, 1

CERTAIN = 1 << 12  # a chance of one
VALUE_SCALE = 200  # the value at which the odds of winning are e to 1
VALUE_RANGE = 8 * VALUE_SCALE
_VALUES = np.arange(-VALUE_RANGE, VALUE_RANGE + 1)
CHANCES = np.rint(CERTAIN / (1 + np.exp(-_VALUES / VALUE_SCALE))).astype(np.int32)

# A position's target is this many sixteenths the next one's, and for the rest the search's own
# score. The game's result is the last target, so it reaches back with less noise than on its own.
HINDSIGHT = 13

# The error for a chosen move that so many halves of a move outrank; a tie is one half.
SURPRISE = np.rint(256 * np.log(1 + np.arange(2 * MAX_POINTS + 1) / 2)).astype(np.int32)


@dataclass(frozen=True)
class Trial:
    """Some of a league's games. Players are numbered by row of `genes`, and guests below zero."""

    size: int
    rule: Rule
    budget: Budget
    genes: Genes
    guests: dict[int, Player]
    pairings: list[Pairing]
    tests_foresight: bool


def run_trial(trial: Trial) -> tuple[list[Outcome], NDArray[np.int64]]:
    """Each game's outcome, and each genome's two errors over all the games."""
    weights = express(trial.genes)
    players = dict(trial.guests)
    for row in {row for pairing in trial.pairings for row in pairing[:2] if row >= 0}:
        players[row] = Agent(trial.genes[row], trial.budget, weights=weights[row])
    board = Board(trial.size, trial.rule)
    errors = np.zeros((len(weights), 2), np.int64)
    outcomes = []
    games = Batch(trial.size, trial.rule, players, trial.pairings).games()
    for pairing, game in zip(trial.pairings, games, strict=True):
        outcomes.append(game.outcome)
        # Nothing is learnt from the moves of a bot or an outside engine.
        if trial.tests_foresight and all(isinstance(players[row], Agent) for row in pairing[:2]):
            add_errors(errors, weights, board, game)
    return outcomes, errors


def add_errors(
    errors: NDArray[np.int64], weights: NDArray[np.void], board: Board, game: Game
) -> None:
    """Replay a game between agents on `board`, and add up each genome's errors."""
    moves, scores = np.array(game.moves, np.int32), np.array(game.scores, np.int32)
    targets = np.empty_like(scores)
    last_mover = Colour((len(moves) - 1) % 2)
    _fill_targets(targets, scores, int(CERTAIN * game.outcome.score_for(last_mover)))
    room = np.zeros(MAX_POINTS, np.int32)
    _replay(errors, weights, board.position, moves, scores, targets, np.zeros(1, SUMS)[0], room)


@inlined
def _chance(value: int) -> int:
    return integer(CHANCES[unsigned(min(max(value, -VALUE_RANGE), VALUE_RANGE) + VALUE_RANGE)])


@kernel
def _fill_targets(targets: NDArray[np.int32], scores: NDArray[np.int32], result: int) -> None:
    later = result
    for turn in range(len(scores) - 1, -1, -1):
        targets[turn] = (HINDSIGHT * later + (16 - HINDSIGHT) * _chance(scores[turn]) + 8) // 16
        later = CERTAIN - targets[turn]


@kernel
def _replay(
    errors: NDArray[np.int64],
    weights: NDArray[np.void],
    position: Position,
    moves: NDArray[np.int32],
    scores: NDArray[np.int32],
    targets: NDArray[np.int32],
    sums: np.void,
    room: NDArray[np.int32],
) -> None:
    clear(position)
    refresh(position)
    opening = len(moves) - len(scores)
    for index, move in enumerate(moves):
        turn, mover = index - opening, position.mover
        is_open = turn >= 0 and not has_threat(position, 1 - mover, Threat.FIVE)
        if is_open and abs(scores[turn]) < PROVEN:
            is_free = not can_make_open_four(position, 1 - mover)
            candidates = room[: list_candidates(position, room) if is_free else 0]
            for genome in range(len(weights)):
                own = weights[genome]
                sum_afresh(sums, position, own)
                miss = _chance(evaluate(sums, mover, own)) - targets[turn]
                errors[genome, OUTCOME_ERROR] += miss * miss
                chosen, halves = priority_of(position, own, move), 0
                for point in candidates:
                    priority = priority_of(position, own, point)
                    halves += (priority > chosen) + (priority >= chosen)
                errors[genome, MOVE_ERROR] += SURPRISE[max(halves - 1, 0)]
        play(position, integer(move))
