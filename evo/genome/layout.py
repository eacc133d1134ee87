"""Which gene means what. Stored genomes depend on these names and on their order."""

from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from evo.genome.features import FEATURE_NAMES, NEARNESS_NAMES

Genes = NDArray[np.float64]  # one chromosome, or one a row

FIRST_GENE = 0.5
LOWEST_GENE = 0.05
HIGHEST_GENE = 1.5
HIDDEN_UNITS = 8


class Kind(StrEnum):
    TABLE = "table"
    NETWORK = "network"  # the table's genes, then a hidden layer's


# An empty board is full of ones. Weighing them alike for both sides makes them cancel on any size.
SHARED_FEATURES = ("closed_one", "open_one")
SIDES = ("mover", "waiter")


def value_gene(side: str, feature: str) -> str:
    return f"both.{feature}" if feature in SHARED_FEATURES else f"{side}.{feature}"


_VALUE = dict.fromkeys(value_gene(side, name) for side in SIDES for name in FEATURE_NAMES)
_ORDER = [f"{purpose}.{name}" for purpose in ("attack", "defence") for name in FEATURE_NAMES]
_NEAR = [f"{move}.{name}" for move in ("near_last", "near_own") for name in NEARNESS_NAMES]
_HIDDEN = [
    f"unit{unit}.{name}"
    for unit in range(HIDDEN_UNITS)
    for name in ("output", "bias", *(name for name in _VALUE if not name.startswith("both.")))
]

GENE_NAMES = {
    Kind.TABLE: ("tempo", *_VALUE, *_ORDER, *_NEAR),
    Kind.NETWORK: ("tempo", *_VALUE, *_ORDER, *_NEAR, *_HIDDEN),
}


def kind_of(genes: Genes) -> Kind:
    return next(kind for kind, names in GENE_NAMES.items() if len(names) == genes.shape[-1])


def unevolved(kind: Kind = Kind.TABLE) -> Genes:
    return np.full(len(GENE_NAMES[kind]), FIRST_GENE)


def bounded(genes: Genes) -> Genes:
    return np.clip(genes, LOWEST_GENE, HIGHEST_GENE)


def centre_of(genomes: Genes) -> Genes:
    """The geometric mean of some genomes, gene by gene."""
    centre: Genes = np.exp(np.log(genomes / FIRST_GENE).mean(axis=0)) * FIRST_GENE
    return bounded(centre)
