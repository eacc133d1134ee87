"""Expression: genes become the integer tables that a search reads.

With x for twice a gene, a shape weighs x ** 8: useful weights span three orders of magnitude, a
long way in steps of ten per cent. A pair weighs the product of its shapes and its own x ** 4. So a
few genes settle the outline, and the rest refine it. The initiative gene multiplies a weight by x
for the side to move and divides it for the other; the attack and defence genes give x ** 4 in the
order of moves. A hidden unit's inputs need a sign, and are linear in the gene. A search gene
multiplies its usual number by x ** 4, or is linear where that number is 0.
"""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evo.board.patterns import PATTERN_COUNT
from evo.compiling.jit import kernel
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
    PURPOSES,
    ROLES,
    SIDES,
    TABLE_GENES,
    Genes,
    Kind,
    as_kind,
    kind_of,
)
from evo.genome.tuning import NOTCH, PARAMETERS, RANGE, TUNING, USUAL

HALF_BITS = 32
HIDDEN_LANES = 2 * HIDDEN_UNITS  # the mover's inputs, then the waiter's

# A move's priority is the sum of four entries of one table, whose parts start here.
ATTACK = 0  # by the pattern that the move makes
DEFENCE = ATTACK + PATTERN_COUNT  # by the pattern that it takes from the opponent
NEAR_LAST = DEFENCE + PATTERN_COUNT  # by its nearness to the last move
NEAR_OWN = NEAR_LAST + FAR + 1  # and to the mover's own before that
PRIORITIES = NEAR_OWN + FAR + 1

WEIGHT_ONE = 64  # fixed point: the integer for a weight of one
MAX_WEIGHT = 2000  # keeps a whole board's sum within HALF_BITS
INPUT_GAIN = 20
BIAS_GAIN = 500
TEMPO_GAIN = 16

WEIGHTS = np.dtype(
    [
        ("hidden", "i4", (PATTERN_COUNT, HIDDEN_LANES)),
        ("values", "i8", PATTERN_COUNT),  # to the side to move in the low half, to the other above
        ("priorities", "i4", PRIORITIES),
        ("biases", "i4", HIDDEN_UNITS),
        ("outputs", "i4", HIDDEN_UNITS),
        ("tuning", TUNING),
        ("tempo", "i4"),
        ("has_hidden_layer", "?"),
    ],
    align=True,
)
Weights: TypeAlias = Any  # a WEIGHTS record

_NUMBERS = {name: number for number, name in enumerate(GENE_NAMES[Kind.LAYERED])}
_ABSENT = -1  # a gene that does not exist reads as 0.5, and so changes nothing


def _loci(names: Iterable[str]) -> NDArray[np.intp]:
    return np.array([_NUMBERS.get(name, _ABSENT) for name in names])


_UNITS = [f"unit{unit}" for unit in range(HIDDEN_UNITS)]
_FIRST_SHAPES = _loci(f"weight.{name.partition('+')[0]}" for name in FEATURE_NAMES)
_SECOND_SHAPES = _loci(f"weight.{name.partition('+')[2]}" for name in FEATURE_NAMES)
_PAIRS = _loci(f"weight.{name}" if "+" in name else "" for name in FEATURE_NAMES)
_INITIATIVE = _loci(f"initiative.{name}" for name in FEATURE_NAMES)
_PURPOSES = {role: _loci(f"{role}.{name}" for name in FEATURE_NAMES) for role in PURPOSES}
_NEARNESS = {
    NEAR_LAST: _loci(f"near_last.{name}" for name in NEARNESS_NAMES),
    NEAR_OWN: _loci(f"near_own.{name}" for name in NEARNESS_NAMES),
}
_INPUTS = _loci(
    f"{unit}.{side}.{name}" for name in FEATURE_NAMES for side in SIDES for unit in _UNITS
).reshape(-1, HIDDEN_LANES)
_BIASES = _loci(f"{unit}.bias" for unit in _UNITS)
_OUTPUTS = _loci(f"{unit}.output" for unit in _UNITS)
_SEARCH = TABLE_GENES + np.arange(len(USUAL))
_USUAL, _NOTCHES = np.array([(each.usual, each.notch) for each in PARAMETERS]).T
_OUTPUT_SIGNS = np.resize([1, -1], HIDDEN_UNITS)


