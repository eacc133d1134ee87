"""CMA-ES, from the cmaes library."""

import numpy as np
from threadpoolctl import ThreadpoolController

from evo.genome.layout import Genes, centre_of
from evo.runs.checkpoint import Memory
from evo.runs.population import Brood, Numbers
from evo.training.strategies.base import Strategy, to_genes, to_logs

FULL_COVARIANCE_LIMIT = 300  # genes; beyond it only the diagonal is learnt

# What the library's optimisers change as they learn.
_LEARNT = ("_mean", "_sigma", "_C", "_p_sigma", "_pc", "_g")


class Cma(Strategy):
    def __init__(self) -> None:
        self._samples: list[Numbers] = []
        self._blas = ThreadpoolController()  # its sums round differently on more threads

    def _begin(self, mean: Numbers) -> None:
        import cmaes

        optimiser = cmaes.CMA if len(mean) <= FULL_COVARIANCE_LIMIT else cmaes.SepCMA
        step, population = self.settings.step, self.settings.population
        self._optimiser = optimiser(mean, step / 2, population_size=population)

    def ask(self, rng: np.random.Generator) -> Brood:
        self._optimiser.reseed_rng(rng.integers(2**32))
        with self._blas.limit(limits=1):
            self._samples = [self._optimiser.ask() for _ in range(self.settings.population)]
        return Brood.orphans(to_genes(np.array(self._samples)))

    def tell(self, genes: Genes, fitness: Numbers) -> None:
        if not self._samples:
            self._begin(to_logs(centre_of(genes)))
            return
        with self._blas.limit(limits=1):
            self._optimiser.tell(list(zip(self._samples, -fitness, strict=True)))
        # A mean beyond the genes' bounds would get no signal to come back.
        self._optimiser._mean = to_logs(self.centre())

    def centre(self) -> Genes:
        return to_genes(self._optimiser.mean)

    def memory(self) -> Memory:
        return {name: np.asarray(getattr(self._optimiser, name)) for name in _LEARNT}

    def recall(self, memory: Memory) -> None:
        self._begin(memory["_mean"])
        vars(self._optimiser).update({name: memory[name][()] for name in _LEARNT})
