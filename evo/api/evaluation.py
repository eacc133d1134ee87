"""Scoring genomes for an optimiser that is not ours."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import ArrayLike

from evo.api.matches import PlayerLike
from evo.api.training import with_names
from evo.errors import SettingError
from evo.genome.layout import GENE_NAMES, Kind, genes_from, kind_of
from evo.runs.settings import Settings
from evo.training.evaluation import evaluate_with
from evo.training.fitness import Standings
from evo.workers.kept import kept_workers


def gene_names(kind: str = Kind.TABLE) -> list[str]:
    """The name of each gene of a `table`, `network` or `learner` genome, in order."""
    return list(GENE_NAMES[Settings().updated({"genome": kind}).genome])


def evaluate(
    genes: ArrayLike,
    seed: int = 0,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    opponents: Sequence[PlayerLike] | None = None,
    **settings: Any,
) -> Standings:
    """Hold one generation's tournament among the rows of `genes`, clipped to their bounds.

    `seed` draws the pairings and the openings. Any setting may be a keyword, and those about
    breeding have no effect. The workers stay for the next call.
    """
    rows = genes_from(genes, "genes", (-1, -1))
    if len(rows) < 2:
        raise SettingError("a tournament needs two genomes or more; evo.match can test one")
    overrides, own_players = with_names(settings, opponents)
    kind = kind_of(rows)
    chosen = Settings(genome=kind).updated(overrides | {"seed": seed, "population": len(rows)})
    if chosen.genome is not kind:
        raise SettingError(f"{rows.shape[1]} genes make a {kind} genome, not a {chosen.genome}")
    with kept_workers(workers, scheduler) as pool:
        return evaluate_with(pool, rows, chosen, own_players)
