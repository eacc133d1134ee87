"""The plain front of the search kernels."""

import math
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from evo.board.board import Board
from evo.board.patterns import Threat
from evo.board.points import MAX_POINTS, NO_POINT, Point
from evo.board.position import Position
from evo.board.rules import Rule
from evo.board.threats import find_threat, refresh
from evo.compiling.jit import integer, kernel
from evo.compiling.simd import paged_record
from evo.errors import IllegalMoveError
from evo.genome.weights import Weights
from evo.network.folding import Folded, fold
from evo.network.layout import Network
from evo.search.analysis import Deepening, Variation, best_of, helping
from evo.search.budget import LIMITS, Budget
from evo.search.moves import priority_of, turn_of
from evo.search.root import NO_SCORE, choose_move, unsearched_move
from evo.search.state import PROVEN, SEARCH, WIN, Search
from evo.search.tactics import list_moves
from evo.search.transpositions import (
    BUCKET,
    ENTRY_BITS,
    Transpositions,
    bucket_for,
    new_table,
    recall,
)

SMALLEST_TABLE_BITS = 6  # a table's length is in buckets
USUAL_TABLE_BITS = 17  # 16 MB
LARGEST_TABLE_BITS = 21  # 256 MB


class SearchResult(NamedTuple):
    """A move and its score for the side that plays it."""

    move: Point
    score: int
    depth: int
    nodes: int

    @property
    def plies_to_five(self) -> int | None:
        """Once the result is forced: positive for a win, negative for a loss."""
        return plies_to_five(self.score)


class Seat(NamedTuple):
    """What `choose_move` needs beside the position."""

    search: Search
    weights: Weights
    network: Folded
    tt: Transpositions
    max_depth: int
    max_nodes: int


def plies_to_five(score: int) -> int | None:
    if abs(score) < PROVEN:
        return None
    return WIN - score if score > 0 else -WIN - score


