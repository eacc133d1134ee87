"""The transposition table: what earlier searches found out about a position.

Threads share it without locks. A result is one word, and the check beside it covers that word too,
so an entry that two threads wrote at once fails its check.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evo.compiling.jit import inlined, integer, unsigned
from evo.search.state import PROVEN

AT_LEAST, AT_MOST = 1, 2  # an exact score is both
SCRAMBLE = 0x2545F4914F6CDD1D

ENTRY = np.dtype(
    [
        ("word", "i8"),  # 16 bits each for the score, the depth, the move and the bound
        ("check", "i4"),
        # The network's latest correction for any position that falls here, a leaf included, with
        # a check of its own in the upper half.
        ("correction", "i4"),
    ],
    align=True,
)
Entry: TypeAlias = Any  # an ENTRY record
Transpositions = NDArray[np.void]  # its length is a power of two


class Recalled(NamedTuple):
    """All zero if the table does not hold the position."""

    score: int
    depth: int
    move: int
    bound: int


@inlined
def entry_for(tt: Transpositions, key: int) -> Entry:
    return tt[unsigned(key & len(tt) - 1)]


@inlined
def _check(key: int, word: int) -> int:
    return (key ^ word * SCRAMBLE) >> 32


@inlined
def _seen_from(score: int, plies_back: int) -> int:
    """A win is further off for an earlier position."""
    if abs(score) < PROVEN:
        return score
    return score - plies_back if score > 0 else score + plies_back


@inlined
def recall(entry: Entry, key: int, ply: int) -> Recalled:
    word = integer(entry.word)
    word = word if entry.check == _check(key, word) else 0
    return Recalled(_seen_from(word >> 48, ply), word << 16 >> 48, word >> 16 & 0xFFFF, word & 3)


@inlined
def store(entry: Entry, key: int, depth: int, score: int, bound: int, move: int, ply: int) -> None:
    word = _seen_from(score, -ply) << 48 | (depth & 0xFFFF) << 32 | move << 16 | bound
    entry.word, entry.check = word, _check(key, word)
