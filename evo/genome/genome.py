"""All that an agent is made of."""

from dataclasses import dataclass

from evo.genome.layout import Genes
from evo.network.layout import Network


@dataclass(frozen=True, eq=False)
class Genome:
    genes: Genes
    network: Network | None = None  # a learner's
