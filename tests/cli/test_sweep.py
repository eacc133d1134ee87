import csv
import shutil
from dataclasses import asdict

import pytest

import evo
from evo.arena.matches import Arena
from evo.genome.genome import Genome
from evo.genome.layout import unevolved
from evo.genome.storage import write_genome
from evo.sweeps import runner

SETTINGS = {"size": 9, "nodes": 20, "playoff_games": 2, "playoff_nodes": 20, "aberrance": 0.5}
SWEEP = """
training_games = 100
stages = 2
seeds = [1, 2]

[settings]
{}

[grid]
population = [4, 7]

[measure]
opponent = "tg1"
nodes = 30
games = 6
""".format("\n".join(f"{name} = {value}" for name, value in SETTINGS.items()))


def sweep_in(folder, text=SWEEP, **options):
    (folder / "plan.toml").write_text(text)
    return evo.sweep(folder / "plan.toml", folder / "out", workers=1, **options)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return sweep_in(tmp_path_factory.mktemp("finished"))


@pytest.fixture
def copy(finished, tmp_path):
    return shutil.copytree(finished.folder.parent, tmp_path / "copy")


@pytest.fixture
def work(monkeypatch):
    """The goal of each stretch of training, and the games of each measurement."""
    done = {"trained": [], "measured": []}
    train_with = runner.train_with

    def watched_training(workers, folder, wishes, **options):
        done["trained"].append((wishes["population"], wishes["generations"]))
        return train_with(workers, folder, wishes, **options)

    class WatchedArena(Arena):
        def match(self, first, second, games):
            done["measured"].append(games)
            return super().match(first, second, games)

    monkeypatch.setattr(runner, "train_with", watched_training)
    monkeypatch.setattr(runner, "Arena", WatchedArena)
    return done


def test_every_cell_trains_on_the_same_games(finished):
    assert len(finished.results) == 2 * 2 * 3
    for result in (result for result in finished.results if result.stage):
        games = evo.Run(finished.folder / result.run).history["games"]
        assert games[result.generation] == result.games
        assert 50 * result.stage - games[0] < result.games <= 50 * result.stage


def test_a_result_is_what_train_and_match_give(finished, tmp_path):
    last = finished.results[-1]
    run = evo.Run(finished.folder / last.run)
    goal = {"generations": last.generation, "population": 7, "seed": 2}
    assert run.digest == evo.train(tmp_path, workers=1, **SETTINGS, **goal).digest
    match = evo.match(f"{run.folder},nodes=30", "tg1", 6, size=9, workers=1)
    assert (last.score, last.low, last.high) == (match.score, *match.score_interval)


def test_repeating_the_command_only_reports(cli, finished, copy, work):
    command = ("sweep", copy / "plan.toml", "--out", copy / "out", "--workers", 1)
    facts = cli.json(*command)
    assert facts["summary"] == [asdict(row) for row in finished.summary]
    table = cli(*command).splitlines()
    assert table[1].split() == ["cell", "0", "games", "50", "games", "100", "games"]
    assert table[3].split()[::5] == ["population=7", f"{finished.summary[-1].score:.3f}"]
    assert work == {"trained": [], "measured": []}
    with (copy / "out" / "results.csv").open() as file:
        assert [row["run"] for row in csv.DictReader(file)] == [r.run for r in finished.results]
    assert (copy / "out" / "sweep.png").read_bytes().startswith(b"\x89PNG")


def test_an_interrupted_sweep_ends_the_same(finished, tmp_path):
    def interrupt(share, _):
        if share > 0.4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        sweep_in(tmp_path, on_progress=interrupt)
    assert sweep_in(tmp_path).results == finished.results


def test_a_new_measure_trains_nothing(copy, work):
    sweep_in(copy, SWEEP.replace("games = 6", "games = 4"))
    assert not work["trained"]
    assert set(work["measured"]) == {4}


def test_more_stages_of_the_same_length_continue_the_runs(copy, work):
    longer = SWEEP.replace("= 100\nstages = 2", "= 150\nstages = 3").replace("[4, 7]", "[4]")
    assert list(sweep_in(copy, longer).curves) == ["population=4"]
    assert work["trained"] == [(4, 11), (4, 11)]


@pytest.mark.parametrize(
    "edit", [("aberrance = 0.5", "aberrance = 0.4"), ("stages = 2", "stages = 1")]
)
def test_changed_training_gets_runs_of_its_own(finished, copy, edit):
    changed = sweep_in(copy, SWEEP.replace(*edit).replace("[1, 2]", "[1]").replace(", 7]", "]"))
    assert changed.results[0].run not in {result.run for result in finished.results}


def test_an_opponent_that_changed_under_its_name_is_played_again(copy, work):
    text = SWEEP.replace('"tg1"', f"'{copy / 'rival.json'}'").replace("[1, 2]", "[1]")
    for scale in (1, 1.2):
        write_genome(copy / "rival.json", Genome(unevolved() * scale))
        sweep_in(copy, text)
        assert work["measured"]
        work["measured"].clear()


@pytest.mark.parametrize("name", ["notes.txt", "sweep.json"])
def test_a_folder_that_holds_something_else_is_left_alone(cli, copy, tmp_path, name):
    (other := tmp_path / "other").mkdir()
    (other / name).write_text("{}")
    assert "something other than a sweep" in cli.error("sweep", copy / "plan.toml", "--out", other)
    assert [(path.name, path.read_text()) for path in other.iterdir()] == [(name, "{}")]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (('"tg1"', '"nobody"'), "no player or run 'nobody'"),
        (("size = 9", "start = 'nobody'"), "no player or run 'nobody'"),
        (("nodes = 30", "nodes = 0"), "nodes must be from 1"),
    ],
)
def test_names_are_checked_before_anything_is_written(cli, tmp_path, edit, cause):
    (tmp_path / "plan.toml").write_text(SWEEP.replace(*edit))
    assert cause in cli.error("sweep", tmp_path / "plan.toml", "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()
