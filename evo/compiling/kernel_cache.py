"""Where compiled kernels are kept: one checked file for each kernel, signature and processor.

numba's own cache numbers its files in an index that has no lock, so machines that share a folder
can be handed each other's code. It also runs damaged code, and needs a folder that can be written.
"""

import hashlib
import logging
import pickle
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from evo.system.files import write_atomically

CHECKSUM_BYTES = 32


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


class KernelCache(NullCache):  # type: ignore[misc]
    """A file that is damaged or out of reach is a miss. `folder` must change with the source."""

    def __init__(self, function: Callable[..., Any], folder: Path) -> None:
        self._function = function
        self._folder = folder

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Compiled code needs only numba's runtime. Starting its compiler takes far longer.
        rtsys.initialize(context)
        with suppress(OSError):
            content = self._path(signature, context.codegen()).read_bytes()
            checksum, code = content[:CHECKSUM_BYTES], content[CHECKSUM_BYTES:]
            if hashlib.sha256(code).digest() == checksum:
                return CompileResult._rebuild(context, *pickle.loads(code))
        _announce_compilation(self._folder.parent)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:
            log.warning(
                "Warning: %s holds addresses, so it is not cached.", self._function.__name__
            )
            return
        code = dumps(compiled._reduce())
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            path = self._path(signature, compiled.codegen)
            write_atomically(path, hashlib.sha256(code).digest() + code)

    def _path(self, signature: Any, codegen: Any) -> Path:
        function = self._function
        kernel = function.__module__, function.__code__.co_firstlineno, function.__code__.co_code
        options = numba.config.BOUNDSCHECK, numba.config.OPT
        compiler = sys.implementation.cache_tag, numba.__version__, options
        key = repr((kernel, signature, compiler, codegen.magic_tuple()))
        return self._folder / f"{function.__name__}-{hashlib.sha256(key.encode()).hexdigest()[:24]}"


@cache
def _announce_compilation(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        log.warning(
            "Compiling without a cache, which takes up to a minute at every start. %s: %s; "
            "set EVO_CACHE to a folder that can be written.",
            folder,
            error.strerror,
        )
    else:
        log.warning("Compiling for this machine. It takes up to a minute, and happens only once.")
