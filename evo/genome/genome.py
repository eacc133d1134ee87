"""All that an agent is made of."""

from dataclasses import dataclass

from evo.genome.layout import Genes


@dataclass(frozen=True, eq=False)
class Genome:
    genes: Genes
