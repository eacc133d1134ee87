"""A worker's share of a generation: some games of one league, and the test of foresight on them."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evo.arena.games import Batch, Game, Pairing
from evo.board.board import Board
from evo.board.rules import Colour, Outcome, Rule
from evo.genome.layout import Genes
from evo.genome.weights import express
from evo.network.layout import Network
from evo.players.agent import Agent
from evo.players.player import Player
from evo.runs.experience import Experience
from evo.search.budget import Budget
from evo.search.searcher import Searcher
from evo.training.foresight import Examiner
from evo.training.learning.annotation import experience_of
from evo.training.learning.exploration import exploratory_turns
from evo.training.members import Member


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
    network: Network | None = None  # of a league of learners
    own_networks: dict[int, Network] = field(default_factory=dict)  # of rows that have another
    exploration: float = 0
    keeps_games: bool = False


class TrialResults(NamedTuple):
    outcomes: list[Outcome]
    errors: NDArray[np.int64]  # each genome's two, over all the games
    experience: list[Experience]  # of learners
    games: list[Game]  # if the trial keeps them


@lru_cache(maxsize=1)
def _expressed(genes: bytes, genomes: int) -> NDArray[np.void]:
    """A worker gets several trials of one league in a row."""
    return express(np.frombuffer(genes).reshape(genomes, -1))


def run_trial(trial: Trial) -> TrialResults:
    weights = _expressed(trial.genes.tobytes(), len(trial.genes))
    searchers = {
        network: [Searcher(weights[0], trial.budget, network) for _ in Colour]
        for network in {trial.network, *trial.own_networks.values()}
    }
    players = dict(trial.guests)
    for row in {row for pairing in trial.pairings for row in pairing[:2] if row >= 0}:
        network = trial.own_networks.get(row, trial.network)
        players[row] = Member(weights[row], searchers[network], trial.exploration)
    board = Board(trial.size, trial.rule)
    examiner = Examiner(weights, board, trial.network)
    results = TrialResults([], examiner.errors, [], [])
    games = Batch(trial.size, trial.rule, players, trial.pairings, trial.max_moves).games()
    for pairing, game in zip(trial.pairings, games, strict=True):
        results.outcomes.append(game.outcome)
        if trial.keeps_games:
            results.games.append(game)
        # Nothing is learnt from the moves of a bot or an outside engine.
        if all(isinstance(players[row], Member | Agent) for row in pairing[:2]):
            if trial.tests_foresight:
                examiner.examine(game)
            if trial.network and game.scores:
                turns = exploratory_turns(pairing.seed, trial.exploration)
                results.experience.append(experience_of(game, turns, board))
    return results
