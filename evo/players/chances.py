"""Scores as chances of winning. The measurement `winning_chances.py` fits the scales."""

import math
from typing import NamedTuple

from evo.board.rules import Colour, Rule
from evo.genome.features import FEATURE_NAMES
from evo.genome.genome import Genome
from evo.genome.hidden_layer import WEIGHT_ONE
from evo.genome.layout import FIRST_GENE, TABLE_GENES
from evo.genome.weights import feature_weights
from evo.search.state import PROVEN

# By rule: the score at which the odds are about e to 1, and how far scores flatter Black, in those
# units. A plain table's scale is in its own units, since its weights can drift together.
FIXED_ODDS = {Rule.FREESTYLE: (306, 0.06), Rule.STANDARD: (325, 0.09), Rule.RENJU: (274, 0.46)}
TABLE_ODDS = {Rule.FREESTYLE: (0.64, 0.0), Rule.STANDARD: (0.54, 0.11), Rule.RENJU: (0.56, 0.3)}

QUIET_SHAPES = ("open_two", "wide_two", "free_two", "closed_three")
DOUBT = 0.01  # what is left to either side until the search sees the end


def logistic(log_odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(log_odds / 2)


class Odds(NamedTuple):
    """How one genome's scores read, for one colour under one rule."""

    scale: float
    lead: float = 0  # what the mover has, in log odds, at a score of 0

    def chance(self, score: int) -> float:
        if abs(score) >= PROVEN:
            return float(score > 0)
        return DOUBT + (1 - 2 * DOUBT) * logistic(score / self.scale + self.lead)


def odds_of(genome: Genome, rule: Rule = Rule.FREESTYLE, mover: Colour = Colour.BLACK) -> Odds:
    scale, flattery = (TABLE_ODDS if _is_plain_table(genome) else FIXED_ODDS)[rule]
    return Odds(scale * unit_of(genome), -flattery if mover is Colour.BLACK else flattery)


def _is_plain_table(genome: Genome) -> bool:
    """A network, a layer or a model is trained on games' results, which fix its scale."""
    is_silent = genome.layout.is_raw or bool((genome.genes[TABLE_GENES:] == FIRST_GENE).all())
    return is_silent and not genome.network


def unit_of(genome: Genome) -> float:
    """The unit of a genome's scale. A plain table's is its mean weight for the quiet shapes."""
    if not _is_plain_table(genome):
        return 1
    weights = feature_weights(genome.genes, "mover")[list(map(FEATURE_NAMES.index, QUIET_SHAPES))]
    return max(float(WEIGHT_ONE * weights.mean()), 1)


def percent(chance: float) -> str:
    return f"{chance:.0%}"
