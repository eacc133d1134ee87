"""AdamW on batches drawn from the replay buffer, and an average of its steps for play."""

import math

import numpy as np

from evo.board.board import Board
from evo.compiling.jit import kernel
from evo.compiling.simd import paged_copy, paged_zeros
from evo.genome.weights import Weights
from evo.network.float_heads import Floats
from evo.network.layout import LIMITS, ROW_LAYERS, Layers, Network, NetworkShape
from evo.network.windows import SIDE_PARTS
from evo.runs.experience import Experience, no_experience
from evo.runs.history import Row
from evo.runs.learner_state import LearnerState
from evo.runs.settings import Settings
from evo.training.learning.experience import TEACHES_MOVE, TEACHES_VALUE, first_game
from evo.training.learning.gradient import Batch, Objective
from evo.training.learning.growth import first_weights

# These count steps of USUAL_BATCH positions.
USUAL_BATCH = 512
WARM_STEPS = 50
HALVING_STEPS = 6000  # the rate falls with the square root of the steps, and is halved by then
# A network forgets at the pace that it learns. Late in a run that caps its strength, so between
# these steps the rate falls further, to a share at which it remembers many windows of games.
SETTLING_STEPS, SETTLED_SHARE = range(270_000, 370_000), 0.2
INHERITED_STEPS = 100_000  # what a network from an earlier run counts as having taken
LONGEST_AVERAGE = 8000

AVERAGED_SHARE = 16  # the network in play averages the last sixteenth of the steps
MOMENTUM, VARIANCE_MEMORY = 0.9, 0.995

# A single window is seldom seen. Adam would take a full step on every sighting, and learn noise.
WINDOW_EPSILON, EPSILON = 0.03, 1e-4
OTHERS_DECAY = 0.1  # of the windows' weight decay

MEASURED_SHARE, MOST_MEASURED = 8, 2000  # of a generation's moves, one in so many is measured
_RUN = np.dtype([("last", "i8"), ("epsilon", "f4"), ("decay", "f4"), ("limit", "f4")], align=True)


def first_state(start: Network | NetworkShape, rng: np.random.Generator) -> LearnerState:
    """Go on from a network, or start with a silent one."""
    shape = start.shape if isinstance(start, Network) else start
    nothing = np.zeros(shape.weight_count, np.float32)
    if isinstance(start, Network):
        # It skips the bold first steps, and wide variances let it into the rest gently.
        weights, variances, steps = start.as_floats(), nothing + 1, INHERITED_STEPS
    else:
        weights, variances, steps = first_weights(shape, rng), nothing, 0
    return LearnerState(weights, weights, nothing, variances, no_experience(), steps, shape=shape)


def draw_batch(moves: Experience, count: int, rng: np.random.Generator) -> Batch:
    """Positions that teach something. It falls short only where next to none do."""
    batch = np.zeros(0, np.intp)
    for _ in range(16 if len(moves) else 0):
        drawn = rng.integers(len(moves), size=2 * count)
        batch = np.append(batch, drawn[moves["flags"][drawn] & (TEACHES_VALUE | TEACHES_MOVE) != 0])
        if len(batch) >= count:
            break
    return batch[:count]


def rate_share(step: int, stride: float) -> float:
    """Of `learning_rate`, where each step studies `stride` usual batches."""
    share = min(step / WARM_STEPS, 1) / math.sqrt(1 + 3 * step * stride / HALVING_STEPS)
    settled = min(max(step * stride - SETTLING_STEPS.start, 0) / len(SETTLING_STEPS), 1)
    return share * (1 - settled * (1 - SETTLED_SHARE))


class Optimiser:
    def __init__(self, settings: Settings, shape: NetworkShape) -> None:
        board = Board(settings.size, settings.rule)
        self._objective = Objective(board, shape, settings.td_lambda, settings.policy_weight)
        self._settings, self._shape = settings, shape
        # Runs of weights that are treated alike: where each ends, and its three numbers.
        window_epsilon = WINDOW_EPSILON * math.sqrt(settings.batch / USUAL_BATCH)
        decay, places = settings.weight_decay, shape.layers(np.arange(shape.weight_count))
        runs = []
        for name, layer, limit in zip(Layers._fields, places, LIMITS, strict=True):
            if name in ROW_LAYERS:
                for block in layer:
                    runs.append((block[:SIDE_PARTS].max(), window_epsilon, decay, limit))
                    runs.append((block.max(), EPSILON, decay * OTHERS_DECAY, limit))
            elif layer.size:
                runs.append((layer.max(), EPSILON, decay * OTHERS_DECAY, limit))
        self._runs = np.array(runs, _RUN)

    def train(self, state: LearnerState, table: Weights, rng: np.random.Generator) -> LearnerState:
        """Take the steps that the newest games paid for. The network learns to correct `table`."""
        settings = self._settings
        steps = state.steps + math.ceil(state.fresh_moves * settings.reuse / settings.batch)
        arrays = state.weights, state.average, state.momenta, state.variances
        weights, average, momenta, variances = map(paged_copy, arrays)
        gradients, stride = paged_zeros(weights.shape, weights.dtype), settings.batch / USUAL_BATCH
        for step in range(state.steps + 1, steps + 1):
            batch = draw_batch(state.experience, settings.batch, rng)
            self._objective.losses(weights, table, state.experience, batch, gradients)
            rate = settings.learning_rate * rate_share(step, stride)
            share = 1 / min(1 + step / AVERAGED_SHARE, LONGEST_AVERAGE / stride)
            _adam(weights, gradients, momenta, variances, average, self._runs, rate, share)
        learnt = weights, average, momenta, variances
        return LearnerState(*learnt, state.experience, steps, state.moves_ever, shape=self._shape)

    def measure(self, state: LearnerState, table: Weights, rng: np.random.Generator) -> Row:
        """The losses of the network that plays: on the fresh games, and on the rest."""
        moves = state.experience
        cut = first_game(moves, max(len(moves) - state.fresh_moves, 0))
        count = min(math.ceil(state.fresh_moves / MEASURED_SHARE), MOST_MEASURED)
        row: dict[str, float | None] = {"window": len(moves)}
        for prefix, part in (("", moves[cut:]), ("train_", moves[:cut])):
            losses = self._objective.losses(
                state.average, table, part, draw_batch(part, count, rng)
            )
            for name, loss in losses._asdict().items():
                row[prefix + name] = None if math.isnan(loss) else loss
        return row


@kernel
def _adam(
    weights: Floats,
    gradients: Floats,
    momenta: Floats,
    variances: Floats,
    average: Floats,
    runs: np.ndarray,
    rate: float,
    share: float,
) -> None:
    """One step, which clears `gradients`, and moves `average` by `share` toward the result."""
    first = 0
    for run in runs:
        epsilon, decay, limit = run.epsilon, run.decay, run.limit
        for number in range(first, run.last + 1):
            index = np.uint64(number)
            # The trifle keeps fading numbers from turning subnormal, which is slow.
            gradient = gradients[index] + np.float32(1e-15)
            gradients[index] = 0
            momentum, variance, weight = momenta[index], variances[index], weights[index]
            momentum += np.float32(1 - MOMENTUM) * (gradient - momentum)
            variance += np.float32(1 - VARIANCE_MEMORY) * (gradient * gradient - variance)
            weight -= np.float32(rate) * (momentum / (np.sqrt(variance) + epsilon) + decay * weight)
            weight = min(max(weight, -limit), limit)
            momenta[index], variances[index], weights[index] = momentum, variance, weight
            average[index] += np.float32(share) * (weight - average[index])
        first = run.last + 1
