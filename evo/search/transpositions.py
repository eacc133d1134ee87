"""The transposition table: what earlier searches found out about a position."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evo.jit import inlined, unsigned
from evo.search.state import PROVEN

AT_LEAST, AT_MOST = 1, 2  # an exact score is both

ENTRY = np.dtype(
    [
        ("check", "i4"),
        ("score", "i2"),
        ("move", "u2"),
        ("depth", "i2"),
        ("bound", "u1"),
        # The network's latest correction for any position that falls here, a leaf included.
        ("correction_check", "i2"),
        ("correction", "i2"),
    ],
    align=True,
)
Entry: TypeAlias = Any  # an ENTRY record
Transpositions = NDArray[np.void]  # its length is a power of two


@inlined
def entry_for(tt: Transpositions, key: int) -> Entry:
    return tt[unsigned(key & len(tt) - 1)]


@inlined
def holds(entry: Entry, key: int) -> bool:
    return bool(entry.check == key >> 32 and entry.bound != 0)


@inlined
def _seen_from(score: int, plies_back: int) -> int:
    """A win is further off for an earlier position."""
    if abs(score) < PROVEN:
        return score
    return score - plies_back if score > 0 else score + plies_back


@inlined
def recalled_score(entry: Entry, ply: int) -> int:
    return _seen_from(entry.score, ply)


@inlined
def store(entry: Entry, key: int, depth: int, score: int, bound: int, move: int, ply: int) -> None:
    entry.check = key >> 32
    entry.depth = depth
    entry.score = _seen_from(score, -ply)
    entry.bound = bound
    entry.move = move
