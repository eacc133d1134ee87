import os
import time

from evo.compiling import kernel_cache
from evo.compiling.kernel_cache import prune
from tests.compiling.test_jit import is_compiled

DAY = 24 * 3600
KERNEL = "play-" + "a" * 24


def aged(path, days):
    path.parent.mkdir(exist_ok=True)
    if not path.exists():
        path.write_bytes(bytes(100))
    os.utime(path, (time.time() - days * DAY,) * 2)
    return path


def test_compiling_deletes_what_has_long_gone_unused_and_nothing_else(tmp_path):
    old, mixed = tmp_path / ("0" * 16), tmp_path / ("1" * 16)
    gone = [aged(path, 31) for path in (old / KERNEL, old / f".{KERNEL}.x.draft", mixed / KERNEL)]
    kept = [
        aged(mixed / ("undo-" + "b" * 24), 29),
        aged(tmp_path / ("2" * 16) / "notes.txt", 400),
        aged(tmp_path / "thesis" / KERNEL, 400),
    ]
    assert is_compiled(tmp_path / ("3" * 16))
    assert all(path.exists() for path in kept)
    assert not any(path.exists() for path in [*gone, old])


def test_a_kernel_in_use_is_kept_however_long_ago_it_was_compiled(tmp_path):
    folder = tmp_path / ("0" * 16)
    assert is_compiled(folder)
    aged(*folder.iterdir(), 400)
    assert not is_compiled(folder)
    prune(tmp_path)
    assert not is_compiled(folder)


def test_a_full_cache_loses_the_least_recently_used_but_none_of_today(tmp_path, monkeypatch):
    paths = [aged(tmp_path / (str(n) * 16) / KERNEL, days) for n, days in enumerate((0, 0.5, 2, 3))]
    for room, kept in (300, 3), (0, 2):
        monkeypatch.setattr(kernel_cache, "ROOM", room)
        prune(tmp_path)
        assert [path for path in paths if path.exists()] == paths[:kept]
