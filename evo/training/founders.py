"""A new run's first population."""

import logging
from typing import NamedTuple

import numpy as np

from evo.errors import SettingError
from evo.genome.genome import Genome
from evo.genome.layout import Genes, Kind, as_kind, kind_of, unevolved
from evo.network.layout import Network
from evo.roster import genome_named, population_named
from evo.runs.run import Run
from evo.runs.settings import Settings

log = logging.getLogger(__name__)


class Founders(NamedTuple):
    genes: Genes
    network: Network | None
    run: Run | None = None  # that they come from
    generation: int = 0


def founders_named(name: str | None, settings: Settings) -> Founders:
    """A new run's first population: another run's, fittest first, or copies of one genome."""
    run, generation, is_whole = population_named(name) if name else (None, 0, False)
    if run and is_whole:
        genomes = run.checkpoint(generation).fittest(settings.population)
    else:
        genomes = [genome_named(name or "unevolved", settings.rule)]
    genes = np.array([genome.genes for genome in genomes])
    if kind_of(genes) is Kind.LAYERED and settings.genome is Kind.TABLE:
        raise SettingError(f'start {name!r} is a network, so it needs genome = "network"')
    if kind_of(genes) is Kind.LEARNER and settings.genome is not Kind.LEARNER:
        log.warning('Warning: only genome = "learner" keeps the network of %s.', name)
    rows = np.arange(settings.population) % len(genes)
    return Founders(as_kind(genes, settings.genome)[rows], genomes[0].network, run, generation or 0)
