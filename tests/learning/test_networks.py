"""Population-based training."""

from dataclasses import replace

import numpy as np
import pytest

import evo
from evo.network.layout import NetworkShape
from evo.runs.experience import MOVE, joined
from evo.runs.networks import ALIVE, NetworkPool
from evo.runs.settings import Settings
from evo.training.learning import lessons
from evo.training.learning.optimiser import first_state
from evo.training.learning.selection import expressed, factors_of, resized, selected
from evo.workers.parcels import ParcelStore
from tests.runs import TINY

SETTINGS = Settings(genome="learner", networks=4, aberrance=1.0)
SEVERAL = TINY | {"genome": "learner", "strategy": "averaging", "aberrance": 1.0, "networks": 3}
STATE = first_state(NetworkShape(16, 16, 0), np.random.default_rng(0))


def founded(count=4):
    settings = SETTINGS.updated({"networks": count})
    return resized(NetworkPool.alone(STATE), settings, 0, np.random.default_rng(0)), settings


def test_genes_of_one_half_are_the_recipe_and_others_reach_a_hundredfold():
    assert expressed(SETTINGS, np.full(4, 0.5)) == SETTINGS
    low, high = (expressed(SETTINGS, np.full(4, gene)) for gene in (0.05, 1.5))
    for name in ("learning_rate", "policy_weight"):
        assert 100 * getattr(low, name) < getattr(SETTINGS, name) < getattr(high, name) / 100
    assert (high.td_lambda, high.weight_decay) == (0, 1)
    assert low.td_lambda > 0.999


@pytest.mark.parametrize(("generation", "least", "most"), [(0, 6, 25), (100, 1.7, 3)])
def test_siblings_try_each_gene_both_ways_and_the_rate_boldly_at_first(generation, least, most):
    for seed in range(20):
        networks = resized(
            NetworkPool.alone(STATE), SETTINGS, generation, np.random.default_rng(seed)
        )
        factors = factors_of(networks.genes[1:])
        assert (factors.min(axis=0) < 1).all()
        assert (factors.max(axis=0) > 1).all()
        changes = np.maximum(factors, 1 / factors)
        assert least < changes[:, 0].min() <= changes[:, 0].max() < most
        assert changes[:, 1:].max() < 3


def test_learning_genes_mutate_at_the_aberrance_rate():
    settings = SETTINGS.updated({"networks": 16, "aberrance": 0.25})
    rng = np.random.default_rng(0)
    genes = np.array([resized(NetworkPool.alone(STATE), settings, 0, rng).genes for _ in range(20)])
    assert (genes[:, 1:] != 0.5).mean() == pytest.approx(0.25, abs=0.04)


def test_a_worse_network_gives_way_to_a_mutant_of_the_best():
    networks, settings = founded()
    states = tuple(replace(STATE, momenta=STATE.momenta + row) for row in range(4))
    tally = np.array([[790, 1600], [660, 1600], [880, 1600], [870, 1600]], float)
    before = replace(networks, states=states, tally=tally)
    assert selected(before, settings, 7, np.random.default_rng(0)) is before
    after = selected(before, settings, 8, np.random.default_rng(0))
    assert after.ids.tolist() == [2, 3, 4, 5]
    assert [state.momenta[0] for state in after.states] == [2, 3, 2, 2]
    assert after.family["died"].tolist() == [8, 8, *[ALIVE] * 4]
    assert after.family[["parent", "born"]][4:].tolist() == [(2, 8)] * 2
    assert (after.genes[2:] != after.genes[0]).all()
    assert not after.tally.any()


@pytest.mark.parametrize("count", [2, 4, 16])
def test_chance_alone_seldom_replaces_one(count):
    (networks, settings), rng, replacements = founded(count), np.random.default_rng(1), 0
    for _ in range(300):
        wins = np.triu(rng.binomial(200, 0.5, (count, count)), 1)
        points = wins.sum(axis=1) + np.triu(200 - wins, 1).sum(axis=0)
        tally = networks.tally + np.column_stack([points, np.full(count, 200 * (count - 1))])
        before = replace(networks, tally=tally, judged=0)
        networks = selected(before, settings, 8, rng)
        replacements += len(networks.family) > len(before.family)
    assert replacements < 0.1 * 300


def test_only_the_ends_of_the_experience_travel_again():
    moves = np.random.default_rng(0).integers(2**32, size=2_000_000, dtype="u4").view(MOVE)

    def parcels(start, end):
        state, store = replace(STATE, experience=moves[start:end], moves_ever=end), ParcelStore()
        (lesson,) = lessons.lessons_for(
            NetworkPool.alone(state), SETTINGS, None, np.random.default_rng(0)
        )
        assert joined(lesson.chunks).tobytes() == moves[start:end].tobytes()
        return {label.name: label.size for label in store.seal(lesson.chunks).labels}

    first, second = parcels(5, 1_900_000), parcels(7_000, 1_913_000)
    assert sum(first.values()) > 7_000_000
    assert sum(second[name] for name in second.keys() - first.keys()) <= 2 * 4 * lessons.CHUNK


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    return evo.train(tmp_path_factory.mktemp("runs") / "three", generations=9, workers=1, **SEVERAL)


@pytest.mark.slow
def test_stops_forks_and_workers_change_nothing(reference, tmp_path):
    fork = evo.train(tmp_path, fork=f"{reference.folder}@5", workers=2)
    assert fork.digest == reference.digest
    networks = fork.latest.networks
    assert networks.judged == 8
    assert len({state.network for state in networks.states}) == 3
    assert networks.tally[:, 1].all()
    assert fork.centre_genome().network == networks.states[0].network


def test_a_run_can_gain_and_lose_networks(reference, tmp_path):
    fewer = evo.train(tmp_path, fork=reference, generations=10, networks=1, workers=1).latest
    assert fewer.networks.ids.tolist() == reference.latest.networks.ids[:1].tolist()
    assert len(evo.train(tmp_path, generations=11, networks=2, workers=1).latest.networks.ids) == 2


def test_the_plot_shows_the_family_and_the_leaders_genes(reference):
    tree, schedule = evo.plot(reference, panels="networks,schedule").axes
    assert np.isnan(tree.lines[0].get_ydata()).sum() == len(reference.latest.networks.family)
    rate = expressed(reference.settings, reference.latest.networks.genes[0]).learning_rate
    assert schedule.lines[0].get_ydata()[-1] * reference.settings.learning_rate == pytest.approx(
        rate
    )


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"networks": 17}, "16"), ({"guest_games": 5}, "must meet")],
)
def test_bad_settings_are_refused(changes, cause):
    with pytest.raises(evo.EvoError, match=cause):
        SETTINGS.updated(changes)
