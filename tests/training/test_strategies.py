import numpy as np
import pytest
from threadpoolctl import threadpool_limits

import evo
from evo.genome.layout import TABLE_GENES, Kind, unevolved
from evo.genome.tuning import USUAL
from evo.genome.weights import TABLE_POWERS
from evo.runs.settings import Settings
from evo.training.strategies import STRATEGIES
from evo.training.strategies.base import to_logs
from tests.runs import TINY


def level(genes):
    return np.zeros(len(genes))


def centres_on_hill(fitness, settings, founder, generations, scores=level):
    founders, rng = np.tile(founder, (settings.population, 1)), np.random.default_rng(0)
    strategy = STRATEGIES[settings.strategy]()
    strategy.settings = settings
    strategy.tell(founders, fitness(founders))
    for _ in range(generations):
        genes = strategy.ask(rng).genes
        strategy.tell_scores(genes, scores(genes))
        strategy.tell(genes, fitness(genes))
        yield strategy.centre()


@pytest.mark.parametrize("name", STRATEGIES)
def test_each_strategy_climbs_a_smooth_hill(name):
    def fitness(genes):
        return -np.abs(np.log(genes[..., :10] / 0.7)).mean(axis=-1)

    settings, founder = Settings(strategy=name, population=24, aberrance=0.3), unevolved()
    assert fitness(founder) < -0.3
    assert max(map(fitness, centres_on_hill(fitness, settings, founder, 250))) > -0.06


@pytest.mark.parametrize(
    ("name", "genome"), [*((name, "table") for name in STRATEGIES), ("cma", "network")]
)
@pytest.mark.slow
def test_each_strategy_resumes_exactly(tmp_path, name, genome):
    settings = TINY | {"strategy": name, "genome": genome, "workers": 1}
    straight = evo.train(tmp_path / "straight", generations=7, **settings)
    digests = [evo.train(tmp_path / "broken", generations=n, **settings).digest for n in (0, 3, 7)]
    assert digests[-1] == straight.digest
    assert len(set(digests)) == 3


def test_cma_does_not_depend_on_the_blas_threads():
    def centre(threads):
        settings = Settings(strategy="cma")
        with threadpool_limits(threads):
            *_, last = centres_on_hill(lambda genes: genes[:, 0], settings, unevolved(), 3)
        return last.tolist()

    assert centre(1) == centre(2)


def test_a_learners_weak_genes_keep_up_with_its_strong_ones():
    """On this hill every weight should grow e times, whichever power of its gene it is."""

    def misses(genes):
        return to_logs(genes[..., :TABLE_GENES]) * TABLE_POWERS - 1

    def fitness(genes):
        return -np.square(misses(genes)).sum(axis=1)

    settings = Settings(genome="learner", strategy="averaging", aberrance=1.0, step=0.05)
    *_, last = centres_on_hill(fitness, settings, unevolved(Kind.LEARNER), 150)
    left = np.abs(misses(last))
    assert max(left[power == TABLE_POWERS].mean() for power in set(TABLE_POWERS)) < 0.1


def test_results_cannot_raise_a_depth_that_training_seldom_reaches():
    def scores(genes):
        return to_logs(genes[:, TABLE_GENES:]).sum(axis=1)

    settings = Settings(genome="learner", strategy="averaging", population=64, aberrance=1.0)
    *_, last = centres_on_hill(level, settings, unevolved(Kind.LEARNER), 100, scores)
    centre = dict(zip(USUAL, last[TABLE_GENES:], strict=True))
    assert {name for name, gene in centre.items() if gene <= 0.5} == {
        "futility_depth",
        "aspiration_depth",
    }


def test_a_head_start_shrinks_the_steps_of_both_the_table_and_the_search():
    def first_move(head_start):
        settings = Settings(genome="learner", strategy="averaging", head_start=head_start)
        founder, slope = unevolved(Kind.LEARNER), lambda genes: genes.sum(axis=1)
        (centre,) = centres_on_hill(slope, settings, founder, 1, slope)
        return np.array([np.abs(part).mean() for part in np.split(centre - founder, [TABLE_GENES])])

    assert (first_move(4000) < 0.25 * first_move(0)).all()
