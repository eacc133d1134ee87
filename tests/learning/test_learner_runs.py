import numpy as np
import pytest

import evo
from evo.genome.layout import TABLE_GENES, Kind, kind_of
from evo.roster import genome_named
from tests.runs import TINY

LEARNERS = TINY | {"genome": "learner", "strategy": "averaging", "aberrance": 0.3}


def train(folder, generations, **settings):
    return evo.train(folder, generations=generations, **{"workers": 1} | LEARNERS | settings)


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    return train(tmp_path_factory.mktemp("runs") / "reference", 5)


def test_stops_and_workers_change_nothing(reference, tmp_path):
    train(tmp_path, 2)
    run = train(tmp_path, 5, workers=2)
    assert run.digest == reference.digest
    assert run.centre_genome().network == reference.centre_genome().network


def test_the_digest_covers_the_network(tmp_path):
    one, other = (train(tmp_path / str(n), 1, reuse=n) for n in (8, 16))
    assert one.latest.population.digest == other.latest.population.digest
    assert one.digest != other.digest


def test_every_gene_starts_at_one_half_and_the_search_genes_evolve(reference):
    assert (reference.checkpoint(0).population.genes == 0.5).all()
    assert (reference.latest.centre[TABLE_GENES:] != 0.5).any()
    assert reference.latest.learner.steps > 0


def test_an_exported_learner_plays_as_its_run_does(reference, cli, tmp_path):
    name, path = f"{reference.folder}:centre", tmp_path / "learner.json"
    cli("export", name, "--out", path)
    assert genome_named(str(path)).network == reference.centre_genome().network
    one, other = (evo.match(each, "tg3", 4, workers=1) for each in (name, str(path)))
    assert one.games == other.games


@pytest.mark.parametrize(("rule", "size"), [("standard", 5), ("renju", 26)])
def test_it_goes_on_from_a_learner_under_another_rule_and_size(reference, tmp_path, rule, size):
    run = train(tmp_path, 1, start=str(reference.folder), rule=rule, size=size, population=2)
    inherited = reference.centre_genome().network
    assert run.champion_genome(0).network == inherited
    assert 0 < np.abs(run.latest.learner.weights - inherited.as_floats()).max() < 0.1


def test_it_goes_on_from_a_table_and_a_table_from_it(reference, tmp_path, caplog):
    genes = train(tmp_path / "learner", 0, start="champion1").champion()
    assert kind_of(genes) is Kind.LEARNER
    assert genes[:TABLE_GENES] == pytest.approx(genome_named("champion1").genes)
    table = train(tmp_path / "table", 0, start=str(reference.folder), genome="table")
    assert table.champion_genome().network is None
    assert "keeps the network" in caplog.text


def test_the_plot_of_a_learner_can_be_drawn(reference, tmp_path):
    assert len(evo.plot(reference, out=tmp_path / "plot.png").axes) > 3
