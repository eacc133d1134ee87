"""Genes and features as arrays, and scoring genomes for an optimiser that is not ours."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from numpy.typing import ArrayLike

from evo.api.matches import PlayerLike
from evo.api.training import with_names
from evo.errors import SettingError
from evo.genome.features import FEATURE_MEANS, FEATURE_NAMES, FEATURE_SPREADS
from evo.genome.genome import Genome
from evo.genome.layout import Genes, Kind, Layout, genes_from
from evo.genome.model import Model
from evo.roster import genome_named
from evo.runs.settings import Settings
from evo.training.evaluation import evaluate_with
from evo.training.fitness import Standings
from evo.training.plan import new_settings
from evo.workers.kept import kept_workers


def gene_names(kind: str | Model | Genome = Kind.TABLE, hidden: int | None = None) -> list[str]:
    """The name of each gene, in order: of a `table`, `network` or `learner`, a model or a genome.

    `hidden` is the number of a network's units.
    """
    if isinstance(kind, Model | Genome):
        genome = kind if isinstance(kind, Genome) else Genome(kind.unevolved(), model=kind)
        return list(genome.layout.names)
    named = {"genome": kind, "hidden": hidden}
    (settings := Settings().updated(named)).check_effect(Settings(), [named])
    layout = Layout.usual(settings.genome)
    return list(layout._replace(units=settings.hidden or layout.units).names)


def feature_names() -> list[str]:
    """What a model's `mine` and `theirs` count, in order."""
    return list(FEATURE_NAMES)


def feature_scales() -> tuple[Genes, Genes]:
    """Each count's mean and spread in ordinary games. `(mine - mean) / spread` is near 0 ± 1."""
    return FEATURE_MEANS.copy(), FEATURE_SPREADS.copy()


def evaluate(
    genes: ArrayLike | Sequence[Genome],
    seed: int = 0,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    opponents: Sequence[PlayerLike] | None = None,
    model: Model | None = None,
    **settings: Any,
) -> Standings:
    """Hold one generation's tournament among the rows of `genes`, clipped to their bounds.

    `genes` may also be genomes that share their network or model. Bare learners' genes take the
    network of `start`. `seed` draws the pairings and the openings. Any setting may be a keyword,
    and those about breeding have no effect. The workers stay for the next call.
    """
    overrides, own_players = with_names(settings, opponents)
    rows, first = _rows_in(genes, model)
    if len(rows) < 2:
        raise SettingError("a tournament needs two genomes or more; evo.match can test one")
    layout = first.layout
    given = {"genome": layout.kind, **first.trained_for}
    chosen = new_settings([given, overrides, {"seed": seed, "population": len(rows)}])
    if chosen.genome is not layout.kind:
        raise SettingError(f"these genes make a {layout.kind} genome, not a {chosen.genome}")
    if layout.kind is Kind.LEARNER and not first.network:
        network = genome_named(chosen.start, chosen.rule).network if chosen.start else None
        if not network:
            raise SettingError("a learner is more than its genes; name its run as start=")
        first = replace(first, network=network)
    with kept_workers(workers, scheduler) as pool:
        return evaluate_with(pool, rows, first, chosen, own_players)


def _rows_in(genes: Any, model: Model | None) -> tuple[Genes, Genome]:
    """The genes, and a genome with all that they share."""
    if not (isinstance(genes, Sequence) and genes and all(isinstance(g, Genome) for g in genes)):
        rows = genes_from(genes, "genes", (-1, len(model.unevolved()) if model else -1))
        return rows, Genome(rows[:1].ravel(), model=model)
    if len({(each.network, each.model and each.model.name) for each in genes}) > 1:
        raise SettingError("these genomes differ in network or model; use evo.tournament")
    first = genes[0].using(model)
    return genes_from([each.genes for each in genes], "genes", (-1, len(first.genes))), first
