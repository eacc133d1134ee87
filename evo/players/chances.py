"""Scores as chances of winning. The measurement `winning_chances.py` fits the scales."""

import math
from typing import NamedTuple

import numpy as np

from evo.board.rules import Colour, Rule
from evo.compiling.jit import inlined, integer, unsigned
from evo.genome.features import FEATURE_NAMES
from evo.genome.genome import Genome
from evo.genome.hidden_layer import WEIGHT_ONE
from evo.genome.weights import feature_weights
from evo.network.layout import VALUE_SCALE
from evo.search.state import PROVEN

# By rule: the score at which the odds are about e to 1, and how far scores flatter Black, in those
# units. A table's scale is in its own units, since its weights can drift together.
LEARNER_ODDS = {Rule.FREESTYLE: (204, 0.0), Rule.STANDARD: (240, 0.12), Rule.RENJU: (204, 0.22)}
TABLE_ODDS = {Rule.FREESTYLE: (0.64, 0.0), Rule.STANDARD: (0.54, 0.11), Rule.RENJU: (0.56, 0.3)}

QUIET_SHAPES = ("open_two", "wide_two", "free_two", "closed_three")
DOUBT = 0.01  # what is left to either side until the search sees the end


def _logistic(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)


# Training reads every genome's scores on one scale, and in integers.
CERTAIN = 1 << 12  # a chance of one
LAMBDA_ONE = 256
VALUE_RANGE = 8 * VALUE_SCALE
_VALUES = range(-VALUE_RANGE, VALUE_RANGE + 1)
CHANCES = np.array([round(CERTAIN * _logistic(value / VALUE_SCALE)) for value in _VALUES], np.int32)


@inlined
def chance_of(value: int) -> int:
    return integer(CHANCES[unsigned(min(max(value, -VALUE_RANGE), VALUE_RANGE) + VALUE_RANGE)])


@inlined
def td_target(own_chance: int, next_target: int, td_lambda: int) -> int:
    """TD(λ): the mover's target, from its own chance and the other side's a move later."""
    blend = td_lambda * (CERTAIN - next_target) + (LAMBDA_ONE - td_lambda) * own_chance
    return (blend + LAMBDA_ONE // 2) // LAMBDA_ONE


class Odds(NamedTuple):
    """How one genome's scores read, for one colour under one rule."""

    scale: float
    lead: float = 0  # what the mover has, in log odds, at a score of 0

    def chance(self, score: int) -> float:
        if abs(score) >= PROVEN:
            return float(score > 0)
        return DOUBT + (1 - 2 * DOUBT) * _logistic(score / self.scale + self.lead)


def odds_of(genome: Genome, rule: Rule = Rule.FREESTYLE, mover: Colour = Colour.BLACK) -> Odds:
    scale, flattery = (TABLE_ODDS if genome.network is None else LEARNER_ODDS)[rule]
    scale *= unit_of(genome) if genome.network is None else 1
    return Odds(scale, -flattery if mover is Colour.BLACK else flattery)


def unit_of(genome: Genome) -> float:
    """What a table gives, on average, for the shapes that make up a quiet position's score."""
    weights = feature_weights(genome.genes, "mover")[list(map(FEATURE_NAMES.index, QUIET_SHAPES))]
    return max(float(WEIGHT_ONE * weights.mean()), 1)


def percent(chance: float) -> str:
    return f"{chance:.0%}"
