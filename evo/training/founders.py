"""A new run's first population, and what else it inherits from the source that it starts from."""

from collections.abc import Sequence
from itertools import dropwhile
from typing import NamedTuple

import numpy as np

from evo.board.rules import Rule
from evo.errors import SettingError
from evo.genome.genome import Genome
from evo.genome.layout import RAW_LAYER, SEARCH_GENES, Genes, Kind, Layout, rearranged
from evo.genome.model import Model
from evo.network.layout import SHAPE_SETTINGS, Network
from evo.roster import game_for, genome_named, population_named
from evo.runs.run import Run
from evo.runs.settings import Layer, Settings
from evo.training.learning.growth import grown
from evo.training.learning.optimiser import SETTLED_SHARE

# By this generation, `long` has reached its deepest games and its rate has settled. A genome's file
# does not state its age, so it is taken to be this old.
MATURE_AGE = 4000


class Founders(NamedTuple):
    genes: Genes
    network: Network | None
    run: Run | None = None  # that they come from
    generation: int = 0


def inheritance(named: Settings, layers: Sequence[Layer]) -> Layer:
    """The kind of genome that `start` names, the game that it was trained for, and its age."""
    if named.start is None:
        return {}
    (source,), run, generation = _source(named.start, named.rule, 1)
    layout, (size, rule) = source.layout, game_for([named.start])
    hidden = layout.units if layout.units and not layout.is_raw else None
    inherited = {"genome": layout.kind, "hidden": hidden, "size": size, "rule": rule}
    stays_learner = source.network and Settings().updated(inherited, *layers).genome is Kind.LEARNER
    if not stays_learner or _names_first_nodes(layers):
        return inherited
    # The shallow games and bold steps of a run's youth would undo what a long run has taught.
    age = run.settings.head_start + generation if run else MATURE_AGE
    rate = Settings().learning_rate * (SETTLED_SHARE if age >= MATURE_AGE else 1)
    return inherited | {"head_start": age, "learning_rate": round(rate, 6)}


def _names_first_nodes(layers: Sequence[Layer]) -> bool:
    """Whoever names `nodes` with `start`, or after it, means the run to begin with so many."""
    return any("nodes" in layer for layer in dropwhile(lambda it: "start" not in it, layers))


def founders_for(settings: Settings, model: Model | None = None) -> Founders:
    """Another run's population, fittest first, or copies of one genome."""
    name = settings.start or "unevolved"
    genomes, run, generation = _source(name, settings.rule, settings.population)
    source, layout = genomes[0], _layout_for(settings, model)
    network = source.network if settings.genome is Kind.LEARNER else None
    network = network and grown(network, np.random.default_rng(settings.seed))
    for part, theirs in zip(SHAPE_SETTINGS, network.shape if network else (), strict=False):
        if (width := getattr(settings, part)) not in (None, theirs):
            raise SettingError(f"{part} cannot be {width}: the network of {name} has {theirs}")
    if 0 < layout.units < source.layout.units and not source.layout.is_raw:
        raise SettingError(
            f"hidden cannot be {layout.units}: {name} has {source.layout.units} units"
        )
    if source.model:
        source.using(model)  # another model's genes would mean nothing
    if layout.units and source.layout.units:  # which has been playing with them
        layout = layout._replace(search_genes=layout.search_genes or source.layout.search_genes)
    genes = rearranged(np.array([genome.genes for genome in genomes]), source.layout, layout)
    return Founders(genes[np.arange(settings.population) % len(genes)], network, run, generation)


def _source(name: str, rule: Rule, count: int) -> tuple[list[Genome], Run | None, int]:
    run, generation, is_whole = population_named(name)
    if run and is_whole:
        return run.checkpoint(generation).fittest(count), run, generation
    return [genome_named(name, rule)], run, generation


def _layout_for(settings: Settings, model: Model | None) -> Layout:
    if model:
        return Layout(Kind.MODEL, model_genes=model.genes)
    if settings.genome is not Kind.LAYERED:
        return Layout.usual(settings.genome)
    if settings.hidden is None:
        return RAW_LAYER
    # Only mirrored pairs that meet can judge the search's genes. Elsewhere they would drift.
    return Layout(Kind.LAYERED, settings.hidden, search_genes=SEARCH_GENES * settings.mirrors_meet)
