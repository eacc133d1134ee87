"""Which gene means what. Stored genomes depend on these names and on their order."""

from collections.abc import Iterable
from enum import StrEnum
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evo.errors import SettingError
from evo.genome.features import FEATURE_NAMES, NEARNESS_NAMES
from evo.genome.portable import exp, log
from evo.genome.tuning import PARAMETERS

Genes = NDArray[np.float64]  # one chromosome, or one a row

FIRST_GENE = 0.5
LOWEST_GENE = 0.05
HIGHEST_GENE = 1.5
USUAL_UNITS, MOST_UNITS = 8, 32  # in a hidden layer
MOST_MODEL_GENES = 8192


class Kind(StrEnum):
    TABLE = "table"
    LAYERED = "network"  # the table's genes, then a hidden layer's
    LEARNER = "learner"  # the table's genes, then the search's; it comes with a learnt network
    MODEL = "model"  # the table's genes, then those of a user's function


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
TABLE_GENES = len(_TABLE)
_SEARCH = tuple(parameter.gene_name for parameter in PARAMETERS)
SEARCH_GENES = len(_SEARCH)
FIRST_SEARCH_GENES = 27  # a learner's in version 2 of the files. The rest then read as 0.5

_INPUTS = tuple(f"{side}.{name}" for side in SIDES for name in _SIDED)


class Layout(NamedTuple):
    """The parts of a chromosome after the table's genes, in their order."""

    kind: Kind = Kind.TABLE
    units: int = 0
    model_genes: int = 0
    search_genes: int = 0
    is_raw: bool = False  # its units read plain counts, as in files before version 4

    @classmethod
    def usual(cls, kind: Kind) -> "Layout":
        units = USUAL_UNITS if kind is Kind.LAYERED else 0
        return cls(kind, units, search_genes=SEARCH_GENES if kind is Kind.LEARNER else 0)

    @property
    def names(self) -> tuple[str, ...]:
        return _names(self)

    @property
    def search_start(self) -> int:
        """The first of the search's genes, which come last."""
        return len(self.names) - self.search_genes

    def loci(self, names: Iterable[str]) -> NDArray[np.intp]:
        """Where these genes lie, or ABSENT."""
        numbers = {name: number for number, name in enumerate(self.names)}
        return np.array([numbers.get(name, ABSENT) for name in names], np.intp)


@cache
def _names(layout: Layout) -> tuple[str, ...]:
    parts = ("output", "bias", *(() if layout.is_raw else ("black",)), *_INPUTS)
    units = (f"unit{unit}.{part}" for unit in range(layout.units) for part in parts)
    model = (f"model.{number}" for number in range(layout.model_genes))
    return (*_TABLE, *units, *model, *_SEARCH[: layout.search_genes])


ABSENT = -1  # a gene that does not exist reads as 0.5, and so changes nothing
RAW_LAYER = Layout(Kind.LAYERED, units=8, is_raw=True)
UNIT_GENES = 3 + len(_INPUTS)

# But for a model's, a chromosome's length tells its layout.
_BY_LENGTH = {
    TABLE_GENES: Layout(),
    len(RAW_LAYER.names): RAW_LAYER,
    **{
        TABLE_GENES + count: Layout(Kind.LEARNER, search_genes=count)
        for count in (FIRST_SEARCH_GENES, SEARCH_GENES)
    },
    **{
        TABLE_GENES + units * UNIT_GENES + count: Layout(Kind.LAYERED, units, search_genes=count)
        for units in range(1, MOST_UNITS + 1)
        for count in (0, SEARCH_GENES)
    },
}


def layout_of(genes: Genes, has_model: bool = False) -> Layout:
    length = genes.shape[-1]
    if has_model:
        return Layout(Kind.MODEL, model_genes=length - TABLE_GENES)
    return _BY_LENGTH[length]


def unevolved(kind: Kind = Kind.TABLE) -> Genes:
    return np.full(len(Layout.usual(kind).names), FIRST_GENE)


def genes_at(genomes: Genes, loci: NDArray[np.intp]) -> Genes:
    return np.where(loci == ABSENT, FIRST_GENE, genomes[..., loci])


def rearranged(genomes: Genes, old: Layout, new: Layout) -> Genes:
    """Genes keep their names, and new ones start at 0.5. Those of a raw layer do not carry over."""
    kept = Layout() if old.is_raw and not new.is_raw else old
    return np.ascontiguousarray(genes_at(genomes, kept.loci(new.names)))


def as_kind(genomes: Genes, kind: Kind) -> Genes:
    return rearranged(genomes, layout_of(genomes), Layout.usual(kind))


def bounded(genes: Genes) -> Genes:
    return np.clip(genes, LOWEST_GENE, HIGHEST_GENE)


def genes_from(numbers: ArrayLike, what: str, shape: tuple[int, ...]) -> Genes:
    """A user's numbers as new, bounded genes. -1 in `shape` stands for any length that can be."""
    try:
        genes = np.array(numbers, np.float64, order="C")
    except (TypeError, ValueError):
        raise SettingError(f"{what} must be an array of numbers") from None
    rows = [] if len(shape) == 1 else ["genomes" if shape[0] < 0 else str(shape[0])]
    has_rows = genes.ndim == len(shape) and shape[:-1] in ((-1,), genes.shape[:-1])
    if not has_rows or genes.shape[-1] not in (_BY_LENGTH if shape[-1] < 0 else shape[-1:]):
        width = "len(evo.gene_names(…))" if shape[-1] < 0 else str(shape[-1])
        found = " × ".join(map(str, genes.shape)) or f"{numbers!r:.40}"
        raise SettingError(
            f"{what} must be an array of {' × '.join([*rows, width])} genes, not {found}"
        )
    if not np.isfinite(genes).all():
        raise SettingError(f"{what} must hold no NaN or infinity")
    return bounded(genes)


def centre_of(genomes: Genes) -> Genes:
    """The geometric mean of some genomes, gene by gene."""
    return bounded(exp(log(genomes / FIRST_GENE).mean(axis=0)) * FIRST_GENE)
