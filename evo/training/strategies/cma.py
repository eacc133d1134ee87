"""CMA-ES, with the constants and the active update of Hansen's tutorial (arXiv:1604.00772).

Libraries sample along the covariance's eigenvectors. Early on most eigenvalues are equal, so their
vectors are arbitrary, and LAPACK picks others on another processor. Here samples come from the
Cholesky factor, which is unique, and no sum goes through BLAS, so a run is the same everywhere.
"""

import math

import numpy as np

from evo.genome.layout import Genes, centre_of
from evo.genome.portable import exp, log, normal, power
from evo.runs.checkpoint import Memory
from evo.runs.population import Brood, Numbers
from evo.training.strategies.base import Strategy, to_genes, to_logs

FULL_COVARIANCE_LIMIT = 300  # genes; beyond it only the diagonal is learnt
SMALLEST_VARIANCE = 1e-16
LARGEST_SIGMA = 10  # in logarithms of genes, which span less

# The mean, the step size, the covariance, the evolution paths of those two, and the updates so far.
_LEARNT = ("_mean", "_sigma", "_C", "_p_sigma", "_pc", "_g")


class Rates:
    """Each rank's weight, and the learning rates, under the tutorial's names."""

    def __init__(self, genes: int, population: int) -> None:
        weights = log((population + 1) / 2) - log(np.arange(1, population + 1))
        good, bad = np.split(weights, [population // 2])
        self.mu_eff = mu_eff = _effective_count(good)
        self.c_sigma = (mu_eff + 2) / (genes + mu_eff + 5)
        self.d_sigma = 1 + 2 * max(math.sqrt((mu_eff - 1) / (genes + 1)) - 1, 0) + self.c_sigma
        self.c_c = (4 + mu_eff / genes) / (genes + 4 + 2 * mu_eff / genes)
        # A diagonal has fewer numbers to learn, and may learn them faster.
        haste = 1 if genes <= FULL_COVARIANCE_LIMIT else (genes + 2) / 3
        self.c_1 = c_1 = haste * 2 / ((genes + 1.3) * (genes + 1.3) + mu_eff)
        c_mu = haste * 2 * (mu_eff - 2 + 1 / mu_eff) / ((genes + 2) ** 2 + mu_eff)
        self.c_mu = c_mu = min(c_mu, 1 - c_1)
        bad_share = min(
            1 + c_1 / c_mu,
            1 + 2 * _effective_count(bad) / (mu_eff + 2),
            (1 - c_1 - c_mu) / (genes * c_mu),  # which keeps the covariance positive definite
        )
        self.weights = np.concatenate([good / good.sum(), -bad_share * bad / bad.sum()])
        self.usual_length = math.sqrt(genes) * (1 - 1 / (4 * genes) + 1 / (21 * genes**2))


class Cma(Strategy):
    _mean: Numbers
    _sigma: float
    _C: Numbers  # a matrix, or only its diagonal
    _p_sigma: Numbers
    _pc: Numbers
    _g: int

    def ask(self, rng: np.random.Generator) -> Brood:
        self._draws = normal(rng, (self.settings.population, len(self._mean)))
        if self._C.ndim == 1:
            self._steps = self._draws * np.sqrt(self._C.clip(SMALLEST_VARIANCE))
        else:
            factor = cholesky(self._C)
            self._steps = np.array([(factor * draw).sum(axis=1) for draw in self._draws])
        return Brood.orphans(to_genes(self._mean + self._sigma * self._steps))

    def tell(self, genes: Genes, fitness: Numbers) -> None:
        if not hasattr(self, "_mean"):
            self._begin(to_logs(centre_of(genes)))
            return
        rates, ranking = Rates(len(self._mean), len(genes)), np.argsort(-fitness, kind="stable")
        draws, steps = self._draws[ranking], self._steps[ranking]
        shares = rates.weights.clip(0)[:, None]
        draw, step = (shares * draws).sum(axis=0), (shares * steps).sum(axis=0)
        self._g += 1
        # A mean beyond the genes' bounds would get no signal to come back.
        self._mean = to_logs(to_genes(self._mean + self._sigma * step))
        is_steady = self._adapt_sigma(rates, draw)
        self._pc = _extended(self._pc, step * is_steady, rates.c_c, rates.mu_eff)
        self._adapt_covariance(rates, draws, steps, is_steady)

    def centre(self) -> Genes:
        return to_genes(self._mean)

    def memory(self) -> Memory:
        return {name: np.asarray(getattr(self, name)) for name in _LEARNT}

    def recall(self, memory: Memory) -> None:
        vars(self).update({name: memory[name][()] for name in _LEARNT})

    def _begin(self, mean: Numbers) -> None:
        self._mean, self._sigma, self._g = mean, self.settings.step / 2, 0
        self._C = np.eye(len(mean)) if len(mean) <= FULL_COVARIANCE_LIMIT else np.ones(len(mean))
        self._p_sigma = self._pc = np.zeros(len(mean))

    def _adapt_sigma(self, rates: Rates, draw: Numbers) -> bool:
        """False while the step size grows fast, when the covariance should not grow as well."""
        self._p_sigma = _extended(self._p_sigma, draw, rates.c_sigma, rates.mu_eff)
        length = math.sqrt(np.square(self._p_sigma).sum()) / rates.usual_length
        growth = float(exp(rates.c_sigma / rates.d_sigma * (length - 1)))
        self._sigma = min(self._sigma * growth, LARGEST_SIGMA)
        built_up = math.sqrt(1 - power(1 - rates.c_sigma, 2 * self._g))
        return length / built_up < 1.4 + 2 / (len(draw) + 1)

    def _adapt_covariance(
        self, rates: Rates, draws: Numbers, steps: Numbers, is_steady: bool
    ) -> None:
        square = np.multiply if self._C.ndim == 1 else np.multiply.outer
        lost = 0 if is_steady else rates.c_c * (2 - rates.c_c)
        kept = 1 + rates.c_1 * (lost - 1) - rates.c_mu * rates.weights.sum()
        self._C = kept * self._C + rates.c_1 * square(self._pc, self._pc)
        damping = np.where(rates.weights < 0, len(self._mean) / np.square(draws).sum(axis=1), 1)
        for share, step in zip(rates.c_mu * rates.weights * damping, steps, strict=True):
            self._C += square(share * step, step)


def cholesky(matrix: Numbers) -> Numbers:
    """The lower triangle whose product with its own transpose is `matrix`."""
    factor = np.zeros_like(matrix)
    for n in range(len(matrix)):
        column = matrix[n:, n] - (factor[n:, :n] * factor[n, :n]).sum(axis=1)
        if column[0] > SMALLEST_VARIANCE:
            factor[n:, n] = column / math.sqrt(column[0])
    return factor


def _extended(path: Numbers, step: Numbers, rate: float, mu_eff: float) -> Numbers:
    return (1 - rate) * path + math.sqrt(rate * (2 - rate) * mu_eff) * step


def _effective_count(weights: Numbers) -> float:
    return float(np.square(weights.sum()) / np.square(weights).sum())
