"""One command, repeated on fresh machines, trains one run."""

import errno
import os
import shutil
import subprocess
import sys
import threading
import uuid
from pathlib import Path

import fsspec
import pytest

import evo
from evo.errors import EvoError, RunError
from evo.runs.mirror import Mirror
from evo.runs.packing import packed
from evo.runs.places import OnDisk, Remote, place_named
from tests.runs import TINY, contents

SETTINGS = TINY | {"max_moves": 10, "workers": 1}


class Stop(Exception):
    pass


def train(folder, generations, mirror=None, stop_at=None, **more):
    def stop(generation):
        if generation.number == stop_at:
            raise Stop

    settings = SETTINGS | {"on_progress": stop} | more
    try:
        return evo.train(folder, generations=generations, mirror=mirror, **settings)
    except Stop:
        return evo.Run(folder)


def story(run):
    columns = {name: column.tobytes() for name, column in run.history.items() if name != "seconds"}
    return run.digest, run.promotions, columns, [date.meetings for date in run.curve.dates]


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return train(tmp_path_factory.mktemp("runs") / "unbroken", 4)


@pytest.fixture(params=["folder", pytest.param("url", marks=pytest.mark.slow)])
def place(request, tmp_path):
    return tmp_path / "far/away" if request.param == "folder" else f"memory://{uuid.uuid4()}/runs"


def test_fresh_machines_reach_the_unbroken_run(unbroken, tmp_path, place, caplog):
    for machine, stop in enumerate([0, 3, None]):
        seen = []
        run = train(tmp_path / f"{machine}/run", 4, place, stop, on_generation=seen.append)
    assert [each.number for each in seen] == [4]
    assert story(run) == story(unbroken) == story(evo.Run(f"{place}/run.zip"))
    assert "Warning" not in caplog.text


@pytest.mark.slow
def test_a_thinned_mirror_leads_to_the_unbroken_curve(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("evo.runs.packing.SPARE_GENOMES", 0)
    settings = {"playoff_every": 1, "population": 32, "rating_nodes": 5}
    for stop in (18, 27, None):
        run = train(tmp_path / f"{stop}/run", 36, tmp_path, stop, **settings)
    assert len(list(run.folder.glob("centres/*"))) < 25
    assert story(run) == story(train(tmp_path / "unbroken", 36, **settings))
    assert "Warning" not in caplog.text


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="the trainers are forked")
@pytest.mark.parametrize("kind", ["table", "learner"])
def test_random_kills_that_take_the_folder_end_in_the_same_run(tmp_path, kind):
    script = (
        "import sys, pathlib; from experiments.measurements.mirror_kills import check; "
        f"check(pathlib.Path(sys.argv[1]), sys.argv[1] + '/far', {kind!r}, 6)"
    )
    root, environment = Path(__file__).parents[2], os.environ | {"TMPDIR": str(tmp_path)}
    subprocess.run(
        [sys.executable, "-c", script, tmp_path], cwd=root, env=environment, timeout=500, check=True
    )


def test_it_is_sent_while_training_and_says_so(tmp_path, monkeypatch):
    def watch(generation):
        assert arrived.acquire(timeout=60)
        afar = evo.Run(tmp_path / "run.zip")
        seen.append((afar.generation, afar.state))

    def deliver(*arguments):
        send(*arguments)
        arrived.release()

    seen, arrived, send = [], threading.Semaphore(0), Mirror._deliver
    monkeypatch.setattr(Mirror, "_deliver", deliver)
    train(tmp_path / "run", 0, tmp_path, on_progress=watch)
    assert seen == [(0, "training")]
    assert evo.Run(tmp_path / "run.zip").state == "finished"


def test_an_old_disk_catches_up_and_loses_nothing(unbroken, tmp_path, place):
    old = tmp_path / "1/run"
    train(old, 4, place, stop_at=1)
    train(old, 3, step=0.3)  # which the mirror never saw
    own = (old / "generations/0000003.npz").read_bytes()
    train(tmp_path / "2/run", 4, place)
    run = train(old, 4, place)
    assert (story(run), run.changes) == (story(unbroken), [])
    assert run.kept_generations == [0, 1, 4]
    assert (old / "set-aside/1/generations/0000003.npz").read_bytes() == own


