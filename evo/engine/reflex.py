"""A sound move in a few milliseconds of plain Python, for when the search has yet to load."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from evo.board.points import CELLS, STEPS, Point, all_points, coordinates
from evo.board.rules import Colour, Rule
from evo.engine.game import ProtocolGame

EMPTY, WALL = 2, 3
FIVE = 5
# What a group of five cells lends its empty points, by the stones of one colour that it holds.
OWN_WORTH = (0, 4, 20, 100, 1000)
OPPOSING_WORTH = (0, 3, 16, 80, 1000)


def reflex_move(game: ProtocolGame) -> Point:
    """Make or block a five, then an open four; otherwise build where most groups meet."""
    grid, colour = Grid(game), game.own_colour
    worth = grid.worth_for(colour)
    points = [point for point in all_points(game.size) if point not in game.is_own]

    def rank(point: Point) -> tuple[bool, bool, bool, bool, int, int]:
        is_hot = worth[point] >= 2 * OPPOSING_WORTH[3]
        return (
            is_hot and grid.makes_five(point, colour),
            is_hot and grid.makes_five(point, colour.other),
            is_hot and grid.makes_two_ways_to_five(point, colour),
            is_hot and grid.makes_two_ways_to_five(point, colour.other),
            worth[point],
            -sum((place - game.size // 2) ** 2 for place in coordinates(point)),
        )

    points.sort(key=rank, reverse=True)
    return next((point for point in points if not grid.is_forbidden(point, colour)), points[0])


def forbidden_points(game: ProtocolGame) -> list[Point]:
    """The points forbidden to Black, whoever is to move. In renju, stones are told in order."""
    grid = Grid(game, Colour.BLACK if next(iter(game.is_own.values()), True) else Colour.WHITE)
    points = (point for point in all_points(game.size) if point not in game.is_own)
    return [point for point in points if grid.is_forbidden(point, Colour.BLACK)]


class Grid:
    """The rules again, without the kernels of `evo.board`, against which it is tested."""

    def __init__(self, game: ProtocolGame, own_colour: Colour | None = None) -> None:
        own_colour = game.own_colour if own_colour is None else own_colour
        self.rule = game.rule
        self.cells = bytearray([WALL]) * CELLS
        for point in all_points(game.size):
            self.cells[point] = EMPTY
        self.stones = list(game.is_own)
        for point, is_own in game.is_own.items():
            self.cells[point] = own_colour if is_own else own_colour.other

    def worth_for(self, colour: Colour) -> Counter[int]:
        worth: Counter[int] = Counter()
        for step in STEPS:
            for first in {point - back * step for point in self.stones for back in range(FIVE)}:
                group = self.cells[first : first + FIVE * step : step]
                own, opposing = group.count(colour), group.count(1 - colour)
                if WALL not in group and EMPTY in group and not (own and opposing):
                    for cell in range(first, first + FIVE * step, step):
                        worth[cell] += OWN_WORTH[own] + OPPOSING_WORTH[opposing]
        return worth

    def makes_five(self, point: int, colour: Colour) -> bool:
        return any(self._is_five(point, step, colour) for step in STEPS)

    def makes_two_ways_to_five(self, point: int, colour: Colour) -> bool:
        with self._stone(point, colour):
            ways = sum(len(self._ways_to_five(point, step, colour)) for step in STEPS)
        return ways > 1 and not self.is_forbidden(point, colour)

    def is_forbidden(self, point: int, colour: Colour) -> bool:
        if self.rule is not Rule.RENJU or colour is Colour.WHITE or self.makes_five(point, colour):
            return False
        if any(self._run(point, step, colour) > FIVE for step in STEPS):
            return True
        with self._stone(point, colour):
            fours = {step: self._count_fours(point, step) for step in STEPS}
            return (
                sum(fours.values()) > 1
                or sum(self._is_three(point, step) for step in STEPS if not fours[step]) > 1
            )

    def _count_fours(self, point: int, step: int) -> int:
        if self._is_straight_four(point, step):
            return 1
        return len(self._ways_to_five(point, step, Colour.BLACK))

    def _is_straight_four(self, point: int, step: int) -> bool:
        black = Colour.BLACK
        return (
            self._run(point, step, black) == 4 and len(self._ways_to_five(point, step, black)) > 1
        )

    def _is_three(self, point: int, step: int) -> bool:
        """Black may go on to a straight four, by a move that does not end the game."""
        black = Colour.BLACK
        for end in self._empty_ends(point, step, black):
            with self._stone(end, black):
                if not self._is_straight_four(end, step):
                    continue
            if not self.makes_five(end, black) and not self.is_forbidden(end, black):
                return True
        return False

    def _ways_to_five(self, point: int, step: int, colour: Colour) -> list[int]:
        ends = self._empty_ends(point, step, colour)
        return [end for end in ends if self._is_five(end, step, colour)]

    def _is_five(self, point: int, step: int, colour: Colour) -> bool:
        run = self._run(point, step, colour)
        six_wins = self.rule is Rule.FREESTYLE or (self.rule, colour) == (Rule.RENJU, Colour.WHITE)
        return run == FIVE or (run > FIVE and six_wins)

    def _run(self, point: int, step: int, colour: Colour) -> int:
        """The length of the row that a stone on `point` is, or would be, part of."""
        return (self._end(point, step, colour) - self._end(point, -step, colour)) // step - 1

    def _empty_ends(self, point: int, step: int, colour: Colour) -> list[int]:
        ends = self._end(point, step, colour), self._end(point, -step, colour)
        return [end for end in ends if self.cells[end] == EMPTY]

    def _end(self, point: int, step: int, colour: Colour) -> int:
        point += step
        while self.cells[point] == colour:
            point += step
        return point

    @contextmanager
    def _stone(self, point: int, colour: Colour) -> Iterator[None]:
        self.cells[point] = colour
        yield
        self.cells[point] = EMPTY
