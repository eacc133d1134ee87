"""An evolution strategy that tests mirrored mutations of one genome, and averages what helped.

Foresight is blind to how a genome searches, so the search's genes go by results alone, as in
SPSA: each pair plays itself, and every result moves the mean toward the winner by a shrinking rate.
"""

import numpy as np

from evo.genome.layout import Genes, Kind, Layout, centre_of, layout_of
from evo.genome.portable import power, uniform
from evo.genome.tuning import FARTHEST_DEPTHS, USUAL
from evo.genome.weights import TABLE_POWERS, search_numbers
from evo.runs.population import Brood, Numbers
from evo.training.strategies.base import Strategy, to_genes, to_logs
from evo.training.strategies.steps import fading, step_shares

LEARNING_RATE = 1.5
SMOOTHING = 0.08  # the newest mean's share in the centre, which so jitters less than the mean

# A learner's network is fitted to the centre's table, and its members' games teach it. So the
# table's mutations shrink once it has climbed, and the members then play nearly as the centre does.
SETTLING_GENERATIONS = 60
SMALLEST_TABLE_STEP = 0.15  # of `step`
# Such small steps would leave weak genes behind. So each is mutated enough to change its weight as
# much as the strongest do, and momentum carries the mean along a gentle slope.
TABLE_REACH = TABLE_POWERS.max() / TABLE_POWERS
MOMENTUM, MOMENTUM_RATE = 0.75, 0.9

FIRST_SPSA_RATE = 0.008  # what one won game moves the mean by, as a share of the mutation
SPSA_GAMES = 30_000  # after so many, the rate has fallen by a third
SPSA_DECAY = 0.6
MOST_IN_GENERATION = 10  # the rate times the games, beyond which a step could overshoot
LEAST_CHANGE = 0.6  # in a number of the search, or a pair could round to the same
# A layer is cheapest to evolve on very short searches, and those mislead the search's genes.
FEWEST_NODES = 400
# Expression caps these at 0.5. Above that they would feel no pull, and might never come back.
CAPPED = np.array([list(USUAL).index(name) for name in FARTHEST_DEPTHS])


class Averaging(Strategy):
    mean: Numbers
    smoothed: Numbers
    # A plain table does without these.
    age = 0  # in generations
    shallow_age = 0  # those in which the search's genes were left alone
    velocity: Numbers | float = 0.0

    def ask(self, rng: np.random.Generator) -> Brood:
        settings, layout = self.settings, self._layout()
        pairs, left_over = divmod(settings.population, 2)
        shape = (pairs, len(self.mean))
        is_hit = rng.random(shape) < settings.aberrance
        changes = uniform(rng, -settings.step, settings.step, shape) * is_hit
        judged, search = np.split(changes, [layout.search_start], axis=1)
        if settings.genome is Kind.LEARNER:
            share = fading(settings.head_start + self.age, SETTLING_GENERATIONS)
            judged *= max(share, SMALLEST_TABLE_STEP) * TABLE_REACH
        else:
            judged *= step_shares(settings, layout.search_start, self.age)
        search[:] = 0 if self._is_shallow() else np.sign(search) * self._search_steps()
        mirrored = np.stack([changes, -changes], axis=1).reshape(2 * pairs, -1)
        return Brood.orphans(to_genes(self.mean + np.pad(mirrored, ((0, left_over), (0, 0)))))

    def tell_scores(self, genes: Genes, scores: Numbers) -> None:
        if self._is_shallow():
            self.shallow_age += 1
        elif (layout := self._layout()).search_genes:
            games, start = self.settings.games * (len(genes) // 2), layout.search_start
            played = (self.settings.head_start + self.age - self.shallow_age) * games
            rate = FIRST_SPSA_RATE / power(1 + played / SPSA_GAMES, SPSA_DECAY)
            rate = min(rate, MOST_IN_GENERATION / games)
            loci, shares = slice(start, None), rate * self.settings.games * _gains(scores)
            self._move(loci, _blend(genes[:, loci], shares))
            self.mean[start + CAPPED] = self.mean[start + CAPPED].clip(max=0)
        self.age += self._has_momentum()

    def tell(self, genes: Genes, fitness: Numbers) -> None:
        if not hasattr(self, "mean"):
            self.mean = self.smoothed = to_logs(centre_of(genes))
        elif (gains := _gains(fitness)).any():
            loci = slice(self._layout().search_start)
            direction = _blend(genes[:, loci], gains / np.abs(gains).sum())
            if self._has_momentum():
                self.velocity = MOMENTUM * self.velocity + MOMENTUM_RATE * direction
                self._move(loci, self.velocity)
            else:
                self._move(loci, LEARNING_RATE * direction)
        self.smoothed = self.smoothed + SMOOTHING * (self.mean - self.smoothed)

    def centre(self) -> Genes:
        return to_genes(self.smoothed)

    def _layout(self) -> Layout:
        return layout_of(self.mean, self.settings.genome is Kind.MODEL)

    def _is_shallow(self) -> bool:
        nodes = self.settings.budget_at(self._generation).likely_nodes
        return self.settings.has_layer and nodes < FEWEST_NODES

    def _has_momentum(self) -> bool:
        return self.settings.genome is Kind.LEARNER or self.settings.has_layer

    def _search_steps(self) -> Numbers:
        layout = self._layout()
        numbers = search_numbers(to_genes(self.mean)[None], layout)[0]
        # A number grows with the fourth power of its gene, unless it is usually 0.
        least = np.where(list(USUAL.values()), LEAST_CHANGE / 4 / numbers.clip(1), 0)
        return np.maximum(least, self.settings.step)[: layout.search_genes]

    def _move(self, loci: slice, change: Numbers) -> None:
        mean = self.mean.copy()
        mean[loci] += change
        self.mean = to_logs(to_genes(mean))


def _blend(genes: Genes, shares: Numbers) -> Numbers:
    """The sum of so much of each pair's first mutation."""
    logs = to_logs(genes[: 2 * len(shares)])
    return np.asarray((shares[:, None] * ((logs[::2] - logs[1::2]) / 2)).sum(axis=0))


def _gains(merits: Numbers) -> Numbers:
    """By how much the first of each pair outdid the second."""
    return merits[:-1:2] - merits[1::2]
