import itertools
import os
import re
import subprocess
import sys

import numba
import numpy as np
import pytest
from numba.core.bytecode import FunctionIdentity
from numba.core.codegen import JITCPUCodegen

from evo.compiling.jit import PACKAGE, sources_of
from evo.compiling.kernel_cache import runs_from_cache
from evo.compiling.linking import Kernel
from evo.workers import start_workers
from tests.runs import contents


def test_a_kernels_cache_key_covers_all_that_its_module_loads():
    script = "import sys, evo.search.alphabeta; print(*(n for n in sys.modules if n[:4] == 'evo.'))"
    names = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    loaded = {PACKAGE.joinpath(*name.split(".")[1:]).with_suffix(".py") for name in names}
    covered = sources_of(PACKAGE / "search/alphabeta.py")
    assert PACKAGE / "genome/layout.py" in covered
    uncompiled = {PACKAGE / "errors.py", *(PACKAGE / "system").iterdir()}
    assert covered == {path for path in loaded if path.exists()} - uncompiled


def test_every_import_at_the_top_of_a_module_has_the_form_that_the_cache_key_follows():
    unfollowed = re.compile(r"^(import evo|from evo import|from \.)", re.MULTILINE)
    modules = list(PACKAGE.rglob("*.py"))
    assert len(modules) > 100
    assert [path for path in modules if unfollowed.search(path.read_text("utf-8"))] == []


def increment(number):
    return number + 1


def is_compiled(folder, number=1):
    """Whether a new dispatcher, as a new process would make it, finds nothing in the cache."""
    dispatcher = Kernel(increment, folder)
    assert dispatcher(number) == number + 1
    return not dispatcher.stats.cache_hits


def test_a_cold_cache_is_announced_and_a_second_process_finds_it_warm(tmp_path):
    def announces():
        script = "import evo; evo.Board(moves=evo.parse_points('h8'))"
        environment = os.environ | {"EVO_CACHE": str(tmp_path)}
        done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True)
        assert done.returncode == 0, done.stderr
        return b"Compiling" in done.stderr

    assert announces()
    assert not announces()


def nested(folder):
    """New kernels, as a new process would make them, of which one calls the other."""
    part = Kernel(increment, folder)

    def outer(number):
        return part(number) + part(1) + part(2)

    return part, Kernel(outer, folder)


def test_a_kernel_within_another_is_compiled_once_and_to_no_machine_code(tmp_path):
    inner, outer = nested(tmp_path)
    assert outer(10) == 16
    assert not inner.signatures
    assert len(inner.part.signatures) == 1
    for path in tmp_path.glob("outer-*"):
        path.unlink()
    inner, outer = nested(tmp_path)
    assert outer(10) == 16
    assert outer.stats.cache_misses and not inner.part.stats.cache_misses
    assert inner(10) == 11


@pytest.mark.parametrize(
    "damage", [lambda code: code[:40], lambda code: code[:600] + bytes(512) + code[1112:]]
)
def test_a_damaged_file_is_compiled_again(tmp_path, damage):
    assert is_compiled(tmp_path)
    (path,) = tmp_path.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert is_compiled(tmp_path)
    assert not is_compiled(tmp_path)


def test_signatures_and_processors_share_no_file(tmp_path, monkeypatch):
    assert is_compiled(tmp_path)
    assert is_compiled(tmp_path, 0.5)
    ours = contents(tmp_path)
    monkeypatch.setattr(JITCPUCodegen, "magic_tuple", lambda _: ("x86_64", "another", "+avx9"))
    assert is_compiled(tmp_path)
    assert ours.items() < contents(tmp_path).items()


@pytest.mark.parametrize(("name", "value"), [("NUMBA_OPT", "0"), ("NUMBA_BOUNDSCHECK", "1")])
def test_code_compiled_for_debugging_is_kept_apart(tmp_path, monkeypatch, name, value):
    assert is_compiled(tmp_path)
    with monkeypatch.context() as debugging:
        debugging.setenv(name, value)
        numba.config.reload_config()
        is_kept_apart = is_compiled(tmp_path)
    numba.config.reload_config()
    assert is_kept_apart
    assert not is_compiled(tmp_path)


def test_with_no_folder_to_write_in_it_compiles_and_says_so(tmp_path, caplog):
    (tmp_path / "file").touch()
    assert is_compiled(tmp_path / "file" / "cache")
    assert is_compiled(tmp_path / "file" / "cache")
    assert caplog.text.count("Compiling without a cache") == 1


def test_workers_do_not_each_announce_that_they_compile(tmp_path, caplog):
    (tmp_path / "file").touch()

    def compile_afresh(_):
        assert is_compiled(tmp_path / "file" / "cache")
        return os.getpid()

    with start_workers(2) as workers:
        compilers = set(workers.map(compile_afresh, range(2)))
    assert len(compilers) == 2
    assert caplog.text.count("Compiling without a cache") == 1


def test_closures_that_two_processes_named_alike_stay_apart(tmp_path, monkeypatch):
    def adding(amount):
        monkeypatch.setattr(FunctionIdentity, "_unique_ids", itertools.count(10**6))
        add = numba.njit(lambda number: number + amount)
        kernel = Kernel(lambda number: add(number), tmp_path / str(amount))
        add.compile((numba.int64,))
        monkeypatch.undo()
        kernel.part.compile((numba.int64,))
        return kernel

    one, ten = adding(1), adding(10)
    assert Kernel(lambda number: (one(number), ten(number)), tmp_path)(5) == (6, 15)


def test_work_is_given_up_only_for_a_kernel_that_could_be_cached(tmp_path):
    assert not runs_from_cache(lambda: is_compiled(tmp_path / "cache"))
    assert is_compiled(tmp_path / "cache")
    assert runs_from_cache(lambda: is_compiled(tmp_path / "cache"))
    (tmp_path / "file").touch()
    assert runs_from_cache(lambda: is_compiled(tmp_path / "file" / "cache" / "module"))


def test_a_kernel_for_two_records_that_processes_numbered_alike_stays_two(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.types.Record, "mangling_args", ("Record", (1,)))
    records = [np.array([(1, 2)], [(name, "i8") for name in names])[0] for names in ("ab", "ba")]
    first_of = Kernel(lambda record: record.a, tmp_path)
    for record in records:
        with monkeypatch.context() as process:
            process.setattr(FunctionIdentity, "_unique_ids", itertools.count(10**6))
            first_of.part.compile((numba.typeof(record),))
    assert Kernel(lambda one, other: (first_of(one), first_of(other)), tmp_path)(*records) == (1, 2)