class Searcher:
    """Searches with one genome's weights, and remembers what it found until told to forget."""

    def __init__(self, weights: Weights, budget: Budget, network: Network | None = None) -> None:
        self.weights = weights
        self.budget = budget
        self.network = network
        self.spare_memory: int | None = None  # the most bytes that a long search may add
        self._search = paged_record(SEARCH)
        self._helpers: list[Search] = []
        self._game: tuple[int, Rule] | None = None  # the size and the rule that it last saw
        self._folded: Folded = None
        self._tt = new_table(first_table_length(budget))

    def forget(self) -> None:
        if len(self._tt) > 1 << USUAL_TABLE_BITS:
            self._tt = new_table(1 << USUAL_TABLE_BITS)
        else:
            self._tt.view(np.uint8).fill(0)

    def stop(self, after_ms: float = -math.inf) -> None:
        """From another thread: give the search that is under way a new time to end."""
        self._search["deadline"] = time.perf_counter() + after_ms / 1000

    def think(self, board: Board, budget: Budget | None = None) -> SearchResult:
        """Choose a move in a game, where an only move needs no search."""
        budget = budget or self.budget
        if (budget.threads or 1) > 1 or board.outcome is not None:
            return SearchResult(*self.analyse(board, budget, in_game=True)[0][:4])
        return self._run(board, budget)

    def analyse(
        self,
        board: Board,
        budget: Budget,
        count: int = 1,
        *,
        in_game: bool = False,
        on_depth: Callable[[list[Variation]], object] | None = None,
    ) -> list[Variation]:
        """Up to `count` moves, best first. The search ends early if `on_depth` returns True."""
        if board.outcome is not None:
            raise IllegalMoveError("the game is over, so there is no move to find")
        if not board.moves:
            centre = Point(unsearched_move(board.position))
            return [Variation(centre, 0, 0, 0, (centre,))]
        max_depth, max_nodes, deadline = _limits(budget)
        main, *helpers = team = self._team_for(board, budget)
        if main.begin(math.ceil(max_nodes / len(team)), deadline) <= 1 and in_game:
            max_depth, helpers, team = 1, [], [main]

        def so_far() -> list[Variation]:
            lines = best_of(team)
            if helpers and lines:  # the lines share all threads' nodes
                nodes = sum(int(thread.search["nodes"]) for thread in team) // len(lines)
                lines = [variation._replace(nodes=nodes) for variation in lines]
            return lines

        with _restoring(board), helping(helpers, team, count, max_depth):
            for _ in main.depths(count, max_depth, team):
                if on_depth and main.best and on_depth(so_far()) is True:
                    break
        if not (lines := so_far()):
            move = Point(unsearched_move(board.position))
            return [Variation(move, NO_SCORE, 1, int(self._search["nodes"]), (move,))]
        return lines

    def best_moves(self, board: Board, count: int) -> list[SearchResult]:
        """Up to `count` moves in a game, each from a search of its own with the whole budget."""
        results = [self.think(board)]
        try:
            while len(results) < count and board.moves:
                self._search["is_excluded"][results[-1].move] = True
                result = self._run(board, self.budget)
                if self._search["best_move"] == NO_POINT:
                    break
                results.append(result)
        finally:
            self._search["is_excluded"] = False
        return [results[0], *sorted(results[1:], key=lambda result: -result.score)]

    def line(self, board: Board, *moves: Point) -> list[Point]:
        """The `moves` of a variation, and then what threats and the last search let one expect."""
        ahead, planned = board.copy(), list(reversed(moves))
        while ahead.outcome is None:
            move = planned.pop() if planned else Point(_expected_move(ahead.position, self._tt))
            if not ahead.is_allowed(move):
                break
            ahead.play(move)
        return list(ahead.moves[len(board.moves) :])

    def priorities(self, board: Board) -> dict[Point, int]:
        """How promising the genome finds each allowed point at a glance."""
        board.refresh()
        turn = turn_of(board.position)
        return {
            point: priority_of(board.position, self.weights, point, turn)
            for point in board.allowed_points()
        }

    def seat(self, board: Board) -> Seat:
        """For a kernel that plays whole games on `board`, by depth and nodes alone."""
        self._prepare_for(board, self.budget)
        return Seat(self._search, self.weights, self._folded, self._tt, *_limits(self.budget)[:2])

    def _prepare_for(self, board: Board, budget: Budget) -> None:
        if self._game != (board.size, board.rule):
            if self._game is not None:
                self._search, self._helpers = paged_record(SEARCH), []
                self.forget()
            self._game, self._folded = (board.size, board.rule), fold(self.network, board.rule)
        if len(self._tt) >= 1 << USUAL_TABLE_BITS:
            most = LARGEST_TABLE_BITS
            if self.spare_memory is not None:
                room = self.spare_memory // BUCKET.itemsize + (1 << USUAL_TABLE_BITS)
                most = min(most, room.bit_length() - 1)
            length = min(max(len(self._tt), 1 << _table_bits(budget)), 1 << most)
            self._tt = self._tt if length == len(self._tt) else new_table(length)

    def _team_for(self, board: Board, budget: Budget) -> list[Deepening]:
        self._prepare_for(board, budget)
        count = budget.usable_threads - 1
        self._helpers += [paged_record(SEARCH) for _ in range(count - len(self._helpers))]
        seats = [(self._search, board), *((each, board.copy()) for each in self._helpers[:count])]
        shared = self.weights, self._folded, self._tt
        return [Deepening(search, own.position, *shared) for search, own in seats]

    def _run(self, board: Board, budget: Budget) -> SearchResult:
        self._prepare_for(board, budget)
        state = self._search, board.position, self.weights, self._folded, self._tt
        with _restoring(board):
            move, *figures = choose_move(*state, *_limits(budget))
        return SearchResult(Point(move), *figures)


class _restoring:
    """Ctrl-C leaves the search's stones on the board. A generator would slow training's games."""

    def __init__(self, board: Board) -> None:
        self._board, self._to_move = board, board.to_move

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if error is not None:
            self._board.drop_search_stones(self._to_move)


def _limits(budget: Budget) -> tuple[int, int, float]:
    deadline = time.perf_counter() + budget.ms / 1000 if budget.ms else math.inf
    return budget.depth or LIMITS["depth"], budget.nodes or LIMITS["nodes"], deadline


def first_table_length(budget: Budget) -> int:
    """Of a new searcher's transposition table. Only a very long search makes it grow."""
    return 1 << min(_table_bits(budget), USUAL_TABLE_BITS)


def _table_bits(budget: Budget) -> int:
    """Room for a few quick moves' positions, or for those that one long search stores."""
    bits = budget.likely_nodes.bit_length() - ENTRY_BITS
    return max(min(bits, USUAL_TABLE_BITS), bits - 4, SMALLEST_TABLE_BITS)


def is_forced(board: Board) -> bool:
    """Whether the search would consider one move at most."""
    board.refresh()
    return list_moves(board.position, np.zeros(MAX_POINTS, np.int32)) <= 1


@kernel
def _expected_move(position: Position, tt: Transpositions) -> int:
    refresh(position)
    for colour, threat in (
        (integer(position.mover), Threat.FIVE),
        (1 - position.mover, Threat.FIVE),
        (integer(position.mover), Threat.OPEN_FOUR),
    ):
        point = find_threat(position, colour, threat)
        if point != NO_POINT:
            return point
    known = recall(bucket_for(tt, position.key), position.key, 0)
    return known.move if known.bound else NO_POINT
