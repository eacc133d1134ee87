"""Adam on batches drawn from the latest games, and an average of its steps for play."""

import math
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from evo.board.board import Board
from evo.genome.weights import Weights
from evo.jit import kernel
from evo.network.layout import LAYOUT, LIMITS, WEIGHT_COUNT, Network, for_each_weight, named
from evo.network.windows import SIDE_PARTS
from evo.runs.learner_state import LearnerState
from evo.training.learning.experience import (
    TEACHES_MOVE,
    TEACHES_VALUE,
    Experience,
    no_experience,
    window_of,
)
from evo.training.learning.gradient import Gradient

Numbers = NDArray[np.float32]

BATCH = 512
FIRST_RATE = 0.003
HALVING_STEPS = 6000  # the rate falls with the square root of the steps, and is halved by then
WARM_STEPS = 50
INHERITED_STEPS = 100_000  # what a network from an earlier run counts as having taken
MOMENTUM, VARIANCE_MEMORY = 0.9, 0.995
AVERAGED_SHARE = 16  # the network in play averages the last sixteenth of the steps
LONGEST_AVERAGE = 1500

# A single window is seldom seen. Adam would take a full step on every sighting, and learn noise.
WINDOW_CAUTION, CAUTION = 0.03, 1e-4  # added to the spread of a weight's slopes
WINDOW_DECAY, DECAY = 0.1, 0.01

FIRST_SPREADS = {"parts": 0.05, "mix": 0.2, "first": 0.1, "second": 0.25}


def _by_weight(for_windows: float, for_others: float) -> Numbers:
    numbers = for_each_weight(dict.fromkeys(LAYOUT, for_others))
    named(numbers)["parts"][:SIDE_PARTS] = for_windows
    return numbers


def first_state(network: Network | None, rng: np.random.Generator) -> LearnerState:
    """Go on from `network`, or else start with one that is silent: its last layers are zero."""
    nothing = np.zeros(WEIGHT_COUNT, np.float32)
    if network:
        # It skips the bold first steps, and wide variances let it into the rest gently.
        weights = network.as_floats()
        return LearnerState(
            weights, weights, nothing, nothing + 1, no_experience(), INHERITED_STEPS
        )
    spreads = for_each_weight(dict.fromkeys(LAYOUT, 0.0) | FIRST_SPREADS) * _by_weight(0, 1)
    weights = spreads * (2 * rng.random(WEIGHT_COUNT, np.float32) - 1)
    return LearnerState(weights, weights, nothing, nothing, no_experience())


class Optimiser:
    def __init__(self, board: Board, reuse: float) -> None:
        """Each move that is played pays for `reuse` positions in a batch."""
        self._gradient, self._reuse = Gradient(board), reuse
        self._cautions = _by_weight(WINDOW_CAUTION, CAUTION)
        self._decays = _by_weight(WINDOW_DECAY, DECAY)
        self._limits = for_each_weight(LIMITS)
        self._is_called_off = threading.Event()

    @contextmanager
    def studying(
        self, state: LearnerState, table: Weights, rng: np.random.Generator
    ) -> Iterator[Future[LearnerState]]:
        """Run `study` in a thread. Leaving the block calls off what remains of it."""
        self._is_called_off.clear()
        with ThreadPoolExecutor(1) as thread:
            try:
                yield thread.submit(self.study, state, table, rng)
            finally:
                self._is_called_off.set()

    def study(self, state: LearnerState, table: Weights, rng: np.random.Generator) -> LearnerState:
        """Take the steps that the newest games paid for. The network learns to correct `table`."""
        lessons = np.flatnonzero(state.experience["flags"] & (TEACHES_VALUE | TEACHES_MOVE))
        count = math.ceil(state.fresh_moves * self._reuse / BATCH) if len(lessons) else 0
        arrays = state.weights, state.average, state.momenta, state.variances
        weights, average, momenta, variances = (np.array(each) for each in arrays)
        slopes = np.zeros_like(weights)
        for step in range(state.steps + 1, state.steps + count + 1):
            if self._is_called_off.is_set():
                raise CancelledError
            batch = lessons[rng.integers(len(lessons), size=BATCH)]
            self._gradient.add(slopes, weights, table, state.experience, batch)
            rate = FIRST_RATE * min(step / WARM_STEPS, 1) / math.sqrt(1 + 3 * step / HALVING_STEPS)
            _adam(weights, slopes, momenta, variances, self._cautions, self._decays, rate)
            share = 1 / min(1 + step / AVERAGED_SHARE, LONGEST_AVERAGE)
            _settle(weights, average, self._limits, share)
        steps = state.steps + count
        return LearnerState(
            weights, average, momenta, variances, state.experience, steps, state.moves_ever
        )


def with_games(state: LearnerState, games: list[Experience]) -> LearnerState:
    fresh = sum(map(len, games))
    moves_ever = state.moves_ever + fresh
    experience = window_of([state.experience, *games], moves_ever)
    return replace(state, experience=experience, moves_ever=moves_ever, fresh_moves=fresh)


@kernel
def _adam(
    weights: Numbers,
    slopes: Numbers,
    momenta: Numbers,
    variances: Numbers,
    cautions: Numbers,
    decays: Numbers,
    rate: float,
) -> None:
    """One step, which clears `slopes`."""
    for index in range(len(weights)):
        # The trifle keeps fading numbers from turning subnormal, which is slow.
        slope = slopes[index] + np.float32(1e-15)
        slopes[index] = 0
        momenta[index] += np.float32(1 - MOMENTUM) * (slope - momenta[index])
        variances[index] += np.float32(1 - VARIANCE_MEMORY) * (slope * slope - variances[index])
        stride = momenta[index] / (np.sqrt(variances[index]) + cautions[index])
        weights[index] -= np.float32(rate) * (stride + decays[index] * weights[index])


@kernel
def _settle(weights: Numbers, average: Numbers, limits: Numbers, share: float) -> None:
    for index in range(len(weights)):
        weights[index] = min(max(weights[index], -limits[index]), limits[index])
        average[index] += np.float32(share) * (weights[index] - average[index])