def test_an_older_copy_never_replaces_a_newer(tmp_path, place, caplog):
    def overtake(_):
        train(tmp_path / "2/run", 3, place)

    train(tmp_path / "1/run", 0, place)
    train(tmp_path / "1/run", 1, place, on_progress=overtake)
    assert evo.Run(f"{place}/run.zip").generation == 3
    assert "holds the later generation 3" in caplog.text


def test_a_copy_that_is_called_off_leaves_the_last_and_its_draft_is_swept(place):
    def refuse():
        raise Stop

    file = place_named(place, "run")
    file.replace(b"good", lambda: None)
    with pytest.raises(Stop):
        file.replace(b"bad", refuse)
    with file.open() as kept:
        assert kept.read() == b"good"
    system, folder = fsspec.url_to_fs(str(place))
    system.pipe_file(f"{folder}/.run.zip.0123456789ab.draft", b"half")
    file.replace(b"better", lambda: None)
    assert system.ls(folder, detail=False) == [f"{folder}/run.zip"]


def test_another_run_or_file_is_never_replaced(tmp_path, caplog):
    train(tmp_path / "1/run", 0, tmp_path)
    train(tmp_path / "2/run", 1)
    (tmp_path / "mine.zip").write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(RunError, match="holds another run"):
        train(tmp_path / "2/run", 2, tmp_path)
    with pytest.raises(RunError, match="no packed run"):
        train(tmp_path / "3/run", 2, tmp_path / "mine.zip")
    assert contents(tmp_path) == before
    assert train(tmp_path / "2/run", 2, tmp_path / "mine.zip").generation == 2
    assert (tmp_path / "mine.zip").read_text() == "mine"


@pytest.mark.parametrize("trouble", ["full", "hanging"])
def test_a_mirror_in_trouble_never_stops_training(tmp_path, monkeypatch, caplog, trouble):
    def replace(*_):
        if trouble == "hanging":
            is_over.wait(60)
        raise OSError(errno.ENOSPC, "No space left on device")

    is_over = threading.Event()
    monkeypatch.setattr(OnDisk, "replace", replace)
    monkeypatch.setattr("evo.runs.mirror.LONGEST_INTERVAL", 0)
    monkeypatch.setattr("evo.runs.mirror.LAST_COPY_SECONDS", 0.05 if trouble == "hanging" else 60)
    try:
        assert train(tmp_path / "run", 2, tmp_path / "far").generation == 2
        assert ("in time" if trouble == "hanging" else "No space left") in caplog.text
    finally:
        is_over.set()


