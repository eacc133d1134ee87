"""What `status` and `train` say of a run's strength, and the commands that they offer."""

import logging
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import evo
from evo.cli.training_meter import Meter, sparkline
from evo.runs.history import HEADER, line_of
from evo.runs.layout import CHECKPOINTS, RATINGS, path_of
from evo.runs.lock import locked
from evo.system.shell import quoted_for_cmd
from tests.curves import curve_of
from tests.runs import TINY, contents, write_recipe

RISING, LEVEL = range(0, 240, 20), [0, 150, *[300] * 10]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """A run, and its generations as a hook saw them."""
    folder, seen = tmp_path_factory.mktemp("status") / "run", []
    settings = TINY | {"population": 4, "max_moves": 10, "playoff_every": 16, "workers": 1}
    evo.train(folder, generations=11, on_generation=seen.append, **settings)
    return folder, seen


@pytest.fixture
def run(trained, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("evo.runs.curve.FEWEST_WHEN_LEVEL", 8)
    return Path(shutil.copytree(trained[0], "my run"))


def rate(run, elos):
    for date in curve_of(elos, pairs=400).dates:
        date.write(path_of(run, RATINGS, date.generation))


def first_step(printed):
    return shlex.split(printed.partition("Try next:")[2].strip().splitlines()[0])[1:]


def test_a_rising_run_is_told_to_go_on(cli, run):
    rate(run, RISING)
    facts, printed = cli.json("status", run), cli("status", run)
    assert (facts["state"], facts["rising"], facts["rating_nodes"]) == ("finished", True, 30)
    assert facts["elo_low"] < RISING[-1] < facts["elo_high"] < facts["elo"] + 80
    assert [row["generation"] for row in facts["ratings"]] == list(range(12))
    assert facts["ratings"][-1]["elo"] == facts["elo"]
    assert "my run has finished" in printed
    assert f"stands at {facts['elo']:+.0f} Elo" in printed
    assert "The run is rising" in printed
    assert first_step(printed) == ["train", "--out", "my run", "--minutes", "10"]


def test_a_level_run_is_told_how_to_start_a_learner_from_it(cli, run):
    rate(run, LEVEL)
    Path("my run-long").mkdir()
    printed = cli("status", run)
    assert "The run has levelled off" in printed
    words = first_step(printed)
    assert words[:2] == ["train", "long"]
    sequel = evo.train(words[5], generations=0, workers=1, start=words[3], **TINY)
    assert words[2::2] == ["--start", "--out"]
    assert (sequel.name, sequel.settings.start) == ("my run-long2", "my run")


@pytest.mark.parametrize(("new_loss", "is_overfitting"), [(0.53, True), (0.49, False)])
def test_over_fitting_is_told_with_its_remedy(fixtures, tmp_path, cli, new_loss, is_overfitting):
    folder = shutil.copytree(fixtures / "run-v2", tmp_path / "run")
    replace(evo.Run(folder).latest, generation=50).write(path_of(folder, CHECKPOINTS, 50))
    losses = {"value_loss": new_loss, "train_value_loss": 0.48}
    losses |= {"table_value_loss": 0.58, "train_table_value_loss": 0.58}
    rows = (line_of({"generation": number, **losses}) for number in range(51))
    (folder / "history.csv").write_text(HEADER + "".join(rows))
    facts = cli.json("status", folder)
    assert facts["overfitting"] is is_overfitting
    assert facts["generalisation"] == pytest.approx((0.58 - new_loss) / 0.1)
    assert ("over-fits" in (printed := cli("status", folder))) is is_overfitting
    assert ("--set reuse=4" in printed) is is_overfitting


def with_losses(fixtures, folder, losses):
    """A learner whose network had these losses, where the table had 0.7."""
    shutil.copytree(fixtures / "run-v2", folder)
    last = len(losses) - 1
    replace(evo.Run(folder).latest, generation=last).write(path_of(folder, CHECKPOINTS, last))
    rows = (
        {"generation": number, "train_value_loss": loss, "train_table_value_loss": 0.7}
        for number, loss in enumerate(losses)
    )
    (folder / "history.csv").write_text(HEADER + "".join(map(line_of, rows)))
    return folder


def test_a_collapsed_network_is_told_with_a_way_back(fixtures, tmp_path, cli):
    folder = with_losses(fixtures, tmp_path / "run", [0.7, 0.69, 0.68, 9, 30, 43])
    printed = cli("status", folder)
    assert "has collapsed: since generation 3" in printed
    assert "43.00 against 0.70" in printed
    _, _, parent, _, _, _, rate = first_step(printed)
    assert int(parent.rpartition("@")[2]) < 3
    assert float(rate.partition("=")[2]) < evo.Run(folder).settings.learning_rate
    assert cli.json("status", folder)["collapsed"] is True


def test_a_young_network_that_has_stumbled_is_not_judged(fixtures, tmp_path, cli):
    folder = with_losses(fixtures, tmp_path / "run", [0.7, 9, 9, 9, 0.7, 0.69])
    assert "too early to judge" in cli("status", folder)
    assert cli.json("status", folder)["collapsed"] is False


def test_several_runs_give_a_table_and_a_list(cli, run):
    shutil.copytree(run, "all/a")
    evo.train("all/b", fork=run, generations=12, aberrance=0.5, workers=1)
    Path("all/new").mkdir()
    shutil.copy(run / "run.json", "all/new")
    header, first, second, *rest = cli("status", "all").splitlines()
    assert header.split()[:4] == ["run", "aberrance", "generations", "state"]
    assert second.split()[:5] == [str(Path("all/b")), "0.5", "12", "finished", "12"]
    assert first.endswith(" MB")
    assert "no generation has finished" in " ".join(rest)
    a, b, new = cli.json("status", "all")
    assert a == cli.json("status", "all/a")
    assert b["bytes"] == sum(map(len, contents(Path("all/b")).values()))
    assert set(new) == {"run", "error"}
    assert cli.json("status", "all/b", "all/a") == [b, a]
    assert "no run at typo" in cli.error("status", "all/a", "typo")


def test_a_packed_run_has_its_size_and_goes_on_as_a_fork(cli, run, fixtures):
    packed = Path(shutil.copy(fixtures / "packed-v1.zip", "night.zip"))
    assert cli.json("status", packed)["bytes"] == packed.stat().st_size
    assert first_step(cli("status", packed))[:5] == [
        "train",
        "--fork",
        "night.zip",
        "--out",
        "night-on",
    ]
    assert cli("plot", packed, "--panels", "fitness").strip() == "night.png"


def test_training_and_stopped_are_told_from_finished(cli, run):
    with locked(run, "trainer"):
        assert cli.json("status", run)["state"] == "training"
    (run / "generations/0000011.npz").unlink()
    assert cli.json("status", run)["state"] == "stopped"
    assert first_step(cli("status", run)) == ["train", "--out", "my run"]


def test_a_run_of_the_first_release_has_no_rating(cli):
    run = Path(__file__).parents[1] / "fixtures" / "run-v1"
    facts = cli.json("status", run)
    assert [facts[key] for key in ("elo", "rising", "rating_nodes", "ratings")] == [*[None] * 3, []]
    assert "no rating yet" in cli("status", run)


def test_the_live_display_says_level_once_and_only_when_sure(trained, run, caplog):
    caplog.set_level(logging.INFO, "evo")
    shown, newest = [], trained[1][11]
    meter = Meter(lambda _, text: shown.append(text), evo.Run(run).settings, run, 0)
    meter(trained[1][0])
    meter(replace(newest, curve=curve_of(RISING)))
    assert f"centre {curve_of(RISING).elo(11):+.0f} Elo" in shown[0]
    assert shown[0].endswith("rising")
    nearly_level = curve_of(LEVEL, pairs=400)
    assert nearly_level.is_rising is False
    meter(replace(newest, curve=nearly_level))
    assert "level" not in caplog.text + shown[-1]
    for _ in range(2):
        meter(replace(newest, curve=curve_of([0, 150, *[300] * 6, *[280] * 4], pairs=400)))
    assert caplog.text.count("train long --start") == 1
    assert sparkline(curve_of([0, 300, 700], pairs=2000).ratings) == "▁▄█"


def test_running_out_of_memory_gets_one_line(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("evo.training.runner.train_with", lambda *_, **__: bytes(2**62))
    recipe = write_recipe(tmp_path / "tiny.toml")
    assert "out of memory" in cli.error("train", recipe, "--workers", 1)


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        ("runs\\a@4:best", "runs\\a@4:best"),
        ("my run", '"my run"'),
        ("my run\\", '"my run\\\\"'),
        ("a&b,c=d", '"a&b,c=d"'),
        ("5%PATH%x", '"5"^%"PATH"^%"x"'),
    ],
)
def test_words_are_quoted_for_cmd(word, quoted):
    assert quoted_for_cmd(word) == quoted
