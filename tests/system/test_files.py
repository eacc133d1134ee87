import errno
import os
import stat
from pathlib import Path

import pytest

from evo.system import files
from evo.system.files import DRAFTS, read_text, replacing, write_atomically


def test_two_writers_of_one_file_have_a_draft_each(tmp_path):
    path = tmp_path / ("n" * 250)
    with replacing(path) as first, replacing(path) as second:
        first.write(b"first")
        second.write(b"the second")
        assert len(list(tmp_path.glob(DRAFTS))) == 2
    assert path.read_bytes() == b"first"
    assert list(tmp_path.iterdir()) == [path]


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    (path := tmp_path / "a").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), replacing(path):
        raise KeyboardInterrupt
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


def test_replacing_keeps_the_mode_and_follows_a_link(tmp_path):
    (real := tmp_path / "real").write_bytes(b"old")
    real.chmod(0o640)
    (link := tmp_path / "link").symlink_to("real")
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert (real.read_bytes(), stat.S_IMODE(real.stat().st_mode)) == (b"new", 0o640)


def test_a_pipe_is_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(OSError, match="Not a regular file"):
        write_atomically(pipe, b"")
    assert pipe.is_fifo()


def test_the_folder_is_synced_once_it_holds_the_new_file(tmp_path, monkeypatch):
    def sync(descriptor):
        synced.append((stat.S_ISDIR(os.fstat(descriptor).st_mode), (tmp_path / "a").exists()))

    synced = []
    monkeypatch.setattr(os, "fsync", sync)
    write_atomically(tmp_path / "a", b"")
    assert synced == [(False, False), (True, True)]


def busy_for(monkeypatch, attempts):
    def replace(draft, path):
        if next(refusals, None) is not None:
            raise PermissionError(errno.EACCES, "in use by another process")
        os.rename(draft, path)  # noqa: PTH104

    refusals = iter(range(attempts))
    monkeypatch.setattr(Path, "replace", replace)
    monkeypatch.setattr(files, "BUSY_PAUSES", [0] * 3)


def test_a_briefly_busy_file_is_waited_for(tmp_path, monkeypatch):
    busy_for(monkeypatch, 3)
    write_atomically(tmp_path / "a", b"new")
    assert (tmp_path / "a").read_bytes() == b"new"


def test_a_file_that_stays_busy_is_named(tmp_path, monkeypatch):
    busy_for(monkeypatch, 4)
    with pytest.raises(PermissionError) as refusal:
        write_atomically(tmp_path / "a", b"new")
    assert refusal.value.filename == str(tmp_path / "a")
    assert not list(tmp_path.iterdir())


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    write_atomically(Path("~/a"), b"text")
    assert read_text(Path("~/a"), 9) == (tmp_path / "a").read_text() == "text"
