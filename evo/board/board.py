"""The board as Python code sees it: checked moves over the compiled position."""

import copy
import operator
from collections.abc import Iterable
from typing import Self

import numpy as np
from numpy.typing import NDArray

from evo.board.diagram import Diagram, board_svg, board_text
from evo.board.points import (
    NO_POINT,
    Point,
    all_points,
    coordinates,
    parse_point,
    parse_points,
    point_name,
)
from evo.board.position import (
    DIRECTIONS,
    EMPTY,
    copy_of,
    latest_five,
    lift,
    new_position,
    put_all,
    shape_at,
)
from evo.board.referee import DRAWN, TAKEN, UNDECIDED, is_forbidden, judge_game, judge_move
from evo.board.rules import DEFAULT_SIZE, MAX_SIZE, Colour, Outcome, Rule, check_size
from evo.board.shapes import Shape
from evo.board.threats import refresh
from evo.errors import IllegalMoveError, whole_number

OUTCOMES: dict[int, Outcome | None] = {
    Colour.BLACK: Outcome.BLACK,
    Colour.WHITE: Outcome.WHITE,
    DRAWN: Outcome.DRAW,
    UNDECIDED: None,
}
_COLOURS = tuple(Colour)

Moves = Iterable[Point | str] | str  # points or their names, or one text such as "h8 h9"


