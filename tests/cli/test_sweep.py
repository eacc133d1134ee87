import csv
import shutil
from dataclasses import asdict
from unittest.mock import patch

import pytest

import evo
from evo.arena.matches import Arena
from evo.cli.sweep import _print_differences
from evo.genome.genome import Genome
from evo.genome.layout import unevolved
from evo.genome.storage import write_genome
from evo.report.comparison import plot_sweep
from evo.sweeps import runner
from evo.sweeps.results import Difference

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
    with patch("evo.api.sweeps.plot_sweep"):  # it takes longer than the games
        return evo.sweep(folder / "plan.toml", folder / "out", workers=1, **options)


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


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

    def watched_training(workers, plan, watcher):
        done["trained"].append((plan.settings.population, plan.settings.generations))
        return train_with(workers, plan, watcher)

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
    with patch("evo.api.sweeps.plot_sweep"):
        facts = cli.json(*command)
    assert facts["summary"] == [asdict(row) for row in finished.summary]
    assert facts["differences"] == [asdict(row) for row in finished.differences]
    assert facts["opponents"] == ["tg1"]
    table = cli(*command).splitlines()
    assert table[1].split() == ["cell", "0", "games", "50", "games", "100", "games"]
    assert table[3].split()[::5] == ["population=7", f"{finished.summary[-1].score:.3f}"]
    assert work == {"trained": [], "measured": []}
    assert table[5].startswith("No cells are shown to differ (Welch's test at 5%, Holm's")
    runs = [row["run"] for row in rows_of(copy / "out" / "results.csv")]
    assert runs == [result.run for result in finished.results]
    assert (copy / "out" / "sweep.png").read_bytes().startswith(b"\x89PNG")
    assert "<svg" in (copy / "out" / "sweep.svg").read_text()


def test_the_cells_that_differ_are_named(capsys, tmp_path):
    rows = [
        Difference(2, 1000, "tg1", higher, lower, 0.1, p, p < 0.05)
        for higher, lower, p in [("a", "b", 0.04), ("a", "c", 0.01), ("b", "c", 0.2)]
    ]
    _print_differences(evo.Sweep(tmp_path, [], [], rows))
    heading, _, line, _ = capsys.readouterr().out.splitlines()
    assert "for 3 comparisons" in heading
    assert line.split() == ["1,000", "tg1", "a", "b,", "c"]


def test_the_centre_meets_every_opponent(finished, copy, work):
    text = SWEEP.replace('"tg1"', '["tg3", "tg1"]\nplayer = "Center"')
    result = sweep_in(copy, text)
    assert not work["trained"]
    assert (result.player, result.opponents) == ("centre", ["tg3", "tg1"])
    for row in result.results[-4:]:
        centre = f"{result.folder / row.run}@{row.generation}:centre,nodes=30"
        match = evo.match(centre, row.opponent, 6, size=9, workers=1)
        assert (row.score, row.low, row.high) == (match.score, *match.score_interval)
    assert [row for row in result.results if row.opponent == "tg1"] != finished.results
    assert result.curves == result.curves_against("tg3") != result.curves_against("tg1")

    endings = plot_sweep(result).axes[1::2]
    for opponent, ending in zip(result.opponents, endings, strict=True):
        mean, ticks = ending.lines[-2:]
        assert mean.get_xdata() == result.curves_against(opponent)["population=7"][-1].score
        assert ticks.get_xdata().mean() == pytest.approx(mean.get_xdata()[0])


def test_a_released_folder_is_reported_and_resumed(fixtures, tmp_path, work):
    shutil.copytree(fixtures / "sweep-v1", tmp_path / "out")
    text = (fixtures / "sweep-v1.toml").read_text()
    sweep_in(tmp_path, text)
    assert work == {"trained": [], "measured": []}
    for table in ("results.csv", "summary.csv"):
        old, new = (rows_of(place / table) for place in (fixtures / "sweep-v1", tmp_path / "out"))
        assert [list(row.items())[: len(old[0])] for row in new] == [list(r.items()) for r in old]
    sweep_in(tmp_path, text.replace("24\nstages = 1", "48\nstages = 2"))
    assert work["trained"] == [(4, 3)]


def test_an_interrupted_sweep_leaves_tables_and_ends_the_same(finished, copy):
    def interrupt(share, _):
        if share > 0.45:  # in the second run's last stage
            raise KeyboardInterrupt

    results = rows_of(copy / "out" / "results.csv")
    shutil.rmtree(copy / "out" / results[5]["run"])
    with pytest.raises(KeyboardInterrupt):
        sweep_in(copy, on_progress=interrupt)
    assert rows_of(copy / "out" / "results.csv") == results[:5] + results[6:]
    assert [row["seeds"] for row in rows_of(copy / "out" / "summary.csv")] == [*"222221"]
    assert not (copy / "out" / "differences.csv").exists()
    assert sweep_in(copy).results == finished.results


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
        (('"tg1"', '["tg1", "nobody"]'), "no player or run 'nobody'"),
        (("size = 9", "start = 'nobody'"), "no player or run 'nobody'"),
        (("nodes = 30", "nodes = 0"), "nodes must be from 1"),
    ],
)
def test_names_are_checked_before_anything_is_written(cli, tmp_path, edit, cause):
    (tmp_path / "plan.toml").write_text(SWEEP.replace(*edit))
    assert cause in cli.error("sweep", tmp_path / "plan.toml", "--out", tmp_path / "out")
    assert not (tmp_path / "out").exists()
