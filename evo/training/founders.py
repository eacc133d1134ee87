"""A new run's first population, and what else it inherits from the source that it starts from."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from evo.board.rules import Rule
from evo.errors import SettingError
from evo.genome.layout import Genes, Kind, as_kind, kind_of
from evo.genome.storage import read_origin
from evo.network.layout import Network, NetworkShape
from evo.roster import genome_named, population_named
from evo.runs.run import Run
from evo.runs.settings import Layer, Settings


class Founders(NamedTuple):
    genes: Genes
    network: Network | None
    run: Run | None = None  # that they come from
    generation: int = 0


def inheritance(start: str | None, rule: Rule) -> Layer:
    """The source's kind of genome, and the game that it was trained for."""
    if start is None:
        return {}
    if run := population_named(start)[0]:
        return run.settings.model_dump(include={"genome", "size", "rule"})
    origin = read_origin(Path(start).expanduser()) if start.lower().endswith(".json") else {}
    game = {name: origin[name] for name in ("size", "rule") if name in origin}
    return game | {"genome": kind_of(genome_named(start, rule).genes)}


def founders_for(settings: Settings) -> Founders:
    """Another run's population, fittest first, or copies of one genome."""
    name = settings.start or "unevolved"
    run, generation, is_whole = population_named(name)
    if run and is_whole:
        genomes = run.checkpoint(generation).fittest(settings.population)
    else:
        genomes = [genome_named(name, settings.rule)]
    network = genomes[0].network if settings.genome is Kind.LEARNER else None
    for part in NetworkShape._fields if network else ():
        assert network is not None
        if (width := getattr(settings, part)) not in (None, theirs := getattr(network.shape, part)):
            raise SettingError(f"{part} cannot be {width}: the network of {name} has {theirs}")
    genes = as_kind(np.array([genome.genes for genome in genomes]), settings.genome)
    return Founders(genes[np.arange(settings.population) % len(genes)], network, run, generation)
