"""The asexual population: the fittest survive to play again, and divide to fill the places left."""

import numpy as np

from evo.genome.layout import Genes, centre_of
from evo.genome.portable import exp, normal
from evo.runs.population import Brood, Integers, Numbers
from evo.training.strategies.base import Strategy, fittest_rows

ABERRANCE_DRIFT = 0.2  # the standard deviation of a child's change in log aberrance


class Asexual(Strategy):
    def tell(self, genes: Genes, fitness: Numbers) -> None:
        self.survivor_rows = fittest_rows(fitness, self.settings.survival)
        self.survivors = genes[self.survivor_rows]

    def ask(self, rng: np.random.Generator) -> Brood:
        # Shuffled, so that ties and league borders favour neither survivors nor children.
        places = rng.permutation(self.settings.population)
        is_child = places >= len(self.survivors)
        ranks = places % len(self.survivors)
        genes, sources = self.survivors[ranks], self.survivor_rows[ranks]
        aberrances = self._aberrances(sources, is_child, rng)[is_child]
        genes[is_child] = self.mutate(genes[is_child], rng, aberrances)
        return Brood(genes, sources, ~is_child)

    def centre(self) -> Genes:
        return centre_of(self.survivors)

    def _aberrances(
        self, sources: Integers, is_child: np.ndarray, rng: np.random.Generator
    ) -> Numbers:
        return np.full(len(sources), self.settings.aberrance)


class SelfAdaptive(Asexual):
    """Each individual inherits an aberrance of its own, which drifts and is selected with it."""

    def tell(self, genes: Genes, fitness: Numbers) -> None:
        if not hasattr(self, "aberrances"):
            self.aberrances = np.full(len(genes), self.settings.aberrance)
        super().tell(genes, fitness)

    def _aberrances(
        self, sources: Integers, is_child: np.ndarray, rng: np.random.Generator
    ) -> Numbers:
        drift = exp(ABERRANCE_DRIFT * normal(rng, sources.shape) * is_child)
        one_gene = 1 / self.survivors.shape[1]
        self.aberrances = np.clip(self.aberrances[sources] * drift, one_gene, 1)
        return np.asarray(self.aberrances)
