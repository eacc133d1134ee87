"""Expression: genes become the integer tables that a search reads.

With x for twice a gene, a shape weighs x ** 8: useful weights span three orders of magnitude, a
long way in steps of ten per cent. A pair weighs the product of its shapes and its own x ** 4. So a
few genes settle the outline, and the rest refine it. The initiative gene multiplies a weight by x
for the side to move and divides it for the other; the attack and defence genes give x ** 4 in the
order of moves. A search gene multiplies its usual number by x ** 4, or is linear where that number
is 0.
"""

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evo.board.patterns import PATTERN_COUNT
from evo.compiling.jit import kernel
from evo.compiling.simd import LANES
from evo.genome.features import (
    FAR,
    FEATURE_NAMES,
    FEATURE_STARTS,
    NEARNESS_NAMES,
    PATTERN_FEATURES,
)
from evo.genome.hidden_layer import BLOCK, MOST_BLOCKS, express_layer, fixed_point
from evo.genome.layout import (
    ABSENT,
    FIRST_GENE,
    MOST_MODEL_GENES,
    PURPOSES,
    ROLES,
    TABLE_GENES,
    Genes,
    Layout,
    genes_at,
    layout_of,
)
from evo.genome.tuning import FARTHEST_DEPTHS, NOTCH, PARAMETERS, RANGE, TUNING, USUAL

HALF_BITS = 32

# A move's priority is the sum of four entries of one table, whose parts start here.
ATTACK = 0  # by the pattern that the move makes
DEFENCE = ATTACK + PATTERN_COUNT  # by the pattern that it takes from the opponent
NEAR_LAST = DEFENCE + PATTERN_COUNT  # by its nearness to the last move
NEAR_OWN = NEAR_LAST + FAR + 1  # and to the mover's own before that
PRIORITIES = NEAR_OWN + FAR + 1

MAX_WEIGHT = 2000  # keeps a whole board's sum within HALF_BITS
TEMPO_GAIN = 16

WEIGHTS = np.dtype(
    [
        ("blocks", BLOCK, MOST_BLOCKS),  # of the hidden layer
        # To the side to move in the low half, and to the other above.
        ("feature_values", "i8", len(FEATURE_NAMES)),
        ("values", "i8", PATTERN_COUNT),
        ("priorities", "i4", PRIORITIES),
        ("tuning", TUNING),
        ("tempo", "i4"),
        ("block_count", "i4"),
        ("reads_counts", "?"),  # a hidden layer does, and a model
        ("model", "i8"),  # the address of its compiled function, or 0
        ("model_genes", "f8", MOST_MODEL_GENES),
    ],
    align=True,
)
Weights: TypeAlias = Any  # a WEIGHTS record

_loci = Layout().loci
_FIRST_SHAPES = _loci(f"weight.{name.partition('+')[0]}" for name in FEATURE_NAMES)
_SECOND_SHAPES = _loci(f"weight.{name.partition('+')[2]}" for name in FEATURE_NAMES)
_PAIRS = _loci(f"weight.{name}" if "+" in name else "" for name in FEATURE_NAMES)
_INITIATIVE = _loci(f"initiative.{name}" for name in FEATURE_NAMES)
_PURPOSES = {role: _loci(f"{role}.{name}" for name in FEATURE_NAMES) for role in PURPOSES}
_NEARNESS = {
    NEAR_LAST: _loci(f"near_last.{name}" for name in NEARNESS_NAMES),
    NEAR_OWN: _loci(f"near_own.{name}" for name in NEARNESS_NAMES),
}
_USUAL, _NOTCHES = np.array([(each.usual, each.notch) for each in PARAMETERS]).T
_CEILINGS = [USUAL[name] if name in FARTHEST_DEPTHS else np.inf for name in USUAL]
_TEMPO = _loci(["tempo"])


def _table_powers() -> NDArray[np.int64]:
    loci = np.arange(TABLE_GENES)
    is_factor = np.isin(loci, np.concatenate([_PAIRS, *_PURPOSES.values()]))
    return np.select([np.isin(loci, _INITIATIVE), is_factor], [1, 4], default=8)


TABLE_POWERS = _table_powers()  # the power of x by which each of the table's genes acts


def _fourth_power(genomes: Genes, loci: NDArray[np.intp]) -> Genes:
    # Squaring gives the same bits on every processor, which `**` does not.
    return np.square(np.square(genes_at(genomes, loci) / FIRST_GENE))


def _eighth_power(genomes: Genes, loci: NDArray[np.intp]) -> Genes:
    return np.square(_fourth_power(genomes, loci))


def feature_weights(genomes: Genes, role: str) -> Genes:
    """The weight of each of FEATURE_NAMES in one of ROLES, for one genome or for each row."""
    outline = _eighth_power(genomes, _FIRST_SHAPES) * _eighth_power(genomes, _SECOND_SHAPES)
    if role in PURPOSES:
        factor = _fourth_power(genomes, _PURPOSES[role])
    else:
        initiative = genes_at(genomes, _INITIATIVE) / FIRST_GENE
        factor = initiative if role == "mover" else 1 / initiative
    return np.minimum(outline * _fourth_power(genomes, _PAIRS) * factor, MAX_WEIGHT)


def search_numbers(genomes: Genes, layout: Layout) -> NDArray[np.int32]:
    """For each genome, a row of the numbers that PARAMETERS names."""
    places = np.arange(len(USUAL))
    loci = np.where(places < layout.search_genes, layout.search_start + places, ABSENT)
    factors = _fourth_power(genomes, loci).clip(1 / RANGE, RANGE)
    scaled = np.ceil(_USUAL * factors - 0.5).clip(1, _CEILINGS)
    added = np.rint(_NOTCHES * (genes_at(genomes, loci) - FIRST_GENE) / NOTCH)
    return np.ascontiguousarray(np.where(_USUAL, scaled, added), np.int32)


def express(genomes: Genes, model: int = 0) -> NDArray[np.void]:
    """One WEIGHTS record for each row of genes. `model` is the address of their model's code."""
    layout, weights = layout_of(genomes, bool(model)), np.zeros(len(genomes), WEIGHTS)
    mover, waiter, attack, defence = (fixed_point(feature_weights(genomes, role)) for role in ROLES)
    weights["tempo"] = fixed_point(_eighth_power(genomes, _TEMPO)[:, 0] * TEMPO_GAIN)
    weights["feature_values"] = values = mover + (waiter << HALF_BITS)
    _sum_features(values, weights["values"])
    _sum_features(attack, weights["priorities"][:, ATTACK:])
    _sum_features(defence, weights["priorities"][:, DEFENCE:])
    for start, loci in _NEARNESS.items():
        weights["priorities"][:, start : start + FAR] = fixed_point(_eighth_power(genomes, loci))
    weights["tuning"] = search_numbers(genomes, layout).view(TUNING)[:, 0]
    if layout.units:
        express_layer(genomes, layout, weights["blocks"])
    weights["block_count"] = math.ceil(layout.units / LANES)
    weights["reads_counts"], weights["model"] = bool(layout.units or model), model
    weights["model_genes"][:, : layout.model_genes] = genomes[:, TABLE_GENES:][
        :, : layout.model_genes
    ]
    return weights


@kernel
def _sum_features(by_feature: NDArray[np.int64], by_pattern: NDArray[np.integer]) -> None:
    for genome in range(len(by_feature)):
        for pattern in range(PATTERN_COUNT):
            total = 0
            for index in range(FEATURE_STARTS[pattern], FEATURE_STARTS[pattern + 1]):
                total += by_feature[genome, PATTERN_FEATURES[index]]
            by_pattern[genome, pattern] = total
