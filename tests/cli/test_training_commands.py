import subprocess
import sys

import pytest

import evo
from evo.cli.main import COMMANDS
from tests.runs import TINY, contents, write_recipe


def test_train_status_plot_export_and_match(cli, tmp_path):
    run, recipe = tmp_path / "my run", write_recipe(tmp_path / "tiny.toml")
    printed = cli("train", recipe, "--out", run, "--generations", 3, "--workers", 1)
    assert "against tg3" in printed
    assert "2 games at depth 4" in printed
    assert (run / "fitness.png").read_bytes().startswith(b"\x89PNG")

    far = tmp_path / "far"
    printed = cli("train", "--out", run, "--generations", 5, "--workers", 1, "--mirror", far)
    assert "--mirror" in printed.partition("Try next")[2]
    assert evo.Run(far / "my run.zip").generation == 5
    status = cli.json("status", run)
    assert (status["generation"], status["games"], len(status["digest"])) == (5, 6 * 24, 64)
    assert status["digest"] in cli("status", run)

    cli("plot", run, run, "--out", tmp_path / "both.svg")
    assert "<svg" in (tmp_path / "both.svg").read_text()

    cli("export", f"{run}@4", "--out", tmp_path / "g.json")
    from_file, from_run = (
        cli.json("match", f"{player},depth=2", "tg3", "--games", 6, "--size", 9, "--workers", 1)
        for player in (tmp_path / "g.json", f"{run}@4")
    )
    assert from_file | {"seconds": 0} == from_run | {"seconds": 0}
    assert from_run["wins"] + from_run["draws"] + from_run["losses"] == 6
    assert "has generations 0 to 5, not 6" in cli.error("match", f"{run}@6", "tg1")
    assert "Deleted 5 earlier populations" in cli("prune", run)


def test_minutes_replace_the_recipes_generations(cli, tmp_path):
    recipe = write_recipe(tmp_path / "tiny.toml", generations=0)
    status = cli.json(
        "train", recipe, "--out", tmp_path / "run", "--minutes", 0.001, "--workers", 1
    )
    assert (status["settings"]["generations"], status["settings"]["minutes"]) == (None, 0.001)


@pytest.mark.parametrize(
    ("recipe", "cause"),
    [
        ("aberance = 0.1", "unknown setting 'aberance'; did you mean 'aberrance'?"),
        ("aberrance = 2", "aberrance should be less than or equal to 1, not 2"),
        ("population = true", "population should be a valid integer"),
        ("step = nan", "step should be"),
        ("rule = 'caro'", "rule should be"),
        ("games = 2\nguest_games = 3", "guest_games cannot be more than games"),
        ("opponents = ['tg4']", "no player or run 'tg4'"),
        ("start = 'nowhere'", "no player or run 'nowhere'"),
        ("strategy = 'cma'\npopulation = 2", "cma needs a population"),
        ("size = = 9", "line 1"),
        pytest.param("a" + ".a" * 50_000 + " = 1", "larger than the limit", id="dotted"),
        pytest.param("size = " + "9" * 5000, "not TOML", id="digits"),
    ],
)
def test_a_bad_recipe_gets_one_line_and_no_folder(cli, tmp_path, recipe, cause):
    (tmp_path / "r.toml").write_text(recipe)
    assert cause in cli.error("train", tmp_path / "r.toml", "--out", tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_recipe_as_windows_saves_it(tmp_path):
    (tmp_path / "r.toml").write_bytes(b'\xef\xbb\xbfrule = "Renju"\r\n\r\n  size=7\r\n')
    run = evo.train(tmp_path / "run", tmp_path / "r.toml", generations=0, population=2, workers=1)
    assert (run.settings.rule, run.settings.size) == ("renju", 7)


def test_a_shipped_recipe_is_named_without_a_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hutia").mkdir()
    assert (
        evo.train("hutia", "hutia", generations=0, workers=1, **TINY).settings.mutation == "hutia"
    )


def test_an_out_that_holds_something_else_is_left_alone(cli, tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    for out in (tmp_path, tmp_path / "thesis.txt"):
        assert "holds something other than a run" in cli.error("train", "--out", out)
    assert contents(tmp_path) == {tmp_path / "thesis.txt": b"mine"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("status nowhere", "no run at nowhere"),
        ("plot nowhere", "no run at nowhere"),
        ("train nowhere.toml", "No such file"),
        ("train nowhere", "no recipe of that name; choose from cluster"),
        ("train aberrance", "describes a sweep"),
        ("train --population 1", "population should be"),
        ("match tg1 tg2 --size 4", "--size"),
        ("match tg1 tg2 --games 0", "games must be"),
        ("match tg1 champion,deep=3", "unknown budget 'deep'"),
        ("match tg1 champion,depth=0", "depth must be from 1"),
        ("match tg1 champion,ms=5,ms=9", "ms is given twice"),
        ("match tg1 champion,ms=soon", "ms needs one whole number"),
        ("match tg1,depth=2 tg2", "takes no budget"),
        ("export tg3", "has no genome"),
        ("frobnicate", "No such command"),
    ],
)
def test_a_mistake_gets_one_line(cli, arguments, cause):
    assert cause in cli.error(*arguments.split())


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(cli, command):
    assert f"evo-gomoku {command}" in cli(command, "--help")


def test_help_imports_nothing_heavy():
    script = "import sys, evo.cli.main as m; m.build_app(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "numba", "matplotlib", "pydantic"} & set(loaded)


def test_every_public_name_exists():
    assert [getattr(evo, name).__name__ for name in evo.__all__] == evo.__all__


def test_the_bench_signature(cli):
    # It changes with any move of the TG bot or any node of the search, and with nothing else.
    speed = cli.json("bench")
    assert (speed["signature"], speed["learner_signature"]) == (2207089, 634702)
