"""Compiling a user's model into a function that the search can call by its address."""

import math
import re
import warnings
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba import carray, types

from evo.board.board import Board
from evo.board.points import CELLS, ORIGIN, STRIDE
from evo.board.position import WHITE
from evo.errors import SettingError
from evo.genome.features import FEATURE_COUNTS, FEATURE_LANES, FEATURE_NAMES
from evo.genome.layout import FIRST_GENE

FEATURES = len(FEATURE_NAMES)
_GENES = types.Array(types.float64, 1, "C", readonly=True)
_VALUE = types.float64(_GENES, types.float64[::1], types.float64[::1], types.int8[:, ::1])
# The genes, both colours' counts and the stones; then the board's size and the mover.
_ENTRY = types.float64(*map(types.CPointer, (types.f8, types.i2, types.u1)), types.i8, types.i8)
_CAUSE = re.compile(r"^(?!Failed in |During: ).*\S", re.MULTILINE)
_PLACE = re.compile(r'File ".*", line (\d+)')


def compile_model(function: Callable[..., Any], genes: int, name: str) -> Any:
    """A C function, which gives NaN in place of raising an error."""
    try:
        with warnings.catch_warnings(action="ignore", category=numba.NumbaPerformanceWarning):
            value = numba.njit(_VALUE, error_model="numpy", boundscheck=True)(function)
    except Exception as error:  # numba lets the errors of Python's own tools through
        cause, place = _CAUSE.search(str(error)), _PLACE.search(str(error))
        where = f", in line {place[1]}" if place else ""
        what = cause[0].strip() if cause else type(error).__name__
        raise SettingError(f"numba cannot compile the model {name}{where}: {what:.200}") from None
    _try_out(value, genes, name)

    def entry(own_genes: Any, all_counts: Any, all_stones: Any, size: int, mover: int) -> float:
        counts, stones = carray(all_counts, (2, FEATURE_LANES)), carray(all_stones, CELLS)
        both, board = np.empty((2, FEATURES)), np.empty((size, size), np.int8)
        for feature in range(FEATURES):
            both[0, feature], both[1, feature] = counts[mover, feature], counts[1 - mover, feature]
        for row in range(size):
            for column in range(size):
                stone = stones[np.uint32(ORIGIN + row * STRIDE + column)]
                board[row, column] = np.int8(stone == mover) - np.int8(stone == WHITE - mover)
        try:
            return float(value(carray(own_genes, genes), both[0], both[1], board))
        except Exception:
            return math.nan

    return numba.cfunc(_ENTRY, error_model="numpy")(entry)


def _try_out(value: Callable[..., float], genes: int, name: str) -> None:
    """From Python an error can say what it is, which it cannot from within a search."""
    board = Board(moves="h8 h9 i8 j8")
    board.refresh()
    counts = FEATURE_COUNTS[board.position["patterns"], :FEATURES].sum(axis=1).astype(np.float64)
    stones = np.choose(board.array(), np.array([0, 1, -1], np.int8))
    try:
        result = value(np.full(genes, FIRST_GENE), counts[0], counts[1], stones)
    except Exception as error:
        raise SettingError(f"the model {name} raised {type(error).__name__}: {error}") from None
    if not math.isfinite(result):
        raise SettingError(f"the model {name} returned {result} for genes of {FIRST_GENE}")
