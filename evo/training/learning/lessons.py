"""A generation's training of each network, as a task for any worker."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from evo.genome.weights import Weights
from evo.runs.experience import Experience, joined, no_experience, window_of
from evo.runs.learner_state import LearnerState
from evo.runs.networks import NetworkPool
from evo.runs.settings import Settings
from evo.training.learning.optimiser import Optimiser
from evo.training.learning.selection import expressed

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
