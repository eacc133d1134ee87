"""An evolution strategy that tests mirrored mutations of one genome, and averages what helped.

Foresight is blind to how a genome searches, so a learner's search genes go by results alone, as in
SPSA: each pair plays itself, and every result moves the mean toward the winner by a shrinking rate.
"""

import math

import numpy as np

from evo.genome.layout import TABLE_GENES, Genes, Kind, centre_of
from evo.genome.tuning import USUAL
from evo.genome.weights import search_numbers
from evo.runs.population import Brood, Numbers
from evo.runs.settings import Settings
from evo.training.strategies.base import Strategy, to_genes, to_logs

LEARNING_RATE = 1.5
SMOOTHING = 0.08  # the newest mean's share in the centre, which so jitters less than the mean

# A learner's network is fitted to the centre's table, and its members' games teach it. So the
# table's mutations shrink once it has climbed, and the members then play nearly as the centre does.
SETTLING_GENERATIONS = 60
SMALLEST_TABLE_STEP = 0.15  # of `step`

FIRST_SPSA_RATE = 0.008  # what one won game moves the mean by, as a share of the mutation
SPSA_GAMES = 30_000  # after so many, the rate has fallen by a third
SPSA_DECAY = 0.6
MOST_IN_GENERATION = 10  # the rate times the games, beyond which a step could overshoot
LEAST_CHANGE = 0.6  # in a number of the search, or a pair could round to the same


class Averaging(Strategy):
    age = 0  # in generations, counted for learners alone

    def __init__(self, settings: Settings, founders: Genes, fitness: Numbers) -> None:
        super().__init__(settings, founders, fitness)
        self.mean = self.smoothed = to_logs(centre_of(founders))

    def ask(self, rng: np.random.Generator) -> Brood:
        pairs, left_over = divmod(self.settings.population, 2)
        shape = (pairs, len(self.mean))
        is_hit = rng.random(shape) < self.settings.aberrance
        changes = rng.uniform(-self.settings.step, self.settings.step, shape) * is_hit
        if self._has_search_genes():
            table, search = np.split(changes, [TABLE_GENES], axis=1)
            table *= max(1 / math.hypot(1, self.age / SETTLING_GENERATIONS), SMALLEST_TABLE_STEP)
            search[:] = np.sign(search) * self._search_steps()
        mirrored = np.stack([changes, -changes], axis=1).reshape(2 * pairs, -1)
        return Brood.orphans(to_genes(self.mean + np.pad(mirrored, ((0, left_over), (0, 0)))))

    def tell_scores(self, genes: Genes, scores: Numbers) -> None:
        if self._has_search_genes():
            games = self.settings.games * (len(genes) // 2)
            rate = FIRST_SPSA_RATE / (1 + self.age * games / SPSA_GAMES) ** SPSA_DECAY
            rate = min(rate, MOST_IN_GENERATION / games)
            self._move(genes, rate * self.settings.games * _gains(scores), slice(TABLE_GENES, None))
            self.age += 1

    def tell(self, genes: Genes, fitness: Numbers) -> None:
        if (gains := _gains(fitness)).any():
            loci = slice(TABLE_GENES if self._has_search_genes() else None)
            self._move(genes, gains / np.abs(gains).sum(), loci, LEARNING_RATE)
        self.smoothed = self.smoothed + SMOOTHING * (self.mean - self.smoothed)

    def centre(self) -> Genes:
        return to_genes(self.smoothed)

    def _has_search_genes(self) -> bool:
        return self.settings.genome is Kind.LEARNER

    def _search_steps(self) -> Numbers:
        numbers = search_numbers(to_genes(self.mean)[None])[0]
        # A number grows with the fourth power of its gene, unless it is usually 0.
        least = np.where(list(USUAL.values()), LEAST_CHANGE / 4 / numbers.clip(1), 0)
        return np.maximum(least, self.settings.step)[: len(self.mean) - TABLE_GENES]

    def _move(self, genes: Genes, shares: Numbers, loci: slice, rate: float = 1) -> None:
        """Add so much of each pair's first mutation to the mean."""
        logs, mean = to_logs(genes[: 2 * len(shares), loci]), self.mean.copy()
        mean[loci] += rate * (shares[:, None] * ((logs[::2] - logs[1::2]) / 2)).sum(axis=0)
        self.mean = to_logs(to_genes(mean))


def _gains(merits: Numbers) -> Numbers:
    """By how much the first of each pair outdid the second."""
    return merits[:-1:2] - merits[1::2]
