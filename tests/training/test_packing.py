"""A run in one file, and other ways to make it small."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest

import evo
from evo.errors import RunError, SettingError
from evo.runs.archive import STAMP
from evo.runs.packing import packed
from evo.runs.ratings import RatingDate
from evo.runs.thinning import landmarks
from evo.runs.writer import prune_run
from evo.training.gate import Gate
from tests.runs import TINY, contents


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """With a champion at each of generations 0, 1, 2, 4 and 5."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Gate, "verdict", lambda *_: True)
        folder = tmp_path_factory.mktemp("runs") / "whole"
        return evo.train(folder, generations=5, workers=1, lineage=True, **TINY)


@pytest.fixture
def file(run, tmp_path):
    (path := tmp_path / "run.zip").write_bytes(packed(run))
    return path


def rewrite(file, changes, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file) as archive:
        members = {name: archive.read(name) for name in archive.namelist()} | changes
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in members.items():
            if content is not None:
                archive.writestr(name, content)


def test_it_reads_as_the_folder_does(run, file, cli):
    whereabouts = {"run": None, "bytes": None}
    assert cli.json("status", file) | whereabouts == cli.json("status", run.folder) | whereabouts
    assert str(file) in cli("status", file)
    for member in ("", "@2", "@4:centre", ":best"):
        genes = [evo.player(f"{each}{member}").genes.tolist() for each in (file, run.folder)]
        assert genes[0] == genes[1]
    assert evo.Run(file).ancestry() == run.ancestry()
    assert list(file.parent.iterdir()) == [file]


def test_unzipped_it_is_a_run(run, file, tmp_path):
    shutil.unpack_archive(file, tmp_path / "plain")
    assert evo.Run(tmp_path / "plain").digest == run.digest


@pytest.mark.slow
def test_a_fork_and_a_start_take_from_it_what_they_take_from_the_folder(run, file, tmp_path):
    def digests(source, out):
        fork = evo.train(out / "fork", fork=source, generations=6, workers=1)
        heir = evo.train(out / "heir", start=source, generations=0, workers=1, **TINY)
        return fork.digest, fork.curve.elo(6), heir.digest, heir.curve.ratings[0].elo

    assert digests(file, tmp_path / "1") == digests(run.folder, tmp_path / "2")


def test_a_champion_that_was_left_out_is_not_called_lost(run, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("evo.runs.packing.SPARE_GENOMES", 0)
    monkeypatch.setattr("evo.runs.thinning.FEW_CENTRES", 0)
    (tmp_path / "run.zip").write_bytes(packed(run))
    thin = evo.Run(tmp_path / "run.zip")
    assert (thin.promotions, thin.kept_champions) == ([0, 1, 2, 4, 5], [5])
    assert thin.curve.ratings == run.curve.ratings
    with pytest.raises(RunError, match="keeps no champion of generation 2; try 5"):
        thin.champion(3)
    assert not caplog.text


def test_a_centre_that_is_no_landmark_never_becomes_one():
    fixed = {"games": 0, "seconds": 0, "nodes": 1, "meetings": []}
    dates = [RatingDate(generation=n, centre=n, **fixed) for n in range(1000)]
    before = []
    for count in range(1, 300):
        now = landmarks(dates[:count])
        assert {0, count - 1} <= set(now) <= {*before, count - 1}
        before = now
    assert (len(landmarks(dates[:130])), len(landmarks(dates))) == (15, 20)


def test_unpacking_writes_only_a_runs_own_files(run, file, tmp_path):
    strays = ["../up.json", str(tmp_path / "absolute"), "champions/../../0000001.json", "x.py"]
    rewrite(file, dict.fromkeys(strays, b"{}"))
    opened = evo.Run(file)
    assert opened.digest == run.digest
    written = {path.relative_to(opened.files) for path in contents(opened.files)}
    assert written <= {path.relative_to(run.folder) for path in contents(run.folder)}
    assert list(tmp_path.iterdir()) == [file]


@pytest.mark.parametrize("limit", ["SIZE_LIMIT", "MOST_FILES"])
def test_the_limits_hold_both_ways(run, file, monkeypatch, limit):
    monkeypatch.setattr(f"evo.runs.archive.{limit}", 10)
    for step in (lambda: evo.Run(file), lambda: packed(run)):
        with pytest.raises(RunError, match="over the limit"):
            step()


@pytest.mark.parametrize(
    ("harm", "cause"),
    [
        (lambda file: file.write_bytes(file.read_bytes()[:9000]), "is damaged"),
        (lambda file: file.write_bytes(file.read_bytes().replace(b"\x7f", b"\x7e")), "is damaged"),
        (lambda file: rewrite(file, {}, zipfile.ZIP_BZIP2), "is damaged"),
        (lambda file: rewrite(file, {"run.json": None}), "is damaged"),
        (lambda file: rewrite(file, {STAMP: None}), "unzip it first"),
        (lambda file: rewrite(file, {STAMP: '{"version": 2}'}), "needs a newer evo-gomoku"),
        (Path.unlink, "no run at"),
    ],
)
def test_a_bad_file_gets_one_line(file, cli, harm, cause):
    harm(file)
    assert cause in cli.error("status", file)


def test_a_strangers_run_starts_no_program(run, file, tmp_path):
    manifest = json.loads((run.folder / "run.json").read_text())
    manifest["settings"]["opponents"] = ["engine:some-program"]
    rewrite(file, {"run.json": json.dumps(manifest)})
    with pytest.raises(SettingError, match="would start the program"):
        evo.train(tmp_path / "fork", fork=file, workers=1)
    assert evo.train(tmp_path / "fork", fork=file, opponents=[], workers=1).digest == run.digest


def test_version_1_opens_and_resumes(fixtures, tmp_path):
    file = shutil.copy(fixtures / "packed-v1.zip", tmp_path)
    old = evo.Run(file)
    assert (old.generation, old.games, old.digest[:16]) == (1, 12, "a8b4de323e739197")
    resumed = evo.train(tmp_path / "run", mirror=file, generations=2, workers=1)
    assert resumed.history["games"].tolist() == [6, 12, 18]
    assert resumed.settings.opponents == ("rival.json,nodes=10",)


def test_a_run_is_packed_while_its_trainer_deletes_the_checkpoint(tmp_path):
    evo.train(tmp_path / "run", generations=0, workers=1, keep="last", **TINY)
    stale = evo.Run(tmp_path / "run")
    assert stale.generation == 0
    evo.train(tmp_path / "run", generations=1, workers=1)
    (tmp_path / "run.zip").write_bytes(packed(stale))
    assert evo.Run(tmp_path / "run.zip").generation == 1


def test_keeping_only_the_last_population(run, tmp_path):
    seen = []

    def look(_):
        seen.append(evo.Run(tmp_path).kept_generations)

    last = evo.train(tmp_path, generations=2, workers=1, keep="last", on_progress=look, **TINY)
    assert seen == [[0], [1], [2]]
    assert last.digest == run.checkpoint(2).digest


def test_pruning_leaves_the_newest_good_population_and_all_else(run, tmp_path):
    folder = Path(shutil.copytree(run.folder, tmp_path / "run"))
    (folder / "generations/0000005.npz").write_bytes(b"PK")
    before = contents(folder)
    assert prune_run(folder)[0] == 4
    gone = {folder / f"generations/000000{number}.npz" for number in range(4)}
    assert contents(folder) == {path: before[path] for path in before.keys() - gone}
    assert evo.train(folder, workers=1).digest == run.digest
