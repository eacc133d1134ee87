"""Disks without locks."""

import errno
import os
import subprocess
import sys

import pytest

import evo
from evo.runs.lock import LEASE, is_locked, locked
from tests.runs import TINY

pytest.importorskip("fcntl")

KILLED_ELSEWHERE = """
import os, sys, socket
socket.gethostname = lambda: "another-node"
from filelock import SoftFileLease
(lease := SoftFileLease(sys.argv[1], lease_duration=0.3)).acquire()
os._exit(9)
"""


@pytest.fixture(autouse=True, params=[errno.ENOSYS, errno.ENOLCK, 524])
def no_locks(request, monkeypatch):
    def refuse(*_):
        raise OSError(request.param, os.strerror(request.param))

    monkeypatch.setattr("fcntl.flock", refuse)
    monkeypatch.setattr("evo.runs.lock.LEASE_SECONDS", 0.3)


def test_a_run_that_was_killed_on_another_node_resumes(tmp_path, caplog):
    evo.train(tmp_path, generations=0, workers=1, **TINY)
    subprocess.run([sys.executable, "-c", KILLED_ELSEWHERE, tmp_path / LEASE], check=False)
    assert "another-node" in (tmp_path / LEASE).read_text()
    run = evo.train(tmp_path, generations=1, workers=1)
    assert (run.generation, run.state) == (1, "finished")
    assert "to see if the last trainer" in caplog.text


def test_a_living_trainer_keeps_its_folder(tmp_path, monkeypatch):
    monkeypatch.setattr("evo.runs.lock.LEASE_SECONDS", 1.0)
    with locked(tmp_path, "trainer"):
        assert is_locked(tmp_path)
        with pytest.raises(evo.EvoError, match=f"in use by another trainer, process {os.getpid()}"):
            evo.train(tmp_path, workers=1, **TINY)
    assert not is_locked(tmp_path)


def test_a_trainer_that_has_lost_its_lease_writes_no_more(tmp_path):
    def lose(_):
        (tmp_path / LEASE).unlink()

    with pytest.raises(evo.EvoError, match=r"took .* over"):
        evo.train(tmp_path, generations=3, workers=1, on_progress=lose, **TINY)
    assert evo.Run(tmp_path).generation == 0
