"""A generation's training of each network, as a task for any worker."""

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import chain, islice, pairwise
from operator import call
from typing import Any

import numpy as np

from evo.genome.layout import Genes
from evo.genome.weights import Weights, express
from evo.network.layout import Network
from evo.runs.experience import Experience, joined, no_experience
from evo.runs.learner_state import LearnerState
from evo.runs.networks import NetworkPool
from evo.runs.settings import Settings
from evo.training.fitness import Results, Round
from evo.training.learning.experience import window_of
from evo.training.learning.optimiser import Optimiser
from evo.training.learning.selection import expressed, resized, selected
from evo.workers import Workers

CHUNK = 1 << 17  # moves


@dataclass(frozen=True)
class Lesson:
    settings: Settings
    state: LearnerState  # without its experience
    chunks: list[Experience]
    table: Weights
    seed: int

    def __call__(self) -> LearnerState:
        state = replace(self.state, experience=joined(self.chunks))
        optimiser = Optimiser(self.settings, state.shape)
        state = optimiser.train(state, self.table, np.random.default_rng(self.seed))
        return replace(state, experience=no_experience())


def learn_and_play(
    networks: NetworkPool,
    centre: Genes,
    round_for: Callable[[list[Network]], Round],
    settings: Settings,
    generation: int,
    rng: np.random.Generator,
    workers: Workers,
) -> tuple[Results, NetworkPool, dict[str, float | None]]:
    """The networks study the last generation's games while they play this one's.

    Gives the results, the networks as they are afterwards, and the leader's losses.
    """
    networks, (table,) = resized(networks, settings, generation, rng), express(centre[None])
    lessons = lessons_for(networks, settings, table, rng)
    games = round_for([state.network for state in networks.states])
    tasks: Iterable[Callable[[], Any]] = chain(lessons, games.trials(workers))
    with closing(workers.map(call, tasks)) as answers:
        taught = list(islice(answers, len(lessons)))
        results = games.results(answers)
    networks = after_lessons(networks, taught, results.experience, settings.window)
    networks = replace(networks, tally=networks.tally + results.tally)
    networks = selected(networks, settings, generation, rng)
    leader = networks.states[0]
    return results, networks, dict(Optimiser(settings, leader.shape).measure(leader, table, rng))


def lessons_for(
    networks: NetworkPool, settings: Settings, table: Weights, rng: np.random.Generator
) -> list[Lesson]:
    """All draw the same batches, so that only their genes tell them apart."""
    chunks, seed = _chunks(networks.states[0]), int(rng.integers(2**63))
    return [
        Lesson(
            expressed(settings, genes),
            replace(state, experience=no_experience()),
            chunks,
            table,
            seed,
        )
        for state, genes in zip(networks.states, networks.genes, strict=True)
    ]


def after_lessons(
    networks: NetworkPool, taught: list[LearnerState], games: Experience, largest_window: int
) -> NetworkPool:
    """With what they have learnt, and with the `games` that were played meanwhile."""
    before = networks.states[0]
    moves_ever = before.moves_ever + len(games)
    window = window_of([before.experience, games], moves_ever, largest_window)
    states = (
        replace(state, experience=window, moves_ever=moves_ever, fresh_moves=len(games))
        for state in taught
    )
    return replace(networks, states=tuple(states))


def _chunks(state: LearnerState) -> list[Experience]:
    """Cut at the same moves of the run each time, so that a worker already has all but the ends."""
    moves = state.experience.view()
    moves.flags.writeable = False
    cuts = range((len(moves) - state.moves_ever) % CHUNK, len(moves), CHUNK)
    return [moves[start:end] for start, end in pairwise([0, *cuts, len(moves)])]
