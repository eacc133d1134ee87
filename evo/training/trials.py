"""A worker's share of a generation: some games of one league, and the test of foresight on them."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from evo.arena.games import Batch, Pairing
from evo.board.board import Board
from evo.board.rules import Outcome, Rule
from evo.genome.layout import Genes
from evo.genome.weights import express
from evo.players.agent import Agent
from evo.players.player import Player
from evo.search.budget import Budget
from evo.training.foresight import Examiner


@dataclass(frozen=True)
class Trial:
    """Some of a league's games. Players are numbered by row of `genes`, and guests below zero."""

    size: int
    rule: Rule
    budget: Budget
    genes: Genes
    guests: dict[int, Player]
    pairings: list[Pairing]
    max_moves: int
    tests_foresight: bool


@lru_cache(maxsize=1)
def _expressed(genes: bytes, genomes: int) -> NDArray[np.void]:
    """A worker gets several trials of one league in a row."""
    return express(np.frombuffer(genes).reshape(genomes, -1))


def run_trial(trial: Trial) -> tuple[list[Outcome], NDArray[np.int64]]:
    """Each game's outcome, and each genome's two errors over all the games."""
    weights = _expressed(trial.genes.tobytes(), len(trial.genes))
    players = dict(trial.guests)
    for row in {row for pairing in trial.pairings for row in pairing[:2] if row >= 0}:
        players[row] = Agent(trial.genes[row], trial.budget, weights=weights[row])
    examiner = Examiner(weights, Board(trial.size, trial.rule))
    outcomes = []
    games = Batch(trial.size, trial.rule, players, trial.pairings, trial.max_moves).games()
    for pairing, game in zip(trial.pairings, games, strict=True):
        outcomes.append(game.outcome)
        # Nothing is learnt from the moves of a bot or an outside engine.
        if trial.tests_foresight and all(isinstance(players[row], Agent) for row in pairing[:2]):
            examiner.examine(game)
    return outcomes, examiner.errors
