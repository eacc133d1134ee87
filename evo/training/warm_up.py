"""Compiling the kernels that training needs, or loading them from the cache."""

import multiprocessing
import operator
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from evo.arena.games import Game, Pairing, warm_up
from evo.board.board import Board
from evo.board.points import all_points
from evo.board.rules import MIN_SIZE, Outcome, Rule
from evo.compiling.kernel_cache import runs_from_cache
from evo.genome.layout import Genes, Kind, unevolved
from evo.genome.weights import express
from evo.network.layout import Network, NetworkShape
from evo.players.agent import Agent
from evo.players.tg import TgBot
from evo.runs.settings import Settings
from evo.search.budget import Budget
from evo.training.foresight import Examiner
from evo.training.learning.experience import first_game
from evo.training.learning.optimiser import Optimiser, first_state
from evo.training.trials import Trial, run_trial
from evo.workers.pool import ProcessPool

MOST_COMPILERS = 2  # the search takes as long as all the rest, so more would only wait


def compile_for_training(kind: Kind, workers: int) -> None:
    """Warm up, but leave any compiling to processes that end, and so give its memory back."""
    if runs_from_cache(partial(warm_up_training, kind)):
        return
    if not multiprocessing.current_process().daemon:  # which may have no children
        with ProcessPool(min(workers, MOST_COMPILERS)) as compilers:
            list(compilers.map(operator.call, _steps(kind)))
    warm_up_training(kind)


def warm_up_training(kind: Kind) -> None:
    for step in _steps(kind):
        step()


def warm_up_games(kind: Kind) -> None:
    warm_up(Agent(unevolved()), TgBot(1))
    pairings, budget = [Pairing(0, 1, all_points(MIN_SIZE)[:1])], Budget(depth=1)
    network = Network.silent() if kind is Kind.LEARNER else None
    run_trial(
        Trial(MIN_SIZE, Rule.FREESTYLE, budget, _two_genomes(), {}, pairings, 9, 0.5, network)
    )


def _steps(kind: Kind) -> list[Callable[[], None]]:
    """The games come to the examination last, and by then a second compiler has it ready."""
    return [partial(warm_up_games, kind), _examine, *([_learn] if kind is Kind.LEARNER else [])]


def _two_genomes() -> Genes:
    """Arrays of one row have another layout, and so other machine code."""
    return np.array([unevolved()] * 2)


def _examine() -> None:
    game = Game(all_points(MIN_SIZE)[:2], Outcome.DRAW, scores=(0,))
    Examiner(express(_two_genomes()), Board(MIN_SIZE)).examine(game)


def _learn() -> None:
    state = replace(first_state(NetworkShape(), rng := np.random.default_rng(0)), fresh_moves=1)
    Optimiser(Settings(), state.shape).train(state, express(unevolved()[None])[0], rng)
    first_game(state.experience, 0)
