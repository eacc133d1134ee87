"""The ask-and-tell interface."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from evo.genome.layout import FIRST_GENE, Genes, bounded, genes_from
from evo.genome.mutation import mutate
from evo.genome.portable import exp, log
from evo.runs.checkpoint import Memory
from evo.runs.population import Brood, Integers, Numbers
from evo.runs.settings import Settings
from evo.training.strategies.memory import packed, unpacked
from evo.training.strategies.steps import step_shares

MutationFunction = Callable[[Genes, np.random.Generator], ArrayLike]


class Strategy(ABC):
    """A way to breed. Its attributes are its whole memory, and every checkpoint holds them.

    It is made with no arguments, and the first call of `tell` brings the founders.
    """

    settings: Settings
    _own_mutation: MutationFunction | None = None
    _generation = 0  # the one that is asked for

    @abstractmethod
    def ask(self, rng: np.random.Generator) -> ArrayLike | tuple[ArrayLike, ArrayLike] | Brood:
        """The next population's genes, alone or paired with each one's parent's row in the last.

        All chance must come from `rng`.
        """

    @abstractmethod
    def tell(self, genes: Genes, fitness: Numbers) -> None:
        """Learn how the genomes that were last asked for did."""

    def tell_scores(self, genes: Genes, scores: Numbers) -> None:  # noqa: B027
        """Just before `tell`: the share of points that each genome won in its own games."""

    def centre(self) -> Genes | None:
        """The genome that best stands for what has been learnt. None: the fittest ones' mean."""
        return None

    def mutate(
        self, parents: Genes, rng: np.random.Generator, aberrances: Numbers | None = None
    ) -> Genes:
        """A child for each row, by the run's mutation."""
        settings = self.settings
        if self._own_mutation is None:
            chances = settings.aberrance if aberrances is None else aberrances
            steps = settings.step * step_shares(settings, parents.shape[1], self._generation)
            return mutate(parents, chances, steps, settings.mutation, rng)
        children = np.array(parents, np.float64)
        for row, parent in enumerate(parents):
            child = self._own_mutation(parent.copy(), rng)
            children[row] = genes_from(child, "what the mutation returns", parent.shape)
        return children

    def memory(self) -> Memory:
        """What a checkpoint should hold, as arrays by name. By default, the attributes."""
        own = {name: held for name, held in vars(self).items() if not isinstance(held, Settings)}
        own.pop("_own_mutation", None)
        own.pop("_generation", None)
        return packed(own, type(self).__name__)

    def recall(self, memory: Memory) -> None:
        """Take up again what `memory` returned."""
        vars(self).update(unpacked(memory))


def fittest_rows(fitness: Numbers, survival: float) -> Integers:
    """The share that survives, best first: at least one, and never all."""
    places = min(max(round(len(fitness) * survival), 1), len(fitness) - 1)
    return np.argsort(-fitness, kind="stable")[:places]


def to_logs(genes: Genes) -> Numbers:
    """Mutation multiplies, so averages and distances are taken between logarithms."""
    return log(genes / FIRST_GENE)


def to_genes(logs: Numbers) -> Genes:
    return bounded(exp(logs) * FIRST_GENE)
