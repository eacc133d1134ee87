"""How kernels are compiled and cached."""

import hashlib
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, SupportsInt, TypeVar, cast

import numba
import numpy as np
import platformdirs

from evo.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

# Kernels inline constants and callees from all these; numba watches only a kernel's own file.
KERNEL_SOURCES = (
    "jit.py",
    "simd.py",
    "board/*.py",
    "genome/features.py",
    "genome/folding.py",
    "genome/network.py",
    "genome/tuning.py",
    "genome/weights.py",
    "genome/windows.py",
    "search/*.py",
    "players/tg.py",
    "arena/botgame.py",
    "training/foresight.py",
    "training/learning/*.py",
)

# An unsigned index spares numba's test for counting from the end.
unsigned = cast(Callable[[int], int], np.uint32)
# Sixteen bits, of which a vector holds the most.
short = cast(Callable[[int], int], np.uint16)
# In a kernel `int` keeps a narrow or unsigned type, and this does not. It also gives every call of
# a recursive kernel one signature, without which the cached code crashes.
integer = cast(Callable[[SupportsInt], int], np.int64)


def source_digest(*patterns: str) -> str:
    """A short hash of the package's files that match, the same under any line ends."""
    digest = hashlib.sha256()
    for pattern in patterns:
        for path in sorted(Path(__file__).parent.glob(pattern)):
            digest.update(path.read_text(encoding="utf-8").encode())
    return digest.hexdigest()[:16]


@cache
def cache_folder() -> Path:
    """Where this version of the kernels keeps its machine code."""
    root = os.environ.get("EVO_CACHE") or platformdirs.user_cache_dir("evo-gomoku")
    return Path(root) / source_digest(*KERNEL_SOURCES)


def _compile(function: Function, **options: bool) -> Function:
    dispatcher = numba.njit(error_model="numpy", **options)(function)
    dispatcher._cache = KernelCache(function, cache_folder())
    return cast(Function, dispatcher)


def kernel(function: Function) -> Function:
    """Compile `function`. It may not allocate, which spares every call its reference counting."""
    return _compile(function, nogil=True, _nrt=False)


def inlined(function: Function) -> Function:
    """Compile a kernel that is always merged into its callers."""
    return _compile(function, nogil=True, _nrt=False, forceinline=True)


def interpreted(function: Function) -> Function:
    """Compile a kernel that calls back into Python, through `numba.objmode`."""
    return _compile(function)
