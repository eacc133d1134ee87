"""The ask-and-tell interface."""

from abc import ABC, abstractmethod

import numpy as np

from evo.genome.layout import FIRST_GENE, Genes, bounded
from evo.runs.checkpoint import Memory
from evo.runs.population import Brood, Numbers
from evo.runs.settings import Settings


class Strategy(ABC):
    """A strategy's array attributes are its whole memory, which is what a checkpoint holds."""

    def __init__(self, settings: Settings, founders: Genes, fitness: Numbers) -> None:
        self.settings = settings

    @abstractmethod
    def ask(self, rng: np.random.Generator) -> Brood:
        """The next population. All chance comes from `rng`."""

    @abstractmethod
    def tell(self, genes: Genes, fitness: Numbers) -> None:
        """Learn how the genomes that were last asked for did."""

    def tell_scores(self, genes: Genes, scores: Numbers) -> None:  # noqa: B027
        """Just before `tell`: the share of points that each genome won in its own games."""

    @abstractmethod
    def centre(self) -> Genes:
        """The one genome that best stands for what has been learnt."""

    def memory(self) -> Memory:
        return {name: held for name, held in vars(self).items() if isinstance(held, np.ndarray)}

    def recall(self, memory: Memory) -> None:
        vars(self).update(memory)


def to_logs(genes: Genes) -> Numbers:
    """Mutation multiplies, so averages and distances are taken between logarithms."""
    return np.log(genes / FIRST_GENE)


def to_genes(logs: Numbers) -> Genes:
    return bounded(np.exp(logs) * FIRST_GENE)
