"""The transposition table: what earlier searches found out about a position.

Threads share it without locks. A result is one word, and the check beside it covers that word too,
so an entry that two threads wrote at once fails its check.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evo.board.position import Position
from evo.compiling.jit import inlined, integer, unsigned
from evo.compiling.simd import LANES, paged_zeros
from evo.genome.tuning import PLY
from evo.search.state import PROVEN

AT_LEAST, AT_MOST = 1, 2  # an exact score is both
SCRAMBLE = 0x2545F4914F6CDD1D
ENTRY_BITS = 2
ENTRIES = 1 << ENTRY_BITS  # in a bucket
SHORTLIST = LANES - 1  # moves
PROOF_WORTH = 100 * PLY  # as a depth

BUCKET = np.dtype(
    [
        # From the top: 16 bits each for the score, the depth and the move, 14 for the stones at
        # the root of the search that stored it, and 2 for the bound.
        ("words", "i8", ENTRIES),
        ("checks", "i4", ENTRIES),
        # The network's latest corrections, of leaves too, each with a check in its upper half.
        ("corrections", "i4", ENTRIES),
        # About one position in four has its moves listed, so one shortlist is enough.
        ("shortlist", "i4", SHORTLIST + 1),  # ranked moves, any zeros, and last their check
    ],
    align=True,
)
Bucket: TypeAlias = Any  # a BUCKET record
Transpositions = NDArray[np.void]  # of buckets. Its length is a power of two


class Recalled(NamedTuple):
    """All zero if the table does not hold the position."""

    score: int
    depth: int
    move: int
    bound: int


def new_table(length: int) -> Transpositions:
    return paged_zeros((length,), BUCKET)


@inlined
def bucket_for(tt: Transpositions, key: int) -> Bucket:
    return tt[unsigned(key >> ENTRY_BITS & len(tt) - 1)]


@inlined
def is_proof(score: int, bound: int) -> bool:
    """Of a win for the mover."""
    return score >= PROVEN and bound & AT_LEAST != 0


@inlined
def check_of(key: int, word: int) -> int:
    return (key ^ word * SCRAMBLE) >> 32


@inlined
def _seen_from(score: int, plies_back: int) -> int:
    """A win is further off for an earlier position."""
    if abs(score) < PROVEN:
        return score
    return score - plies_back if score > 0 else score + plies_back


@inlined
def recall(bucket: Bucket, key: int, ply: int) -> Recalled:
    word = 0
    for entry in range(ENTRIES):
        held = integer(bucket.words[entry])
        word = held if bucket.checks[entry] == check_of(key, held) else word
    return Recalled(_seen_from(word >> 48, ply), word << 16 >> 48, word >> 16 & 0xFFFF, word & 3)


@inlined
def _worth(word: int, root_stones: int) -> int:
    """What it would cost to find again, less the further that the game has moved on."""
    age = abs((word >> 2 & 0x3FFF) - root_stones)
    return (word << 16 >> 48) - 2 * PLY * age + PROOF_WORTH * is_proof(word >> 48, word & 3)


@inlined
def store(
    bucket: Bucket, position: Position, depth: int, score: int, bound: int, move: int, ply: int
) -> None:
    """In place of the position's own entry, or else of the least worthy. A proof is not undone."""
    key, root_stones = position.key, max(integer(position.count) - ply, 0)
    place, least = 0, 2 * PROOF_WORTH
    for entry in range(ENTRIES):
        held = integer(bucket.words[entry])
        if bucket.checks[entry] == check_of(key, held):
            if is_proof(held >> 48, held & 3) and not is_proof(score, bound):
                return
            place = entry
            break
        worth = _worth(held, root_stones)
        place, least = entry if worth < least else place, min(worth, least)
    word = _seen_from(score, -ply) << 48 | (depth & 0xFFFF) << 32 | move << 16
    word |= root_stones << 2 | bound
    bucket.words[unsigned(place)], bucket.checks[unsigned(place)] = word, check_of(key, word)
