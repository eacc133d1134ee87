import shutil
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import evo
from evo.genome.genome import Genome
from evo.genome.layout import TABLE_GENES, Kind, layout_of
from evo.network.layout import Network
from evo.roster import genome_named
from evo.runs.recipes import read_recipe
from evo.training.learning.experience import OPENS_GAME
from evo.training.plan import new_settings
from evo.training.strategies.base import to_logs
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


def test_every_gene_starts_at_one_half(reference):
    assert (reference.checkpoint(0).population.genes == 0.5).all()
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
    assert run.champion(0).network == inherited
    assert 0 < np.abs(run.latest.learner.weights - inherited.as_floats()).max() < 0.1


def test_it_goes_on_from_a_table_and_a_table_from_it(reference, tmp_path):
    genes = train(tmp_path / "learner", 0, start="champion1").champion().genes
    assert layout_of(genes).kind is Kind.LEARNER
    assert genes[:TABLE_GENES] == pytest.approx(genome_named("champion1").genes)
    table = train(tmp_path / "table", 0, start=str(reference.folder), genome="table")
    assert table.champion().network is None


@pytest.mark.slow
def test_a_trained_network_plays_better_than_a_silent_one(tmp_path):
    settings = {"population": 64, "nodes": 40, "size": 15, "aberrance": 0.0, "foresight": 0.0}
    trained = train(tmp_path, 25, reuse=6.0, guest_games=0, **settings).centre_genome()
    silent = Genome(trained.genes, Network.silent(trained.network.shape))
    match = evo.match(*(evo.Agent(each, nodes=100) for each in (trained, silent)), 200, workers=1)
    assert match.score_interval.low > 0.6


@pytest.mark.slow
def test_evolved_search_genes_beat_drift(tmp_path):
    """Drift would take the genes the opposite way just as often."""
    settings = {"population": 128, "nodes": 200, "size": 15, "aberrance": 1.0, "foresight": 0.0}
    run = train(tmp_path, 4, start="champion1", step=0.3, reuse=0.01, guest_games=0, **settings)
    founder = run.champion(0)
    moved = run.latest.memory["mean"] - to_logs(founder.genes)
    moved[:TABLE_GENES] = 0
    genomes = (Genome(founder.genes * np.exp(way), founder.network) for way in (moved, -moved))
    match = evo.match(*(evo.Agent(each, nodes=200) for each in genomes), 400, workers=1)
    assert match.score_interval.low > 0.55


def test_the_losses_reach_the_history_status_and_plot(reference, cli):
    status, history = cli.json("status", reference.folder), reference.history
    for column in ("value_loss", "policy_loss", "train_value_loss", "table_policy_loss", "window"):
        assert status[column] == history[column][-1] > 0
    assert status["window"] == len(reference.latest.learner.experience)
    titles = [axes.get_title("left") for axes in evo.plot(reference).axes]
    assert "Predicting who wins" in titles
    assert titles[0] == "Fitness"


def test_networks_of_different_shapes_are_stored_and_meet(reference, tmp_path):
    wide = train(tmp_path / "wide", 1, channels=48, units=16, regional_units=0)
    evo.player(f"{wide.folder}:centre").save(tmp_path / "wide.json")
    assert evo.player(tmp_path / "wide.json").genome.network.shape[:3] == (48, 16, 0)
    match = evo.match(tmp_path / "wide.json", reference, 4, size=9, workers=1)
    assert (len(match.games), match.forfeits) == (4, [])
    with pytest.raises(evo.EvoError, match="channels cannot change from 48 to 32"):
        train(tmp_path / "wide", 2, channels=32)
    with pytest.raises(evo.EvoError, match="channels cannot be 32"):
        train(tmp_path / "heir", 0, start=str(wide.folder), channels=32)
    assert not (tmp_path / "heir").exists()


def test_a_learner_is_never_parted_from_its_network(reference):
    assert evo.Agent(reference).genome.network == reference.champion().network is not None
    assert evo.Agent(reference.champion()).genome.network == reference.champion().network
    with pytest.raises(evo.EvoError, match="more than its genes"):
        evo.Agent(reference.champion().genes)


@pytest.mark.parametrize("lost", ["run.json", "generations"])
def test_the_remedy_for_a_damaged_run_starts_a_learner_on_its_board(reference, cli, tmp_path, lost):
    folder = shutil.copytree(reference.folder, tmp_path / "run")
    shutil.move(folder / lost, tmp_path)
    remedy = cli.error("status", folder).partition("evo-gomoku ")[2].split()
    assert remedy[:3] == ["train", "long", "--start"]
    settings = new_settings([*read_recipe(Path("long")), {"start": remedy[3]}])
    assert (settings.genome, settings.size) == ("learner", 9)


def test_experience_is_exported_as_the_positions_that_were_played(reference, cli, tmp_path):
    cli("export", reference.folder, "--out", tmp_path / "games.npz")
    arrays, stored = dict(np.load(tmp_path / "games.npz")), reference.latest.learner.experience
    board = evo.Board(9)
    for row, move in enumerate(stored[:400]):
        board.reset([] if move["flags"] & OPENS_GAME else board.moves)
        assert (arrays["boards"][row] == board.array()).all()
        assert arrays["to_move"][row] == 1 + board.to_move
        board.play(int(move["point"]))
        assert board.array().ravel()[arrays["moves"][row]] == arrays["to_move"][row]
    assert arrays["game"][-1] + 1 == (stored["flags"] & OPENS_GAME).sum()
    assert 0 <= arrays["values"].min() < 0.1 < 0.9 < arrays["values"].max() <= 1
    assert 0 < arrays["teaches_value"].mean() < 1

    tracemalloc.start()
    size = sum(array.nbytes for array in reference.experience().values())
    assert tracemalloc.get_traced_memory()[1] < 2 * size
    tracemalloc.stop()


def test_a_tables_run_has_no_experience_to_export(cli, fixtures, tmp_path):
    assert "only learners do" in cli.error(
        "export", fixtures / "run-v1", "--out", tmp_path / "g.npz"
    )
