"""Two trainers never share a folder, whatever the disk's locks are worth."""

import errno
import json
import os
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import evo
from evo.cli.remedies import with_advice
from evo.runs.lease import LEASE
from evo.runs.lock import is_locked, locked
from tests.runs import TINY, contents

pytest.importorskip("fcntl")


def train(folder, generations, **more):
    return evo.train(folder, generations=generations, workers=1, **TINY | more)


def leave_lease(folder, **changes):
    """As a trainer does that is killed."""
    with locked(folder, "trainer"):
        claim = json.loads((folder / LEASE).read_text())
    (folder / LEASE).write_text(json.dumps(claim | changes))


@pytest.fixture(params=[errno.ENOSYS, errno.ENOLCK, 524, None])
def useless_locks(request, monkeypatch):
    """They fail, or they succeed for everybody."""

    def flock(*_):
        if request.param:
            raise OSError(request.param, os.strerror(request.param))

    monkeypatch.setattr("fcntl.flock", flock)


@pytest.fixture(autouse=True)
def quick_reads(monkeypatch):
    monkeypatch.setattr("evo.runs.lease.READ_PAUSES", (0, 0))


def test_a_run_that_was_killed_on_another_node_resumes(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr("evo.runs.lease.LEASE_SECONDS", 0.1)
    train(tmp_path, 0)
    leave_lease(tmp_path, host="another-node")
    run = train(tmp_path, 1)
    assert (run.generation, run.state) == (1, "finished")
    assert "to see if the last trainer" in caplog.text


@pytest.mark.parametrize("case", ["dead", "number reused", "long ago"])
def test_a_trainer_that_is_known_to_be_dead_is_not_waited_for(tmp_path, caplog, case):
    with subprocess.Popen([sys.executable, "-S", "-c", ""]) as ended:
        pass
    changes = {"dead": {"pid": ended.pid}, "number reused": {"started": 0}}
    leave_lease(tmp_path, **changes.get(case, {"host": "another-node"}))
    if case == "long ago":
        os.utime(tmp_path / LEASE, (time.time() - 3600,) * 2)
    assert not is_locked(tmp_path)
    with locked(tmp_path, "trainer") as check_hold:
        check_hold()
    assert not caplog.text


def test_a_living_trainer_keeps_its_folder(tmp_path, monkeypatch, useless_locks):
    monkeypatch.setattr("evo.runs.lease.RENEWALS", 1000)
    with locked(tmp_path, "trainer"):
        assert is_locked(tmp_path)
        with pytest.raises(evo.EvoError, match=f"in use by another trainer, process {os.getpid()}"):
            train(tmp_path, 1)
    assert not is_locked(tmp_path)


def test_a_trainer_whose_lease_was_taken_writes_no_more(tmp_path):
    def lose(_):
        (tmp_path / LEASE).unlink()
        (tmp_path / LEASE).write_text("another's")

    with pytest.raises(evo.EvoError, match=r"took .* over"):
        train(tmp_path, 3, on_progress=lose)
    assert evo.Run(tmp_path).generation == 0
    assert (tmp_path / LEASE).read_text() == "another's"


@pytest.mark.parametrize("is_replaced", [False, True])
def test_a_run_that_is_moved_while_it_trains_harms_no_other(tmp_path, is_replaced):
    folder, other = tmp_path / "run", {}

    def move(generation):
        if generation.number == 1:
            folder.rename(tmp_path / "moved")
            if is_replaced:
                second = threading.Thread(target=train, args=[folder, 0], kwargs={"seed": 5})
                second.start()
                second.join(60)
            other.update(contents(folder))

    with pytest.raises(evo.EvoError, match="was moved or deleted"):
        train(folder, 4, on_progress=move, mirror=tmp_path / "far")
    assert (contents(folder), folder.exists()) == (other, is_replaced)
    assert evo.Run(tmp_path / "moved").state == "stopped"
    assert train(tmp_path / "moved", 2).history["generation"].tolist() == [0, 1, 2]


def test_a_copy_of_a_training_run_is_idle_and_trains_at_once(tmp_path, caplog):
    def copy(_):
        twin = shutil.copytree(tmp_path / "run", tmp_path / "copy")
        assert [evo.Run(each).state for each in (tmp_path / "run", twin)] == ["training", "stopped"]
        assert train(twin, 1).generation == 1
        return True

    train(tmp_path / "run", 3, on_generation=copy)
    assert "Waiting" not in caplog.text


@pytest.mark.parametrize("number", [errno.ESTALE, errno.ENOENT])
def test_one_failed_read_of_the_lease_ends_nothing(tmp_path, monkeypatch, number):
    def fail_once(_):
        monkeypatch.setattr(Path, "read_bytes", read_bytes)
        raise OSError(number, os.strerror(number))

    read_bytes = Path.read_bytes
    with locked(tmp_path, "trainer") as check_hold:
        monkeypatch.setattr(Path, "read_bytes", fail_once)
        check_hold()
    assert Path.read_bytes is read_bytes


def test_a_read_only_run_is_refused_by_its_own_name(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system", ".lock")

    train(tmp_path, 0)
    monkeypatch.setattr("filelock.FileLock.acquire", refuse)
    with pytest.raises(evo.EvoError, match="cannot be written") as refusal:
        train(tmp_path, 1)
    assert ".lock" not in str(refusal.value)
    assert f"train --fork {tmp_path} --out" in with_advice(refusal.value)


def test_a_jobs_own_files_leave_a_folder_vacant(tmp_path):
    names = "train.log nohup.out slurm-1.out job.o12 log.txt job.sh r.toml Thumbs.db .gitkeep"
    for name in [*names.split(), ".run.json.0123456789ab.draft"]:
        (tmp_path / name).write_text("mine")
    assert train(tmp_path, 0).generation == 0
    assert {(tmp_path / name).read_text() for name in names.split()} == {"mine"}
