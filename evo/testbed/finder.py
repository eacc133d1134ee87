"""Finding the keys in the positions of a game.

A search's choice among equal wins follows the order of the points. So the game is kept in all
eight orientations, and a position is always searched in the same one, however it was played.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

from evo.board.board import Board
from evo.board.patterns import FLOORS, Threat
from evo.board.points import (
    STRIDE,
    SYMMETRIES,
    Point,
    all_points,
    coordinates,
    point_at,
    turned,
)
from evo.board.rules import Colour, Rule
from evo.board.shapes import Shape
from evo.search.solver import Line
from evo.testbed.keys import Key, Kind, kind_at, supporting_stones
from evo.testbed.wins import WinSearch

SECOND_LOOK = 2  # times the nodes, where a long win was in sight a move ago


class KeyFinder:
    """Follows a game from `board`, which it leaves alone."""

    def __init__(self, board: Board, nodes: int) -> None:
        self._nodes = nodes
        self._search = WinSearch(nodes)
        self._turns = _turns(board.size)
        self._boards = [
            Board.from_stones(
                [(turn[point], colour) for point, colour in board.stones()],
                board.to_move,
                board.size,
                board.rule,
            )
            for turn in self._turns
        ]

    @property
    def board(self) -> Board:
        return self._boards[0]

    @property
    def gave_up(self) -> bool:
        """Did the last search run out of nodes?"""
        return self._search.gave_up

    def play(self, point: Point) -> None:
        for board, turn in zip(self._boards, self._turns, strict=True):
            board.play(turn[point])

    def simplest_key(self, maker: Colour, second_look: bool = False) -> Key | None:
        """The simplest key that `maker` could use, were it to move."""
        nodes = self._nodes * (SECOND_LOOK if second_look else 1)
        return self._upright(maker, lambda board, _: self._simplest_key(board, nodes))

    def key_used_by(self, point: Point) -> Key | None:
        """The key that the mover would use by playing here."""
        nodes = self._nodes * SECOND_LOOK
        return self._upright(
            self.board.to_move, lambda board, turn: self._key_at(board, turn[point], nodes)
        )

    def five_points(self, colour: Colour) -> list[Point]:
        return _points_with(self.board, colour, Threat.FIVE)

    def _upright(
        self, maker: Colour, find: Callable[[Board, dict[Point, Point]], Key | None]
    ) -> Key | None:
        way = _first_orientation(self._boards, maker)
        board, turn = self._boards[way], self._turns[way]
        to_move = board.to_move
        board.position["mover"] = maker
        key = find(board, turn)
        board.position["mover"] = to_move
        if key is None:
            return None
        back = dict(zip(board.moves, self.board.moves, strict=True))
        point = next(point for point, image in turn.items() if image == key.point)
        return Key(key.kind, point, frozenset(back[stone] for stone in key.stones))

    def _simplest_key(self, board: Board, nodes: int) -> Key | None:
        maker = board.to_move
        if fives := _points_with(board, maker, Threat.FIVE):
            return self._key_at(board, fives[0], nodes)
        named = [
            (kind, point)
            for point in _points_with(board, maker, Threat.DOUBLE_THREE)
            if (kind := kind_at(board, point, maker)) is not None
        ]
        for _, point in sorted(named):
            if key := self._key_at(board, point, nodes):
                return key
        line = self._search.by_fours(board, nodes) or self._search.by_threats(board, maker, nodes)
        return _describe(board, line) if line else None

    def _key_at(self, board: Board, point: Point, nodes: int) -> Key | None:
        maker = board.to_move
        if fives := _points_with(board, maker, Threat.FIVE):
            if len(fives) < 2 or point not in fives:
                return None
            stones = (supporting_stones(board, five, maker) for five in fives)
            return Key(Kind.OPEN_FOUR, point, frozenset().union(*stones))
        board.play(point)
        rest = [] if board.outcome else self._rest_of_win(board, maker, nodes)
        board.undo()
        return _describe(board, [(point, maker), *rest]) if rest else None

    def _rest_of_win(self, board: Board, maker: Colour, nodes: int) -> Line:
        """The defender is to move. After a four, more fours come before any slower win."""
        fives = _points_with(board, maker, Threat.FIVE)
        if fives and not _points_with(board, maker.other, Threat.FIVE):
            board.play(fives[0])
            fours = [] if board.outcome else self._search.by_fours(board, nodes)
            board.undo()
            if fours:
                return [(fives[0], maker.other), *fours]
        return self._search.by_threats(board, maker, nodes)


def _describe(board: Board, line: Line) -> Key:
    point, maker = line[0]
    if (kind := kind_at(board, point, maker)) is not None:
        return Key(kind, point, frozenset(supporting_stones(board, point, maker)))
    stones: set[Point] = set()
    kind = Kind.WIN_BY_FOURS
    for move, colour in line:
        if colour is maker:
            stones |= supporting_stones(board, move, maker)
            if max(board.shapes_at(move, maker)) < Shape.FOUR:
                kind = Kind.WIN_BY_THREES
        board.position["mover"] = colour
        board.play(move)
    for _ in line:
        board.undo()
    return Key(kind, point, frozenset(stones.intersection(board.moves)))


def _points_with(board: Board, colour: Colour, threat: Threat) -> list[Point]:
    """The allowed points that give `colour` at least this threat."""
    board.refresh()
    points = np.flatnonzero(board.position["patterns"][colour] >= FLOORS[threat]).tolist()
    if board.rule is not Rule.RENJU:
        return list(map(Point, points))
    return [point for point in map(Point, points) if not board.is_forbidden(point, colour)]


def _first_orientation(boards: list[Board], maker: Colour) -> int:
    """Choose among a position's orientations by its stones, wherever on the board they lie."""
    count = len(boards[0].moves)
    if not count:
        return 0
    points = np.array([board.position["moves"][:count] for board in boards])
    corners = points.min(axis=1) // STRIDE * STRIDE + (points % STRIDE).min(axis=1)
    is_own = boards[0].position["stones"][points[0]] == maker
    outlines = np.sort(2 * (points - corners[:, None]) + is_own).tolist()
    return int(outlines.index(min(outlines)))


@cache
def _turns(size: int) -> list[dict[Point, Point]]:
    """Where each point goes under each rotation and reflection of the board."""

    def image(point: Point, way: int) -> Point:
        # Doubled, so that the middle of an even board is a whole number.
        column, row = (2 * place - size + 1 for place in coordinates(point))
        across, down = turned(column, row, way)
        return point_at((across + size - 1) // 2, (down + size - 1) // 2)

    return [{point: image(point, way) for point in all_points(size)} for way in range(SYMMETRIES)]
