"""The plain front of the search kernels."""

import math
import time
from typing import NamedTuple

import numpy as np

from evo.board.board import Board
from evo.board.patterns import Threat
from evo.board.points import NO_POINT, Point, point_at
from evo.board.position import Position
from evo.board.rules import Rule
from evo.board.threats import find_threat, refresh
from evo.errors import IllegalMoveError
from evo.genome.weights import Weights
from evo.jit import integer, kernel
from evo.network.folding import Folded, fold
from evo.network.layout import Network
from evo.search.alphabeta import deepen
from evo.search.budget import LIMITS, Budget
from evo.search.moves import priority_of, turn_of
from evo.search.state import (
    NODES_BETWEEN_CLOCKS,
    PROVEN,
    SEARCH,
    WIN,
    Search,
    clock,
    plain_interrupts,
)
from evo.search.transpositions import ENTRY, Transpositions, entry_for, holds
from evo.simd import paged_record

SMALLEST_TABLE_BITS = 8
LARGEST_TABLE_BITS = 20  # 16 MB


class SearchResult(NamedTuple):
    """A move and its score for the side that plays it."""

    move: Point
    score: int
    depth: int
    nodes: int

    @property
    def plies_to_five(self) -> int | None:
        """Once the result is forced: positive for a win, negative for a loss."""
        if abs(self.score) < PROVEN:
            return None
        return WIN - self.score if self.score > 0 else -WIN - self.score


class Searcher:
    """Searches with one genome's weights, and remembers what it found until told to forget."""

    def __init__(self, weights: Weights, budget: Budget, network: Network | None = None) -> None:
        self.weights = weights
        self.budget = budget
        self.network = network
        self._search = paged_record(SEARCH)
        self._game: tuple[int, Rule] | None = None  # the size and the rule that it last saw
        self._folded: Folded = None
        self._tt = np.zeros(1 << _table_bits(budget), ENTRY)

    def forget(self) -> None:
        self._tt.view(np.uint8).fill(0)

    def stop(self) -> None:
        """From another thread: end the search that is under way, with its best move so far."""
        self._search["deadline"] = -math.inf

    def think(
        self, board: Board, budget: Budget | None = None, soft_ms: float | None = None
    ) -> SearchResult:
        """Choose a move. After `soft_ms` the search ends as soon as its choice holds steady."""
        if board.outcome is not None:
            raise IllegalMoveError("the game is over, so there is no move to find")
        if not board.moves:
            return SearchResult(point_at(board.size // 2, board.size // 2), 0, 0, 0)
        result = self._run(board, budget or self.budget, soft_ms)
        return result._replace(move=_last_stand(board)) if result.move == NO_POINT else result

    def best_moves(self, board: Board, count: int) -> list[SearchResult]:
        """Up to `count` moves, best first, each found with the whole budget."""
        results = [self.think(board)]
        try:
            while len(results) < count and board.moves:
                self._search["is_excluded"][results[-1].move] = True
                result = self._run(board, self.budget, None)
                if result.move == NO_POINT:
                    break
                results.append(result)
        finally:
            self._search["is_excluded"] = False
        return [results[0], *sorted(results[1:], key=lambda result: -result.score)]

    def line(self, board: Board, move: Point) -> list[Point]:
        """The play that the last search of `board` expects, from `move` on."""
        ahead = board.copy()
        while ahead.outcome is None and ahead.is_allowed(move):
            ahead.play(move)
            move = Point(_expected_move(ahead.position, self._tt))
        return list(ahead.moves[len(board.moves) :])

    def priorities(self, board: Board) -> dict[Point, int]:
        """How promising the genome finds each allowed point at a glance."""
        board.refresh()
        turn = turn_of(board.position)
        return {
            point: priority_of(board.position, self.weights, point, turn)
            for point in board.allowed_points()
        }

    def _prepare_for(self, board: Board) -> None:
        if self._game != (board.size, board.rule):
            if self._game is not None:
                self._search = paged_record(SEARCH)
                self.forget()
            self._game, self._folded = (board.size, board.rule), fold(self.network, board.rule)

    def _run(self, board: Board, budget: Budget, soft_ms: float | None) -> SearchResult:
        self._prepare_for(board)
        now, to_move = time.perf_counter(), board.to_move
        limits = (
            budget.depth or LIMITS["depth"],
            budget.nodes or LIMITS["nodes"],
            now + budget.ms / 1000 if budget.ms else math.inf,
            now + soft_ms / 1000 if soft_ms is not None else math.inf,
        )
        try:
            with plain_interrupts():
                found = _think(
                    self._search, board.position, self.weights, self._folded, self._tt, *limits
                )
            return SearchResult(*found)
        except KeyboardInterrupt:
            board.drop_search_stones(to_move)
            raise


def _table_bits(budget: Budget) -> int:
    """Room for the positions of a few moves: a larger table only costs time to clear."""
    return min(max(budget.likely_nodes.bit_length(), SMALLEST_TABLE_BITS), LARGEST_TABLE_BITS)


def _last_stand(board: Board) -> Point:
    """In a lost position, stand in the way of the worst threat if the rule allows it."""
    for threat in (Threat.FIVE, Threat.OPEN_FOUR):
        point = Point(find_threat(board.position, int(board.to_move.other), int(threat)))
        if board.is_allowed(point):
            return point
    return (board.allowed_points() or board.empty_points())[0]


def warm_clock() -> None:
    """The first reading of the clock from a kernel is slow, so take it before a game is timed."""
    clock()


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
    entry = entry_for(tt, position.key)
    return integer(entry.move) if holds(entry, position.key) else NO_POINT


@kernel
def _think(
    search: Search,
    position: Position,
    weights: Weights,
    network: Folded,
    tt: Transpositions,
    max_depth: int,
    max_nodes: int,
    deadline: float,
    soft_deadline: float,
) -> tuple[Point, int, int, int]:
    search.max_depth, search.max_nodes = max_depth, max_nodes
    search.deadline, search.soft_deadline = deadline, soft_deadline
    search.nodes = search.network_cost = search.depth = 0
    search.next_check = min(NODES_BETWEEN_CLOCKS, max_nodes)
    search.stopped = False
    deepen(search, position, weights, network, tt)
    return search.best_move, search.best_score, search.depth, search.nodes
