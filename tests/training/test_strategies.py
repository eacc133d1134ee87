import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import evo
from evo.genome.layout import TABLE_GENES, Kind, unevolved
from evo.genome.weights import TABLE_POWERS
from evo.runs.settings import Settings
from evo.training.strategies import STRATEGIES
from evo.training.strategies.base import to_logs
from tests.runs import TINY


@pytest.mark.parametrize("name", STRATEGIES)
def test_each_strategy_climbs_a_smooth_hill(name):
    def fitness(genes):
        return -np.abs(np.log(genes[..., :10] / 0.7)).mean(axis=-1)

    founders, rng = np.tile(unevolved()[:20], (24, 1)), np.random.default_rng(0)
    settings = Settings(strategy=name, population=24, aberrance=0.3)
    strategy = STRATEGIES[name](settings, founders, fitness(founders))
    best = -1
    for _ in range(250):
        genes = strategy.ask(rng).genes
        strategy.tell(genes, fitness(genes))
        best = max(best, fitness(strategy.centre()))
    assert fitness(founders[0]) < -0.3
    assert best > -0.06


@pytest.mark.parametrize(
    ("name", "genome"), [*((name, "table") for name in STRATEGIES), ("cma", "network")]
)
def test_each_strategy_resumes_exactly(tmp_path, name, genome):
    settings = TINY | {"strategy": name, "genome": genome, "workers": 1}
    straight = evo.train(tmp_path / "straight", generations=7, **settings)
    digests = [evo.train(tmp_path / "broken", generations=n, **settings).digest for n in (0, 3, 7)]
    assert digests[-1] == straight.digest
    assert len(set(digests)) == 3


def test_cma_does_not_depend_on_the_blas_threads():
    def centre(threads):
        founders, rng = np.tile(unevolved(), (64, 1)), np.random.default_rng(0)
        with threadpool_limits(threads):
            strategy = STRATEGIES["cma"](Settings(strategy="cma"), founders, np.zeros(64))
            for _ in range(3):
                genes = strategy.ask(rng).genes
                strategy.tell(genes, genes[:, 0])
        return strategy.centre().tolist()

    assert centre(1) == centre(2)


def test_a_learners_weak_genes_keep_up_with_its_strong_ones():
    """On this hill every weight should grow e times, whichever power of its gene it is."""
    settings = Settings(genome="learner", strategy="averaging", aberrance=1.0, step=0.05)
    founders = np.tile(unevolved(Kind.LEARNER), (settings.population, 1))
    strategy = STRATEGIES["averaging"](settings, founders, np.zeros(len(founders)))
    rng = np.random.default_rng(0)

    def misses(genes):
        return (to_logs(genes) - to_logs(founders[0]))[..., :TABLE_GENES] * TABLE_POWERS - 1

    for _ in range(150):
        genes = strategy.ask(rng).genes
        strategy.tell_scores(genes, np.zeros(len(genes)))
        strategy.tell(genes, -np.square(misses(genes)).sum(axis=1))
    left = np.abs(misses(strategy.centre()))
    assert max(left[power == TABLE_POWERS].mean() for power in set(TABLE_POWERS)) < 0.1
