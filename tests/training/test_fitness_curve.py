import numpy as np
import pytest

import evo
from evo.genome.layout import Kind, Layout, unevolved
from tests.runs import TINY

COLUMNS = "fitness_worst", "fitness_mean", "fitness_best"
QUICK = {"playoff_games": 2, "playoff_nodes": 30, "workers": 1}


def curves(folder, recipe=None, **settings):
    history = evo.train(folder, recipe, **settings).history
    worst, mean, best = (history[column] for column in COLUMNS)
    assert (worst <= mean).all()
    assert (mean <= best).all()
    return history


def test_foresight_tells_an_evolved_population_from_the_unevolved_genome(tmp_path):
    history = curves(tmp_path, generations=1, start="champion1", population=8, **QUICK)
    assert history["fitness_worst"].min() > 0.2
    assert history["fitness_best"][1] > history["fitness_worst"][1]


def test_without_mutation_it_is_flat(tmp_path):
    history = curves(tmp_path, generations=3, aberrance=0.0, workers=1, **TINY)
    assert history["fitness_best"].tolist() == history["fitness_worst"].tolist() == [0] * 4


def test_against_fixed_opponents_it_is_the_score(tmp_path):
    history = curves(tmp_path, "tg", generations=2, population=8, **QUICK)
    assert history["fitness_mean"].tolist() == history["mean"].tolist()


@pytest.mark.slow
def test_where_members_only_meet_each_other_a_yardstick_tells_strong_from_weak(tmp_path):
    weak, strong = (
        curves(tmp_path / start, "hutia", generations=3, start=start, **QUICK)
        for start in ("unevolved", "champion1")
    )
    assert weak["mean"].tolist() == strong["mean"].tolist() == [0.5] * 4
    assert strong["fitness_mean"].mean() > weak["fitness_mean"].mean() + 0.25


def test_the_yardstick_does_not_count_for_selection(tmp_path, monkeypatch):
    def digest(name):
        return evo.train(tmp_path / name, "hutia", generations=3, workers=1, **TINY).digest

    measured = digest("measured")
    monkeypatch.setattr("evo.training.evolution.yardstick_scores", lambda *_: np.zeros(1))
    assert digest("unmeasured") == measured


def test_a_learners_network_counts_for_it(tmp_path):
    learner, table = (
        curves(tmp_path / kind, generations=0, start="champion", genome=kind, population=4, **QUICK)
        for kind in ("learner", "table")
    )
    assert learner["fitness_mean"][0] > table["fitness_mean"][0] + 0.05


@pytest.mark.parametrize("strategy", ["averaging", "asexual"])
def test_the_hidden_layer_stays_alive(tmp_path, strategy):
    changes = {"strategy": strategy, "population": 24, "nodes": 30, "final_nodes": None}
    history = curves(tmp_path, "network", generations=25, **changes, **QUICK)
    assert history["active_units"][0] == 0
    assert history["active_units"][-10:].min() > 7


def test_a_unit_that_never_fires_is_not_counted(tmp_path):
    genes, layout = unevolved(Kind.LAYERED), Layout.usual(Kind.LAYERED)
    genes[layout.loci(f"unit{unit}.bias" for unit in range(8))] = [0.6] * 3 + [0.4] * 5
    evo.Agent(genes).save(start := tmp_path / "three.json")
    run = evo.train(tmp_path / "run", generations=0, start=start, workers=1, **TINY)
    assert run.history["active_units"].tolist() == [3]


def test_a_layer_grows_and_plays_the_same_at_first(tmp_path):
    small = evo.train(
        tmp_path / "small", generations=3, genome="network", hidden=3, workers=1, **TINY
    )
    start = f"{small.folder}:centre"
    grown = evo.train(tmp_path / "grown", generations=0, start=start, hidden=20, workers=1, **TINY)
    agents = [evo.Agent(run.centre_genome(), nodes=500) for run in (small, grown)]
    assert [agent.genome.layout.units for agent in agents] == [3, 20]
    assert len({agent.think(evo.Board(size=9, moves="e5 d4 c6")) for agent in agents}) == 1
    with pytest.raises(evo.EvoError, match="hidden cannot be 2"):
        evo.train(tmp_path / "shrunk", start=start, hidden=2)


@pytest.mark.parametrize(("nodes", "is_moved"), [(30, False), (400, True)])
def test_a_networks_search_genes_wait_for_searches_that_can_judge_them(tmp_path, nodes, is_moved):
    run = evo.train(tmp_path, "network", generations=1, workers=1, **TINY | {"nodes": nodes})
    search_start = run.champion().layout.search_start
    assert (run.latest.population.genes[:, search_start:] != 0.5).any() == is_moved
