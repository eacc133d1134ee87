"""A worker's share of a generation: some games of one league, and the test of foresight on them."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evo.arena.games import Game, Pairing
from evo.board.board import Board
from evo.board.rules import Colour, Outcome, Rule
from evo.genome.layout import FIRST_GENE, Genes
from evo.genome.model import Model, address_of
from evo.genome.weights import express
from evo.network.layout import Network
from evo.players.agent import Agent
from evo.players.player import Player
from evo.runs.experience import Experience
from evo.search.budget import Budget
from evo.search.searcher import Searcher
from evo.training.foresight import Examination, Examiner
from evo.training.learning.annotation import experience_of
from evo.training.learning.exploration import exploratory_turns
from evo.training.members import Member
from evo.training.quick_games import QuickBatch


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
    td_lambda: float | None  # of foresight, if that is tested
    network: Network | None = None  # of a league of learners
    own_networks: dict[int, Network] = field(default_factory=dict)  # of rows that have another
    exploration: float = 0
    keeps_games: bool = False
    model: Model | None = None


class TrialResults(NamedTuple):
    outcomes: list[Outcome]
    examination: Examination  # with a last row for the unevolved genome
    experience: list[Experience]  # of learners
    games: list[Game]  # if the trial keeps them


@lru_cache(maxsize=1)
def _expressed(genes: bytes, genomes: int, model: int) -> NDArray[np.void]:
    """A worker gets several trials of one league in a row. The unevolved genome comes last."""
    rows = np.frombuffer(genes).reshape(genomes, -1)
    return express(np.pad(rows, ((0, 1), (0, 0)), constant_values=FIRST_GENE), model)


def run_trial(trial: Trial) -> TrialResults:
    weights = _expressed(trial.genes.tobytes(), len(trial.genes), address_of(trial.model))
    searchers = {
        network: [Searcher(weights[0], trial.budget, network) for _ in Colour]
        for network in {trial.network, *trial.own_networks.values()}
    }
    players = dict(trial.guests)
    for row in {row for pairing in trial.pairings for row in pairing[:2] if row >= 0}:
        network = trial.own_networks.get(row, trial.network)
        players[row] = Member(weights[row], searchers[network], trial.exploration)
    board = Board(trial.size, trial.rule)
    examiner = None
    if trial.td_lambda is not None:
        examiner = Examiner(weights, board, trial.network, trial.td_lambda)
    examination = examiner.examination if examiner else Examination.blank(len(weights))
    results = TrialResults([], examination, [], [])
    games = QuickBatch(trial.size, trial.rule, players, trial.pairings, trial.max_moves).games()
    for pairing, game in zip(trial.pairings, games, strict=True):
        results.outcomes.append(game.outcome)
        if trial.keeps_games:
            results.games.append(game)
        # Nothing is learnt from the moves of a bot or an outside engine.
        if all(isinstance(players[row], Member | Agent) for row in pairing[:2]):
            if examiner:
                examiner.examine(game)
            if trial.network and game.scores:
                turns = exploratory_turns(pairing.seed, trial.exploration)
                results.experience.append(experience_of(game, turns, board))
    return results
