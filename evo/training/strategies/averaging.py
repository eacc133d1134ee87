"""An evolution strategy that tests mirrored mutations of one genome, and averages what helped."""

import numpy as np
from numpy.typing import NDArray

from evo.genome.layout import TABLE_GENES, Genes, Kind, centre_of
from evo.runs.population import Brood, Numbers
from evo.runs.settings import Settings
from evo.training.strategies.base import Strategy, to_genes, to_logs

LEARNING_RATE = 1.5
SEARCH_RATE = 0.35  # a few results are far noisier than foresight
SMOOTHING = 0.08  # the newest mean's share in the centre, which so jitters less than the mean


class Averaging(Strategy):
    def __init__(self, settings: Settings, founders: Genes, fitness: Numbers) -> None:
        super().__init__(settings, founders, fitness)
        self.mean = self.smoothed = to_logs(centre_of(founders))

    def ask(self, rng: np.random.Generator) -> Brood:
        pairs, left_over = divmod(self.settings.population, 2)
        shape = (pairs, len(self.mean))
        is_hit = rng.random(shape) < self.settings.aberrance
        changes = rng.uniform(-self.settings.step, self.settings.step, shape) * is_hit
        mirrored = np.stack([changes, -changes], axis=1).reshape(2 * pairs, -1)
        return Brood.orphans(to_genes(self.mean + np.pad(mirrored, ((0, left_over), (0, 0)))))

    def tell_scores(self, genes: Genes, scores: Numbers) -> None:
        # Foresight is blind to how a genome searches, so only games can move those genes.
        self._move(genes, scores, np.where(self._steers_search(), SEARCH_RATE, 0.0))

    def tell(self, genes: Genes, fitness: Numbers) -> None:
        self._move(genes, fitness, np.where(self._steers_search(), 0.0, LEARNING_RATE))
        self.smoothed = self.smoothed + SMOOTHING * (self.mean - self.smoothed)

    def _steers_search(self) -> NDArray[np.bool_]:
        return (np.arange(len(self.mean)) >= TABLE_GENES) & (self.settings.genome is Kind.LEARNER)

    def _move(self, genes: Genes, merits: Numbers, rates: Numbers) -> None:
        logs = to_logs(genes)
        paired = len(genes) // 2 * 2
        changes = (logs[0:paired:2] - logs[1:paired:2]) / 2
        gains = merits[0:paired:2] - merits[1:paired:2]
        if gains.any() and rates.any():
            shares = gains / np.abs(gains).sum()
            self.mean = to_logs(
                to_genes(self.mean + rates * (shares[:, None] * changes).sum(axis=0))
            )

    def centre(self) -> Genes:
        return to_genes(self.smoothed)
