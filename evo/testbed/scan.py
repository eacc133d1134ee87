"""The scan-test: what a move achieved, beside what the board had on offer.

A point is forcing where the mover would make an open three or better, and preventing where the
opponent would. Each line on which that holds is one element.
"""

from enum import IntFlag, auto
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evo.board.board import Board
from evo.board.patterns import MAY_BE_FOUL, PACKED_SHAPES
from evo.board.points import Point
from evo.board.position import DIRECTIONS
from evo.board.rules import Colour, Rule
from evo.board.shapes import Shape
from evo.players.tg import level_2_ranks, tg_pairs


class MoveType(IntFlag):
    FIVE = auto()
    OPEN_FOUR = auto()  # or two fours
    FOUR = auto()
    OPEN_THREE = auto()
    CROSSED_THREES = auto()


class Measures(NamedTuple):
    """Named as in the paper. Types are listed with spaces, as in `four block_open_three`."""

    achmnset: str  # the TG pairs along the row, the column, the falling and the rising diagonal
    movetypach: str  # the types that the move achieved
    movetypunach: str  # those that only other points offered
    maxlvlach: float  # 1 for the best two TG pairs on the board, 0 for the worst
    nfpl: int  # points that were forcing or preventing
    nfl: int
    npl: int
    nfpmach: int  # the move's elements
    stfpe: int  # the elements of all other points


class Attention(NamedTuple):
    """The elements on the board and in the move, for rows and columns and for diagonals."""

    straight_offered: int
    straight_taken: int
    diagonal_offered: int
    diagonal_taken: int


def scan(board: Board, point: Point) -> tuple[Measures, Attention]:
    """Measure the move that the side to move is about to make."""
    board.refresh()
    by_direction = board.position["shapes"].view(np.uint8).reshape(-1, 4)
    by_colour = np.stack([by_direction & 15, by_direction >> 4]) @ 16 ** np.arange(4)
    forbidden = _forbidden_points(board)
    by_colour[Colour.BLACK, forbidden] = 0
    closed = forbidden if board.to_move is Colour.BLACK else []
    by_colour[:, closed] = 0

    sides = by_colour[[board.to_move, board.to_move.other]]
    types, straight, diagonal = (table[sides] for table in _tables())
    achieved = types[:, point]
    elements = straight + diagonal
    measures = Measures(
        achmnset=" ".join(f"({t},{g})" for t, g in tg_pairs(board, point)),
        movetypach=_names(*achieved.tolist()),
        movetypunach=_names(*(np.bitwise_or.reduce(types, axis=1) & ~achieved).tolist()),
        maxlvlach=_nearness_to_best(board, point, closed),
        nfpl=int(np.count_nonzero(types[0] | types[1])),
        nfl=int(np.count_nonzero(types[0])),
        npl=int(np.count_nonzero(types[1])),
        nfpmach=int(elements[:, point].sum()),
        stfpe=int(elements.sum() - elements[:, point].sum()),
    )
    counts = (straight, straight[:, point], diagonal, diagonal[:, point])
    return measures, Attention(*(int(count.sum()) for count in counts))


def _forbidden_points(board: Board) -> list[Point]:
    if board.rule is not Rule.RENJU:
        return []
    suspects = np.flatnonzero(MAY_BE_FOUL[board.position["patterns"][Colour.BLACK]])
    return list(filter(board.is_forbidden, map(Point, suspects.tolist())))


@cache
def _tables() -> tuple[NDArray[np.uint8], ...]:
    """For every four packed shapes: the types, the straight elements and the diagonal ones."""
    shapes = np.arange(PACKED_SHAPES)[:, None] >> 4 * np.arange(DIRECTIONS) & 15
    is_three = np.isin(shapes, (Shape.OPEN_THREE, Shape.FREE_THREE))
    threes = is_three.sum(axis=1)
    fours = (shapes == Shape.FOUR).sum(axis=1) + 2 * (shapes == Shape.OPEN_FOUR).sum(axis=1)
    types = np.select([fours > 1, fours > 0], [MoveType.OPEN_FOUR, MoveType.FOUR])
    types |= np.select([threes > 1, threes > 0], [MoveType.CROSSED_THREES, MoveType.OPEN_THREE])
    types[(shapes == Shape.FIVE).any(axis=1)] = MoveType.FIVE
    is_element = is_three | np.isin(shapes, (Shape.FOUR, Shape.OPEN_FOUR, Shape.FIVE))
    tables = types, is_element[:, :2].sum(axis=1), is_element[:, 2:].sum(axis=1)
    return tuple(table.astype(np.uint8) for table in tables)


@cache
def _names(forcing: int, preventing: int) -> str:
    names = [f"{each.name}" for each in MoveType(forcing)]
    names += [f"block_{each.name}" for each in MoveType(preventing)]
    return " ".join(names).lower()


def _nearness_to_best(board: Board, point: Point, closed: list[Point]) -> float:
    """The move's place among the distinct values of level 2's ranking, from 0 to 1."""
    offered = set(board.empty_points()) - set(closed)
    played, *ranks = level_2_ranks(board, [point, *offered])
    others = set(ranks) - {played}
    return float(sum(value < played for value in others) / len(others)) if others else 1.0
