"""Scores as chances of winning. `experiments/winning_chances.py` fits and checks the scales."""

import math

from evo.genome.features import FEATURE_NAMES
from evo.genome.genome import Genome
from evo.genome.weights import WEIGHT_ONE, feature_weights
from evo.search.state import PROVEN

# A scale is the score at which the odds are about e to 1.
LEARNER_SCALE = 293
TABLE_SCALE = 0.61  # in a table's own units, since its weights can drift together

QUIET_SHAPES = ("open_two", "wide_two", "free_two", "closed_three")
DOUBT = 0.01  # what is left to either side until the search sees the end


def scale_of(genome: Genome) -> float:
    return TABLE_SCALE * unit_of(genome) if genome.network is None else LEARNER_SCALE


def unit_of(genome: Genome) -> float:
    """What a table gives, on average, for the shapes that make up a quiet position's score."""
    weights = feature_weights(genome.genes, "mover")[list(map(FEATURE_NAMES.index, QUIET_SHAPES))]
    return max(float(WEIGHT_ONE * weights.mean()), 1)


def chance_at(score: int, scale: float) -> float:
    if abs(score) >= PROVEN:
        return float(score > 0)
    return 0.5 + (0.5 - DOUBT) * math.tanh(score / scale / 2)


def percent(chance: float) -> str:
    return f"{chance:.0%}"
