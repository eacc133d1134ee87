import json
import shutil

import numpy as np
import pytest

import evo
from evo.genome.genome import Genome
from evo.genome.layout import TABLE_GENES
from evo.genome.model import ModelName
from evo.genome.storage import write_genome
from tests.runs import contents


@pytest.mark.parametrize("name", ["notes.html", "notes.json", "notes.npz"])
def test_a_file_of_another_kind_is_refused_before_any_work(cli, tmp_path, name):
    (tmp_path / name).write_text("<!doctype html>mine")
    assert "--force" in cli.error("export", "nobody", "--out", tmp_path / name)
    assert (tmp_path / name).read_text() == "<!doctype html>mine"


def test_a_genome_replaces_a_genome_and_by_force_anything(cli, tmp_path):
    (path := tmp_path / "agent.json").write_text("{}")
    cli("export", "champion1", "--out", path, "--force")
    cli("export", "unevolved", "--out", path)
    assert path.read_text() == cli("export", "unevolved")
    assert "being read" in cli.error("export", path, "--out", path, "--force")


def test_a_genome_tells_nothing_of_the_folder_that_it_came_from(cli, fixtures, tmp_path):
    origin = json.loads(cli("export", f"{fixtures / 'run-v1'}:centre"))["origin"]
    assert origin["source"] == "run-v1:centre"
    evo.player(fixtures / "run-v1").save(saved := tmp_path / "agent.json")
    assert json.loads(saved.read_text())["origin"]["source"] == "run-v1"


def test_games_replace_games_but_no_other_arrays(cli, fixtures, tmp_path):
    np.savez(path := tmp_path / "games.npz", genes=np.zeros(3))
    assert "--force" in cli.error("export", fixtures / "run-v3", "--out", path)
    path.unlink()
    for _ in range(2):
        cli("export", fixtures / "run-v3", "--out", path)
    assert "boards" in np.load(path) and "allow_pickle" not in np.load(path)


def test_a_run_is_never_written_over(cli, fixtures, tmp_path):
    before = contents(run := shutil.copytree(fixtures / "run-v1", tmp_path / "run"))
    assert "belongs to a run" in cli.error("export", run, "--out", run / "run.json", "--force")
    assert contents(run) == before


def test_mistakes_are_named(cli, tmp_path):
    assert ".html or" in cli.error("export", "champion", "--out", tmp_path / "agent.exe")
    assert "--size is for a page" in cli.error("export", "champion", "--size", 9)
    assert "has no genome" in cli.error("export", "tg3", "--out", tmp_path / "bot.html")


def test_a_genome_that_needs_a_users_model_makes_no_page(cli, tmp_path):
    write_genome(
        path := tmp_path / "mine.json",
        Genome(np.full(TABLE_GENES + 2, 0.5), model=ModelName("edges")),
    )
    assert "needs the model edges" in cli.error("export", path, "--out", tmp_path / "mine.html")
    assert not (tmp_path / "mine.html").exists()


def test_a_packed_run_holds_the_same_champion(cli, fixtures, tmp_path):
    run, path = fixtures / "run-v3", tmp_path / "run.zip"
    for _ in range(2):
        cli("export", run, "--out", path)
    assert json.loads(cli("export", path))["genes"] == json.loads(cli("export", run))["genes"]
    assert "being read" in cli.error("export", path, "--out", path)
    assert "fork it first" in cli.error("export", f"{run}@0", "--out", path)
