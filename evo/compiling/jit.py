"""How kernels are compiled and cached."""

import hashlib
import os
import re
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any, SupportsInt, TypeVar, cast

import numpy as np
import platformdirs

from evo.compiling.linking import Kernel

Function = TypeVar("Function", bound=Callable[..., Any])

PACKAGE = Path(__file__).parents[1]
# Nothing in `system` or `errors` is compiled, so a change to them keeps the cache.
_OWN_IMPORT = re.compile(r"^from evo\.(?!system|errors)([\w.]+) import ", re.MULTILINE)

# An unsigned index spares numba's test for counting from the end.
unsigned = cast(Callable[[int], int], np.uint32)
# The same in 64 bits, where a constant that is added can become part of the address.
wide = cast(Callable[[int], int], np.uint64)
# Sixteen bits, of which a vector holds the most.
short = cast(Callable[[int], int], np.uint16)
# In a kernel `int` keeps a narrow or unsigned type, and this does not. It also gives every call of
# a recursive kernel one signature, without which the cached code crashes.
integer = cast(Callable[[SupportsInt], int], np.int64)


@cache
def _source(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def source_digest(paths: Iterable[Path]) -> str:
    """A short hash of some files, the same under any line ends."""
    return hashlib.sha256("".join(map(_source, sorted(paths))).encode()).hexdigest()[:16]


def sources_of(path: Path) -> set[Path]:
    """A module and all the package's modules that it imports, directly or not."""
    found, waiting = set(), {path}
    while waiting:
        found.add(module := waiting.pop())
        waiting |= _imported_by(module) - found
    return found


@cache
def _imported_by(module: Path) -> set[Path]:
    places = (PACKAGE.joinpath(*name.split(".")) for name in _OWN_IMPORT.findall(_source(module)))
    return {each / "__init__.py" if each.is_dir() else each.with_suffix(".py") for each in places}


@cache
def cache_folder(module: Path) -> Path:
    """Kernels inline constants and callees from other files, and numba watches only their own."""
    root = os.environ.get("EVO_CACHE") or platformdirs.user_cache_dir("evo-gomoku")
    return Path(root) / source_digest(sources_of(module))


def _compile(function: Function, **options: bool) -> Function:
    folder = cache_folder(Path(function.__code__.co_filename))
    compiled = Kernel(function, folder, error_model="numpy", nogil=True, _nrt=False, **options)
    return cast(Function, compiled)


def kernel(function: Function) -> Function:
    """Compile `function`. It may not allocate, which spares every call its reference counting."""
    return _compile(function)


def inlined(function: Function) -> Function:
    """Compile a kernel that is always merged into its callers."""
    return _compile(function, forceinline=True)
