"""Which gene means what. Stored genomes depend on these names and on their order."""

from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evo.errors import SettingError
from evo.genome.features import FEATURE_NAMES, NEARNESS_NAMES
from evo.genome.tuning import PARAMETERS

Genes = NDArray[np.float64]  # one chromosome, or one a row

FIRST_GENE = 0.5
LOWEST_GENE = 0.05
HIGHEST_GENE = 1.5
HIDDEN_UNITS = 8


class Kind(StrEnum):
    TABLE = "table"
    LAYERED = "network"  # the table's genes, then a hidden layer's
    LEARNER = "learner"  # the table's genes, then the search's; it comes with a learnt network


SIDES = ("mover", "waiter")  # the side to move and the other, in a position's value
PURPOSES = ("attack", "defence")  # what a move makes and what it prevents, in the order of moves
ROLES = (*SIDES, *PURPOSES)

# An empty board is full of ones. They weigh the same for both sides, so they cancel on any size.
_SIDED = [name for name in FEATURE_NAMES if name not in ("closed_one", "open_one")]

_TABLE = (
    "tempo",
    *(f"weight.{name}" for name in FEATURE_NAMES),
    *(f"initiative.{name}" for name in _SIDED),
    *(f"{purpose}.{name}" for purpose in PURPOSES for name in FEATURE_NAMES),
    *(f"{move}.{name}" for move in ("near_last", "near_own") for name in NEARNESS_NAMES),
)
_UNIT = ("output", "bias", *(f"{side}.{name}" for side in SIDES for name in _SIDED))
_HIDDEN = tuple(f"unit{unit}.{name}" for unit in range(HIDDEN_UNITS) for name in _UNIT)
_SEARCH = tuple(parameter.gene_name for parameter in PARAMETERS)
GENE_NAMES = {Kind.TABLE: _TABLE, Kind.LAYERED: _TABLE + _HIDDEN, Kind.LEARNER: _TABLE + _SEARCH}
TABLE_GENES = len(_TABLE)

# A learner's chromosome may end here, as in version 2 of the files. The rest then read as 0.5.
SHORT_LEARNER = TABLE_GENES + 27
KINDS = {len(names): kind for kind, names in GENE_NAMES.items()} | {SHORT_LEARNER: Kind.LEARNER}


def kind_of(genes: Genes) -> Kind:
    return KINDS[genes.shape[-1]]


def unevolved(kind: Kind = Kind.TABLE) -> Genes:
    return np.full(len(GENE_NAMES[kind]), FIRST_GENE)


def as_kind(genomes: Genes, kind: Kind) -> Genes:
    """Keep the table's genes. Those of another kind are dropped, and new ones start at 0.5."""
    kept = genomes if kind_of(genomes) is kind else genomes[:, :TABLE_GENES]
    added = len(GENE_NAMES[kind]) - kept.shape[1]
    return np.pad(kept, ((0, 0), (0, added)), constant_values=FIRST_GENE)


def bounded(genes: Genes) -> Genes:
    return np.clip(genes, LOWEST_GENE, HIGHEST_GENE)


def genes_from(numbers: ArrayLike, what: str, shape: tuple[int, ...]) -> Genes:
    """A user's numbers as new, bounded genes. -1 in `shape` stands for any length that can be."""
    try:
        genes = np.array(numbers, np.float64, order="C")
    except (TypeError, ValueError):
        raise SettingError(f"{what} must be an array of numbers") from None
    rows = [] if len(shape) == 1 else ["genomes" if shape[0] < 0 else str(shape[0])]
    widths = [len(names) for names in GENE_NAMES.values()] if shape[-1] < 0 else [shape[-1]]
    has_rows = genes.ndim == len(shape) and shape[:-1] in ((-1,), genes.shape[:-1])
    if not has_rows or genes.shape[-1] not in (KINDS if shape[-1] < 0 else widths):
        wanted = " or ".join(" × ".join([*rows, str(width)]) for width in widths)
        found = " × ".join(map(str, genes.shape)) or f"{numbers!r:.40}"
        raise SettingError(f"{what} must be an array of {wanted} genes, not {found}")
    if not np.isfinite(genes).all():
        raise SettingError(f"{what} must hold no NaN or infinity")
    return bounded(genes)


def centre_of(genomes: Genes) -> Genes:
    """The geometric mean of some genomes, gene by gene."""
    centre: Genes = np.exp(np.log(genomes / FIRST_GENE).mean(axis=0)) * FIRST_GENE
    return bounded(centre)