def test_a_mirror_that_is_away_stops_only_a_machine_that_lacks_the_run(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(errno.EIO, "Input/output error")

    train(tmp_path / "1/run", 0, tmp_path)
    monkeypatch.setattr(OnDisk, "open", fail)
    with pytest.raises(RunError, match=r"may hold this run.*Input/output"):
        train(tmp_path / "2/run", 1, tmp_path)
    assert not (tmp_path / "2").exists()
    assert train(tmp_path / "1/run", 1, tmp_path).generation == 1


@pytest.mark.parametrize("written", [pytest.param(0, marks=pytest.mark.slow), 5])
def test_a_restore_that_was_cut_short_is_made_again(unbroken, tmp_path, monkeypatch, written):
    def write(path, content):
        if next(writes) == written:
            raise Stop
        path.write_bytes(content)

    train(tmp_path / "1/run", 4, tmp_path, stop_at=3)
    with monkeypatch.context() as patch, pytest.raises(Stop):
        writes = iter(range(99))
        patch.setattr("evo.runs.copying.write_atomically", write)
        evo.train(tmp_path / "2/run", mirror=tmp_path)
    assert story(train(tmp_path / "2/run", 4, tmp_path)) == story(unbroken)


@pytest.mark.slow
def test_a_run_needs_neither_its_source_nor_its_opponents(unbroken, tmp_path, monkeypatch):
    def lay_out(folder, gene):
        folder.mkdir()
        monkeypatch.chdir(folder)
        evo.Agent([gene] * len(evo.gene_names())).save("rival.json")

    settings = {"opponents": ["rival.json", "a,b=1,nodes=9"], "start": "a,b=1", "guest_games": 4}
    lay_out(tmp_path / "1", 0.6)
    shutil.copytree(unbroken.folder, "a,b=1")
    whole = train(tmp_path / "whole", 2, **settings)
    train("run", 2, tmp_path, stop_at=0, **settings)
    lay_out(tmp_path / "2", 0.3)
    assert story(train("run", 2, tmp_path, **settings)) == story(whole)
    assert evo.train("fork", fork="run@1", workers=1).digest == whole.digest


@pytest.mark.parametrize(
    ("place", "cause"),
    [("run/copy", "inside the run"), ("", "needs a folder"), ("nosuch://x", "not known")],
)
def test_a_place_that_cannot_work_is_refused(tmp_path, monkeypatch, place, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(EvoError, match=cause):
        train("run", 0, place)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["run-v1", pytest.param("run-v3", marks=pytest.mark.slow)])
def test_a_run_of_an_earlier_release_is_carried(fixtures, tmp_path, name):
    def go_on(machine, **settings):
        return evo.train(tmp_path / machine / name, mirror=tmp_path, workers=1, **settings)

    old = evo.Run(shutil.copytree(fixtures / name, tmp_path / "1" / name))
    go_on("1", generations=old.generation)
    assert go_on("2", generations=old.generation).digest == old.digest
    assert go_on("2", generations=3).digest == go_on("1", generations=3).digest
    assert evo.Run(old.folder).history["generation"].tolist() == [0, 1, 2, 3]


@pytest.fixture
def url(tmp_path):
    """Of a packed run, with a password in it."""
    url = f"memory://me:secret@{uuid.uuid4().hex}/source.zip"
    fsspec.filesystem("memory").pipe_file(url, packed(train(tmp_path / "source", 0)))
    return url


def test_a_password_is_not_shown():
    assert str(Remote("sftp://me:secret@host/run.zip")) == "sftp://me@host/run.zip"


@pytest.mark.parametrize("use", ["start", "fork", "opponents"])
def test_a_password_is_not_stored_and_the_command_still_resumes(tmp_path, url, use):
    for generations in (1, 2):
        run = train(tmp_path / "run", generations, **{use: [url] if use == "opponents" else url})
    assert (run.generation, run.changes) == (2, [])
    assert not [path for path in run.folder.rglob("*.json") if "secret" in path.read_text()]


def test_saved_games_name_an_opponent_without_its_password(tmp_path, url):
    run = train(tmp_path / "run", 0, opponents=[f"{url},depth=1"], save_games_every=1)
    (games,) = (path.read_text() for path in run.folder.rglob("*.sgf"))
    assert "source.zip" in games
    assert "secret" not in games


@pytest.mark.parametrize(
    "command",
    [
        "match {url},depth=1 tg1 --games 2 --workers 1 --save out/games.sgf",
        "tournament {url},depth=1 tg1 --games 2 --workers 1 --save out/games.sgf",
        "inspect {url} --json",
        "status {url} --json",
    ],
)
def test_results_name_a_run_without_its_password(cli, tmp_path, monkeypatch, url, command):
    monkeypatch.chdir(tmp_path)
    Path("out").mkdir()
    printed = cli(*command.format(url=url).split())
    assert "source.zip" in printed
    assert "secret" not in printed + "".join(map(Path.read_text, Path("out").iterdir()))


def test_an_error_names_a_run_without_its_password(cli, url):
    line = cli.error("match", f"{url}@9", "tg1")
    assert "source.zip" in line
    assert "secret" not in line
    with pytest.raises(RunError, match=r"source\.zip") as raised:
        evo.Run(url).champion(9)
    assert "secret" not in repr(raised.value)


def test_an_error_about_a_part_names_the_packed_run(url):
    run = evo.Run(url)
    (run.files / "history.csv").write_bytes(b"\xff")
    with pytest.raises(EvoError, match=r"source\.zip.history\.csv"):
        len(run.history["generation"])


@pytest.mark.parametrize("source", ["{url}", "{url}@0,depth=1", "copy.zip"])
def test_the_test_bed_takes_a_packed_run(cli, tmp_path, monkeypatch, url, source):
    monkeypatch.chdir(tmp_path)
    Path("copy.zip").write_bytes(packed(evo.Run(url)))
    options = "--db study.db --games 2 --nodes 50 --opponent tg1 --workers 1"
    assert "2 added" in cli("testbed", "analyze", source.format(url=url), *options.split())
    assert b".zip" in Path("study.db").read_bytes()
    assert b"secret" not in Path("study.db").read_bytes()
