"""Compiling the kernels that training needs, or loading them from the cache."""

from dataclasses import replace

import numpy as np

from evo.arena.games import Pairing, warm_up
from evo.board.points import all_points
from evo.board.rules import MIN_SIZE, Rule
from evo.genome.layout import Kind, unevolved
from evo.genome.weights import express
from evo.network.layout import Network, NetworkShape
from evo.players.agent import Agent
from evo.players.tg import TgBot
from evo.runs.experience import first_game
from evo.runs.settings import Settings
from evo.search.budget import Budget
from evo.training.learning.optimiser import Optimiser, first_state
from evo.training.trials import Trial, run_trial


def warm_up_training(kind: Kind) -> None:
    warm_up_games(kind)
    if kind is Kind.LEARNER:
        state = replace(first_state(NetworkShape(), rng := np.random.default_rng(0)), fresh_moves=1)
        Optimiser(Settings(), state.shape).train(state, express(unevolved()[None])[0], rng)
        first_game(state.experience, 0)


def warm_up_games(kind: Kind) -> None:
    warm_up(Agent(unevolved()), TgBot(1))
    # Two genomes, since arrays of one row have another layout and so other machine code.
    genes, pairings = np.array([unevolved()] * 2), [Pairing(0, 1, all_points(MIN_SIZE)[:1])]
    network = Network.silent() if kind is Kind.LEARNER else None
    run_trial(
        Trial(MIN_SIZE, Rule.FREESTYLE, Budget(depth=1), genes, {}, pairings, 9, 0.5, network)
    )
