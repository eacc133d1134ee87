"""Expression: genes become the integer tables that a search reads.

A gene's weight is `(2 * gene) ** 8`. Useful weights span three orders of magnitude, which would
be a long way in steps of ten per cent. A hidden unit's inputs need a sign, and are linear instead.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evo.board.patterns import PATTERN_COUNT
from evo.genome.features import (
    FAR,
    FEATURE_NAMES,
    FEATURE_STARTS,
    NEARNESS_NAMES,
    PATTERN_FEATURES,
)
from evo.genome.layout import (
    FIRST_GENE,
    GENE_NAMES,
    HIDDEN_UNITS,
    SIDES,
    Genes,
    Kind,
    kind_of,
    value_gene,
)
from evo.jit import kernel

HALF_BITS = 32
HIDDEN_LANES = 2 * HIDDEN_UNITS  # the mover's inputs, then the waiter's

# A move's priority is the sum of four entries of one table, whose parts start here.
ATTACK = 0  # by the pattern that the move makes
DEFENCE = ATTACK + PATTERN_COUNT  # by the pattern that it takes from the opponent
NEAR_LAST = DEFENCE + PATTERN_COUNT  # by its nearness to the last move
NEAR_OWN = NEAR_LAST + FAR + 1  # and to the mover's own before that
PRIORITIES = NEAR_OWN + FAR + 1

WEIGHT_ONE = 64  # fixed point: the integer for a weight of one
INPUT_GAIN = 100
BIAS_GAIN = 10 * INPUT_GAIN
TEMPO_GAIN = 16

WEIGHTS = np.dtype(
    [
        ("hidden", "i4", (PATTERN_COUNT, HIDDEN_LANES)),
        ("values", "i8", PATTERN_COUNT),  # to the side to move in the low half, to the other above
        ("priorities", "i4", PRIORITIES),
        ("biases", "i4", HIDDEN_UNITS),
        ("outputs", "i4", HIDDEN_UNITS),
        ("tempo", "i4"),
        ("is_network", "?"),
    ],
    align=True,
)
Weights: TypeAlias = Any  # a WEIGHTS record

_NUMBERS = {name: number for number, name in enumerate(GENE_NAMES[Kind.NETWORK])}
_SILENT = -1  # the column after the last gene, which expresses as zero


def _loci(rows: list[list[str]]) -> NDArray[np.intp]:
    return np.array([[_NUMBERS.get(name, _SILENT) for name in row] for row in rows])


_UNITS = [f"unit{unit}" for unit in range(HIDDEN_UNITS)]
_MOVER, _WAITER = (_loci([[value_gene(side, name)] for name in FEATURE_NAMES]) for side in SIDES)
_ATTACK = _loci([[f"attack.{name}"] for name in FEATURE_NAMES])
_DEFENCE = _loci([[f"defence.{name}"] for name in FEATURE_NAMES])
_NEARNESS = _loci([[f"{to}.{name}" for name in NEARNESS_NAMES] for to in ("near_last", "near_own")])
_INPUTS = _loci(
    [[f"{u}.{side}.{name}" for side in SIDES for u in _UNITS] for name in FEATURE_NAMES]
)
_BIASES, _OUTPUTS = _loci([[f"{unit}.{part}" for unit in _UNITS] for part in ("bias", "output")])
_OUTPUT_SIGNS = np.resize([1, -1], HIDDEN_UNITS)


def weight_of(genes: Genes) -> Genes:
    # Squaring is exact on every processor, which `**` is not.
    return np.square(np.square(np.square(genes / FIRST_GENE)))


def express(genomes: Genes) -> NDArray[np.void]:
    """One WEIGHTS record for each row of genes."""
    weights = np.zeros(len(genomes), WEIGHTS)
    strengths = _fixed_point(weight_of(genomes))
    weights["tempo"] = strengths[:, _NUMBERS["tempo"]] * TEMPO_GAIN
    values = strengths.take(_MOVER, axis=1) + (strengths.take(_WAITER, axis=1) << HALF_BITS)
    _sum_features(values, weights["values"][..., None])
    for start, loci in ((ATTACK, _ATTACK), (DEFENCE, _DEFENCE)):
        _sum_features(strengths.take(loci, axis=1), weights["priorities"][:, start:, None])
    for start, loci in zip((NEAR_LAST, NEAR_OWN), _NEARNESS, strict=True):
        weights["priorities"][:, start : start + FAR] = strengths[:, loci]
    if kind_of(genomes) is Kind.NETWORK:
        offsets = np.pad(genomes - FIRST_GENE, ((0, 0), (0, 1)))
        weights["is_network"] = True
        weights["biases"] = _fixed_point(offsets[:, _BIASES] * BIAS_GAIN)
        weights["outputs"] = strengths[:, _OUTPUTS] * _OUTPUT_SIGNS
        _sum_features(_fixed_point(offsets.take(_INPUTS, axis=1) * INPUT_GAIN), weights["hidden"])
    return weights


def _fixed_point(numbers: Genes) -> NDArray[np.int64]:
    return np.rint(numbers * WEIGHT_ONE).astype(np.int64, order="C")


@kernel
def _sum_features(by_feature: NDArray[np.int64], by_pattern: NDArray[np.integer]) -> None:
    genomes, _, lanes = by_feature.shape
    for genome in range(genomes):
        for pattern in range(PATTERN_COUNT):
            for lane in range(lanes):
                total = 0
                for index in range(FEATURE_STARTS[pattern], FEATURE_STARTS[pattern + 1]):
                    total += by_feature[genome, PATTERN_FEATURES[index], lane]
                by_pattern[genome, pattern, lane] = total
