"""The ask-and-tell interface."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from evo.genome.layout import FIRST_GENE, Genes, bounded
from evo.training.population import Brood, Numbers
from evo.training.settings import Settings

Memory = Mapping[str, NDArray[Any]]


class Strategy(ABC):
    """A strategy's array attributes are its whole memory, which is what a checkpoint holds."""

    # Settings that it ignores, or reads only at the start, so that a run cannot change them.
    fixed_settings: ClassVar[tuple[str, ...]] = ()

    def __init__(self, settings: Settings, founders: Genes, fitness: Numbers) -> None:
        self.settings = settings

    @classmethod  # noqa: B027
    def check(cls, settings: Settings) -> None:
        """Refuse settings that this strategy cannot work with."""

    @abstractmethod
    def ask(self, rng: np.random.Generator) -> Brood:
        """The next population. All chance comes from `rng`."""

    @abstractmethod
    def tell(self, genes: Genes, fitness: Numbers) -> None:
        """Learn how the genomes that were last asked for did."""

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
