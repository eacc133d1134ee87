"""Forks, and runs that start from another."""

import shutil

import pytest

import evo
from evo.runs.ratings import SOURCE
from tests.runs import TINY, contents


@pytest.fixture(scope="module")
def parent(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "parent"
    evo.train(folder, generations=9, workers=1, strategy="self-adaptive", **TINY)
    return evo.train(folder, generations=22, workers=1, step=0.2)


def fork(parent, generation, folder, **settings):
    return evo.train(folder, fork=f"{parent.folder}@{generation}", workers=1, **settings)


def test_with_nothing_changed_it_reaches_its_parents_digest(parent, tmp_path):
    before = contents(parent.folder)
    run = fork(parent, 10, tmp_path)
    assert (run.generation, run.digest) == (22, parent.digest)
    assert run.history["seconds"][:11].tolist() == parent.history["seconds"][:11].tolist()
    assert run.changes == parent.changes
    assert contents(parent.folder) == before


def test_it_takes_the_settings_of_its_generation(parent, tmp_path):
    run = fork(parent, 5, tmp_path, generations=9)
    assert (run.settings.step, run.changes) == (0.1, [])
    assert run.digest == parent.checkpoint(9).digest


@pytest.mark.parametrize(
    "changes",
    [{"survival": 0.5}, {"seed": 3}, {"strategy": "cma"}, {"population": 5}, {"population": 20}],
)
def test_a_changed_setting_parts_it_from_its_parent(parent, tmp_path, changes):
    run = fork(parent, 10, tmp_path / "whole", generations=13, **changes)
    assert [(each.generation, each.setting) for each in run.changes[1:]] == [(11, *changes)]
    assert run.digest != parent.checkpoint(13).digest
    assert len(run.latest.fitness) == run.settings.population
    fork(parent, 10, tmp_path / "stopped", generations=10, **changes)
    assert evo.train(tmp_path / "stopped", generations=13, workers=1).digest == run.digest


def test_the_same_command_resumes_it_when_the_parent_is_gone(parent, cli, tmp_path):
    copy = shutil.copytree(parent.folder, tmp_path / "copy")
    command = "train", "--fork", f"{copy}@20", "--out", tmp_path / "fork", "--workers", 1
    cli(*command, "--generations", 21)
    shutil.rmtree(copy)
    status = cli.json(*command, "--generations", 22)
    assert (status["digest"], status["fork"]["generation"]) == (parent.digest, 20)


def test_a_copy_that_was_cut_short_is_made_again(parent, tmp_path):
    fork(parent, 20, tmp_path, generations=20)
    (tmp_path / "generations/0000020.npz").unlink()
    assert fork(parent, 20, tmp_path, generations=22).digest == parent.digest


@pytest.mark.parametrize("written", [0, 8])
def test_a_fork_that_is_killed_early_is_only_forked_again(parent, tmp_path, monkeypatch, written):
    def write(path, content):
        if next(writes) == written:
            raise KeyboardInterrupt
        path.write_bytes(content)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        writes = iter(range(99))
        patch.setattr("evo.runs.copying.write_atomically", write)
        fork(parent, 20, tmp_path)
    for step in (lambda: evo.train(tmp_path, workers=1), lambda: evo.Run(tmp_path).generation):
        with pytest.raises(evo.EvoError, match="fork it again into the same folder"):
            step()
    run = fork(parent, 3, tmp_path, generations=3)
    assert len((tmp_path / "history.csv").read_text().splitlines()) == 5
    assert run.digest == parent.checkpoint(3).digest
    assert not (tmp_path / "set-aside").exists()


def test_a_fork_that_has_lost_its_checkpoints_is_not_copied_over(parent, tmp_path):
    fork(parent, 3, tmp_path, generations=4)
    shutil.rmtree(tmp_path / "generations")
    before = contents(tmp_path)
    with pytest.raises(evo.EvoError, match="every checkpoint is missing"):
        fork(parent, 3, tmp_path)
    assert contents(tmp_path) == before


def test_overlaid_they_share_a_scale_and_part_at_the_fork(parent, tmp_path):
    run = fork(parent, 10, tmp_path, seed=5)
    elder, younger = evo.plot(parent, run, panels="elo", x="generations").axes[0].lines[:2]
    parting = younger.get_xydata()[0]
    assert parting[0] == 9
    assert parting[1] == pytest.approx(dict(elder.get_xydata().tolist())[9])


def test_refusals_write_nothing(parent, cli, tmp_path):
    out = "--out", tmp_path / "fork"
    assert "try 10 or 13" in cli.error("train", "--fork", f"{parent.folder}@11", *out)
    assert "cannot change size" in cli.error("train", "--fork", parent.folder, *out, "--size", 11)
    assert "needs --out" in cli.error("train", "--fork", parent.folder)
    assert "is no fork of" in cli.error("train", "--fork", parent.folder, "--out", parent.folder)
    assert not any(tmp_path.iterdir())


@pytest.mark.slow
def test_a_started_run_is_anchored_by_its_source_and_is_not_called_level(parent, tmp_path):
    settings = TINY | {"playoff_games": 200, "playoff_every": 2}
    run = evo.train(tmp_path, generations=8, start=parent, workers=1, **settings)
    source, first = parent.curve.ratings[-1], run.curve.ratings[0]
    assert run.curve.elo(SOURCE) == pytest.approx(
        source.elo, abs=(source.elo_high - source.elo) / 2
    )
    assert first.elo_high - first.elo_low < source.elo_high - source.elo_low + 100
    assert run.curve.dates[0].source.elo == source.elo
    assert run.curve.is_rising is not False


def test_a_rating_of_another_game_is_not_inherited(parent, tmp_path):
    run = evo.train(tmp_path, generations=0, start=parent, workers=1, **TINY | {"size": 11})
    assert SOURCE not in run.curve.scale


def test_a_fixed_setting_may_be_spelt_another_way(parent, tmp_path, monkeypatch):
    monkeypatch.chdir(parent.folder.parent)
    evo.train(tmp_path, generations=0, start="parent", workers=1, **TINY)
    for start in ("parent/", "./parent", str(parent.folder)):
        assert (
            evo.train(tmp_path, start=start, rating_nodes=30, workers=1).settings.start == "parent"
        )
    with pytest.raises(evo.EvoError, match="start cannot change"):
        evo.train(tmp_path, start="parent@1", workers=1)


@pytest.mark.parametrize(
    "lost", ["ratings/0000000", "ratings/0000008", "ratings/0000022", "centres/0000008"]
)
def test_a_missing_rating_or_centre_gets_a_warning(parent, tmp_path, caplog, lost):
    folder = shutil.copytree(parent.folder, tmp_path / "run")
    assert evo.Run(folder).curve.ratings
    assert not caplog.text
    (folder / f"{lost}.json").unlink()
    assert evo.Run(folder).curve.ratings
    assert f"{lost}.json is missing" in caplog.text
