"""The opening generator: a depth-first search that backtracks when a constraint fails."""

import random
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from evo.board.board import Board
from evo.board.patterns import Threat
from evo.board.points import SYMMETRIES, Point, all_points, coordinates, turned
from evo.board.rules import Colour, Rule
from evo.board.threats import has_threat
from evo.errors import SettingError
from evo.records.record import Opening
from evo.search.budget import Budget
from evo.search.searcher import Searcher

BRANCHES = 3  # points tried for a stone before the one before it is moved
PATIENCE = 300  # fruitless searches in a row, after which the constraints count as exhausted
GLANCE = Budget(nodes=300)  # enough to discard most lopsided openings cheaply

Form = tuple[tuple[int, int, int], ...]


class Purpose(StrEnum):
    """Every opening belongs to one of these by its form alone, so the two never share one."""

    TRAINING = "training"
    EVALUATION = "evaluation"


@dataclass(frozen=True)
class Constraints:
    fewest_stones: int = 3
    most_stones: int = 7
    border: int = 1  # lines at the edge that stay empty
    spread: int = 3  # the furthest that a stone lies from the nearest earlier one
    margin: int = 60  # the largest score, either way, that counts as balanced

    def __post_init__(self) -> None:
        if not 1 <= self.fewest_stones <= self.most_stones <= 20:
            raise SettingError("an opening has from 1 to 20 stones, the fewest given first")


def form_of(opening: Sequence[Point]) -> Form:
    """The same for openings that differ only by order, shift, rotation or reflection."""
    forms = []
    for symmetry in range(SYMMETRIES):
        places = [turned(*coordinates(point), symmetry) for point in opening]
        left, top = map(min, zip(*places, strict=True))
        stones = [(x - left, y - top, number % 2) for number, (x, y) in enumerate(places)]
        forms.append(tuple(sorted(stones)))
    return min(forms)


def purpose_of(form: Form) -> Purpose:
    return list(Purpose)[zlib.crc32(repr(form).encode()) % 2]


class OpeningGenerator:
    """Yields distinct openings with no ready threat, which `judge`, if any, finds balanced."""

    def __init__(
        self,
        size: int,
        rule: Rule,
        purpose: Purpose,
        constraints: Constraints,
        judge: Searcher | None = None,
        seed: int = 0,
    ) -> None:
        self._board = Board(size, rule)
        self._purpose = purpose
        self._constraints = constraints
        self._judge = judge
        self._rng = random.Random(f"{seed} {purpose}")
        self._forms: set[Form] = set()
        inside = range(constraints.border, size - constraints.border)
        places = {point: coordinates(point) for point in all_points(size)}
        self._area = {
            point: (x, y) for point, (x, y) in places.items() if x in inside and y in inside
        }

    def __iter__(self) -> Iterator[Opening]:
        failures = 0
        while failures < PATIENCE:
            self._board.reset()
            stones = self._rng.randint(
                self._constraints.fewest_stones, self._constraints.most_stones
            )
            if self._extend(stones):
                failures = 0
                yield tuple(self._board.moves)
            else:
                failures += 1

    def _extend(self, stones: int) -> bool:
        if stones == 0:
            return self._accept()
        points = self._next_points()
        for point in self._rng.sample(points, min(BRANCHES, len(points))):
            self._board.play(point)
            if not self._has_ready_threat() and self._extend(stones - 1):
                return True
            self._board.undo()
        return False

    def _next_points(self) -> list[Point]:
        """Free points of the area: any for the first stone, then those near a chosen stone."""
        taken = self._board.moves
        if not taken:
            return list(self._area)
        column, row = self._area[self._rng.choice(taken)]
        reach = self._rng.randint(1, self._constraints.spread)
        return [
            point
            for point, (x, y) in self._area.items()
            if abs(x - column) <= reach and abs(y - row) <= reach and point not in taken
        ]

    def _has_ready_threat(self) -> bool:
        """Could either colour make a four or a double three with one stone?"""
        self._board.refresh()
        threat = int(Threat.DOUBLE_THREE)  # numba is slow to take an enum from Python
        return any(has_threat(self._board.position, int(colour), threat) for colour in Colour)

    def _accept(self) -> bool:
        form = form_of(self._board.moves)
        if form in self._forms or purpose_of(form) is not self._purpose or not self._is_balanced():
            return False
        self._forms.add(form)
        return True

    def _is_balanced(self) -> bool:
        if self._judge is None:
            return True
        self._judge.forget()
        margin = self._constraints.margin
        return (
            abs(self._judge.think(self._board, GLANCE).score) <= 2 * margin
            and abs(self._judge.think(self._board).score) <= margin
        )