def _table_powers() -> NDArray[np.int64]:
    loci = np.arange(TABLE_GENES)
    is_factor = np.isin(loci, np.concatenate([_PAIRS, *_PURPOSES.values()]))
    return np.select([np.isin(loci, _INITIATIVE), is_factor], [1, 4], default=8)


TABLE_POWERS = _table_powers()  # the power of x by which each of the table's genes acts


def _genes_at(genomes: Genes, loci: NDArray[np.intp]) -> Genes:
    return np.where(loci == _ABSENT, FIRST_GENE, genomes[..., loci])


def _fourth_power(genomes: Genes, loci: NDArray[np.intp]) -> Genes:
    # Squaring gives the same bits on every processor, which `**` does not.
    return np.square(np.square(_genes_at(genomes, loci) / FIRST_GENE))


def _eighth_power(genomes: Genes, loci: NDArray[np.intp]) -> Genes:
    return np.square(_fourth_power(genomes, loci))


def feature_weights(genomes: Genes, role: str) -> Genes:
    """The weight of each of FEATURE_NAMES in one of ROLES, for one genome or for each row."""
    outline = _eighth_power(genomes, _FIRST_SHAPES) * _eighth_power(genomes, _SECOND_SHAPES)
    if role in PURPOSES:
        factor = _fourth_power(genomes, _PURPOSES[role])
    else:
        initiative = _genes_at(genomes, _INITIATIVE) / FIRST_GENE
        factor = initiative if role == "mover" else 1 / initiative
    return np.minimum(outline * _fourth_power(genomes, _PAIRS) * factor, MAX_WEIGHT)


def search_numbers(genomes: Genes) -> NDArray[np.int32]:
    """For each learner, a row of the numbers that PARAMETERS names."""
    genomes = as_kind(genomes, Kind.LEARNER)
    factors = _fourth_power(genomes, _SEARCH).clip(1 / RANGE, RANGE)
    scaled = np.ceil(_USUAL * factors - 0.5).clip(1)
    added = np.rint(_NOTCHES * (genomes[:, _SEARCH] - FIRST_GENE) / NOTCH)
    return np.ascontiguousarray(np.where(_USUAL, scaled, added), np.int32)


def express(genomes: Genes) -> NDArray[np.void]:
    """One WEIGHTS record for each row of genes."""
    weights = np.zeros(len(genomes), WEIGHTS)
    weights["tuning"] = tuple(USUAL.values())
    mover, waiter, attack, defence = (
        _fixed_point(feature_weights(genomes, role)[..., None]) for role in ROLES
    )
    weights["tempo"] = _fixed_point(_eighth_power(genomes, _loci(["tempo"]))[:, 0] * TEMPO_GAIN)
    _sum_features(mover + (waiter << HALF_BITS), weights["values"][..., None])
    _sum_features(attack, weights["priorities"][:, ATTACK:, None])
    _sum_features(defence, weights["priorities"][:, DEFENCE:, None])
    for start, loci in _NEARNESS.items():
        weights["priorities"][:, start : start + FAR] = _fixed_point(_eighth_power(genomes, loci))
    if kind_of(genomes) is Kind.LEARNER:
        weights["tuning"] = search_numbers(genomes).view(TUNING)[:, 0]
    if kind_of(genomes) is Kind.LAYERED:
        weights["has_hidden_layer"] = True
        weights["biases"] = _fixed_point((genomes[:, _BIASES] - FIRST_GENE) * BIAS_GAIN)
        weights["outputs"] = _fixed_point(_fourth_power(genomes, _OUTPUTS)) * _OUTPUT_SIGNS
        inputs = _fixed_point((_genes_at(genomes, _INPUTS) - FIRST_GENE) * INPUT_GAIN)
        _sum_features(inputs, weights["hidden"])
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