class Board:
    """A game in progress. Under renju a forbidden move can be played, and it loses.

    `str(board)` is a diagram, and a notebook shows a picture.

    Attributes:
        moves: The points that have been played, in order.
        outcome: "black", "white" or "draw", or None while the game goes on.
    """

    def __init__(
        self, size: int = DEFAULT_SIZE, rule: str = Rule.FREESTYLE, moves: Moves = ()
    ) -> None:
        self.size = size = whole_number("size", size)
        check_size(size)
        self.rule = Rule.named(rule)
        self.position = new_position(size, self.rule)
        self.moves: list[Point] = []
        self.outcome: Outcome | None = None
        self._points = frozenset(all_points(size))
        self.reset(moves)

    @classmethod
    def from_stones(
        cls,
        stones: Iterable[tuple[Point, Colour]],
        to_move: Colour,
        size: int = DEFAULT_SIZE,
        rule: str = Rule.FREESTYLE,
    ) -> Self:
        """Set up stones that need not alternate. Fouls among them are not judged; fives are."""
        board = cls(size, rule)
        points, colours = [*zip(*stones, strict=True)] or [(), ()]
        taken: set[Point] = set()
        for point in points:
            if point in taken or point not in board._points:
                raise board._refusal(point)
            taken.add(point)
        put_all(board.position, np.array(points, np.int64), np.array(colours, np.int64))
        board.moves = list(points)
        board.position["mover"] = to_move
        if line := board.winning_line():
            board.outcome = OUTCOMES[board.position["stones"][line[0]]]
        elif len(board.moves) == size * size:
            board.outcome = Outcome.DRAW
        return board

    def __str__(self) -> str:
        return board_text(self.diagram())

    def _repr_svg_(self) -> str:
        return board_svg(self.diagram())

    def diagram(self) -> Diagram:
        forbidden = [] if self.outcome else self.forbidden_points()
        return Diagram(self.size, self.stones(), forbidden, self.winning_line())

    def array(self) -> NDArray[np.int8]:
        """A new array of rows by columns, with a1 first: 0 is empty, 1 Black and 2 White."""
        cells = np.zeros((self.size, self.size), np.int8)
        for point, colour in self.stones():
            column, row = coordinates(point)
            cells[row, column] = 1 + colour
        return cells

    @property
    def to_move(self) -> Colour:
        """The colour whose turn it is."""
        return _COLOURS[int(self.position["mover"])]

    def play(self, point: Point | str) -> None:
        """Make a move, given as a name such as "h8" or as a `Point`."""
        point = _as_point(point)
        if point not in self._points:
            raise self._refusal(point)
        if self.outcome is not None:
            raise IllegalMoveError(f"{point_name(point)} comes after the end of the game")
        if (verdict := judge_move(self.position, point)) == TAKEN:
            raise self._refusal(point)
        self.moves.append(point)
        self.outcome = OUTCOMES[verdict]

    def undo(self) -> Point:
        """Take back the last move, and return it."""
        if not self.moves:
            raise IllegalMoveError("there is no move to take back")
        lift(self.position)
        self.outcome = None
        return self.moves.pop()

    def reset(self, moves: Moves = ()) -> None:
        """Start again, from these moves."""
        points = parse_points(moves) if isinstance(moves, str) else list(map(_as_point, moves))
        played, verdict = judge_game(self.position, np.array(points, np.int64))
        self.moves, self.outcome = points[:played], OUTCOMES[verdict]
        if played < len(points):
            self.play(points[played])  # which says what is wrong with it

    def copy(self) -> Self:
        """The same game on a board of its own."""
        twin = copy.copy(self)
        twin.position, twin.moves = copy_of(self.position), self.moves.copy()
        return twin

    def stone_at(self, point: Point) -> Colour | None:
        stone = int(self.position["stones"][point])
        return _COLOURS[stone] if stone < EMPTY else None

    def stones(self) -> list[tuple[Point, Colour]]:
        """Every stone with its colour, in the order played."""
        colours = self.position["stones"][self.moves].tolist()
        return [(point, _COLOURS[own]) for point, own in zip(self.moves, colours, strict=True)]

    def empty_points(self) -> list[Point]:
        taken = set(self.moves)
        return [point for point in all_points(self.size) if point not in taken]

    def allowed_points(self) -> list[Point]:
        """The empty points that are not forbidden to the side to move."""
        points = self.empty_points()
        if self.rule is Rule.RENJU and self.to_move is Colour.BLACK:
            return [point for point in points if not self.is_forbidden(point)]
        return points

    def is_allowed(self, point: Point) -> bool:
        """Is it among `allowed_points`? Listing them all takes milliseconds under renju."""
        return self._is_empty(point) and not self.is_forbidden(point, self.to_move)

    def is_forbidden(self, point: Point, colour: Colour = Colour.BLACK) -> bool:
        """Would `colour` lose by playing here? Only Black can, under renju, on an empty point."""
        return self._is_empty(point) and is_forbidden(self.position, point, int(colour))

    def forbidden_points(self) -> list[Point]:
        """The points forbidden to Black, whoever is to move."""
        return [point for point in self.empty_points() if self.is_forbidden(point)]

    def shapes_at(self, point: Point, colour: Colour) -> list[Shape]:
        """What a stone of `colour` here makes in each direction of `STEPS`."""
        return [Shape(shape_at(self.position, point, d, int(colour))) for d in range(DIRECTIONS)]

    def winning_line(self) -> list[Point]:
        """The stones of the latest five, in order along their line; empty if there is none."""
        first, last, step = latest_five(self.position)
        return [] if first == NO_POINT else [Point(cell) for cell in range(first, last + 1, step)]

    def refresh(self) -> None:
        """Work out the patterns that the kernels of `evo.board.threats` read."""
        refresh(self.position)

    def catch_up(self, verdict: int) -> None:
        """Adopt the moves that a kernel played on the position, and its verdict on the last."""
        self.moves = self.position["moves"][: self.position["count"]].tolist()
        self.outcome = OUTCOMES[verdict]

    def drop_search_stones(self, to_move: Colour) -> None:
        """Take off what an interrupted search left on the position."""
        while self.position["count"] > len(self.moves):
            lift(self.position)
        self.position["mover"] = to_move

    def _is_empty(self, point: Point) -> bool:
        return point in self._points and self.stone_at(point) is None

    def _refusal(self, point: Point) -> IllegalMoveError:
        size = self.size
        if point not in all_points(MAX_SIZE):
            return _not_a_point(point)
        cause = "already taken" if point in self._points else f"off the {size}×{size} board"
        return IllegalMoveError(f"{point_name(point)} is {cause}")


def _as_point(move: Point | str) -> Point:
    try:
        return parse_point(move) if isinstance(move, str) else Point(operator.index(move))
    except TypeError:
        raise _not_a_point(move) from None


def _not_a_point(move: object) -> IllegalMoveError:
    return IllegalMoveError(f"{move!r:.40} is not a point; give a name such as 'h8', or a Point")
