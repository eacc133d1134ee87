"""Where compiled kernels are kept: one checked file for each kernel, signature and processor.

numba's own cache numbers its files in an index that has no lock, so machines that share a folder
can be handed each other's code. It also runs damaged code, and needs a folder that can be written.
"""

import hashlib
import logging
import os
import pickle
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

CHECKSUM_BYTES = 32
KEPT_SECONDS = 30 * 24 * 3600  # after a kernel's last use
ROOM = 300 << 20  # bytes, beyond which the least recently used go sooner
SAFE_SECONDS = 24 * 3600  # but never so soon that two versions would drive each other out
_HEX = "[0-9a-f]"
_KERNEL_FILES = f"{_HEX * 16}/*-{_HEX * 24}*"  # with drafts that older versions left


class _OnlyNews(logging.Filter):
    """Workers' records pass through the parent's logger, and each worker has the same to say."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        is_news = record.getMessage() not in self._said
        self._said.add(record.getMessage())
        return is_news


log = logging.getLogger(__name__)
log.addFilter(_OnlyNews())
_is_only_loading = ContextVar("is_only_loading", default=False)


class _NotCachedError(Exception):
    pass


def runs_from_cache(work: Callable[[], object]) -> bool:
    """Do `work`, but give it up at the first kernel that another process could compile for it."""
    token = _is_only_loading.set(True)
    try:
        work()
    except _NotCachedError:
        return False
    finally:
        _is_only_loading.reset(token)
    return True


class KernelCache(NullCache):  # type: ignore[misc]
    """A file that is damaged or out of reach is a miss. `folder` must change with the source."""

    def __init__(self, function: Callable[..., Any], folder: Path, form: str) -> None:
        self._function = function
        self._form = form
        self._folder = folder

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Compiled code needs only numba's runtime. Starting its compiler takes far longer.
        rtsys.initialize(cpu_target.target_context)
        with suppress(OSError):
            content = (path := self._path(signature, context.codegen())).read_bytes()
            checksum, code = content[:CHECKSUM_BYTES], content[CHECKSUM_BYTES:]
            if hashlib.sha256(code).digest() == checksum:
                with suppress(OSError):
                    os.utime(path)  # which tells `prune` that it is in use
                return CompileResult._rebuild(context, *pickle.loads(code))
        if _prepare_to_compile(self._folder.parent) and _is_only_loading.get():
            raise _NotCachedError
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:
            log.warning(
                "Warning: %s holds addresses, so it is not cached.", self._function.__name__
            )
            return
        code = dumps(compiled._replace(type_annotation="")._reduce())
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            path = self._path(signature, compiled.codegen)
            # The checksum tells a torn file, so no time need be spent on syncing or replacing.
            path.write_bytes(hashlib.sha256(code).digest() + code)

    def _path(self, signature: Any, codegen: Any) -> Path:
        function = self._function
        kernel = function.__module__, function.__code__.co_firstlineno, function.__code__.co_code
        options = numba.config.BOUNDSCHECK, numba.config.OPT
        compiler = sys.implementation.cache_tag, numba.__version__, options
        key = repr((kernel, self._form, signature, compiler, codegen.magic_tuple()))
        return self._folder / f"{function.__name__}-{hashlib.sha256(key.encode()).hexdigest()[:24]}"


def prune(root: Path) -> None:
    """Delete kernels that have long gone unused. Whoever still wants one compiles it again.

    `root` may be a folder that holds other things too, so only the cache's own names are touched.
    """
    found = []
    for path in root.glob(_KERNEL_FILES):
        with suppress(OSError):  # another process may be pruning too
            status = path.stat()
            found.append((time.time() - status.st_mtime, status.st_size, path))
    newer_bytes = 0
    for age, size, path in sorted(found):
        newer_bytes += size
        if age > (KEPT_SECONDS if newer_bytes <= ROOM else SAFE_SECONDS):
            with suppress(OSError):
                path.unlink()
                path.parent.rmdir()  # if that was its last


@cache
def _prepare_to_compile(folder: Path) -> bool:
    """Whether the cache can be written. It grows only now, so this is the time to prune it."""
    try:
        prune(folder)
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        log.warning(
            "Compiling without a cache, which takes up to a minute at every start. %s: %s; "
            "set EVO_CACHE to a folder that can be written.",
            folder,
            error.strerror,
        )
        return False
    log.warning("Compiling for this machine. It takes up to a minute, and happens only once.")
    return True
