"""Several lines that deepen together, on one thread or more.

Threads work by Lazy SMP: each searches the same position for itself, and they help one another only
through the transposition table.
"""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

from evo.board.points import NO_POINT, Point
from evo.board.position import Position
from evo.genome.weights import Weights
from evo.network.folding import Folded
from evo.search.budget import LIMITS
from evo.search.root import NO_SCORE, begin, search_root, take_known_win
from evo.search.state import PROVEN, Search
from evo.search.transpositions import Transpositions


class Variation(NamedTuple):
    """A move, its score for the side that plays it, and the play that the search expects."""

    move: Point
    score: int
    depth: int
    nodes: int  # that this line's place in the order has taken
    line: tuple[Point, ...]


class Deepening:
    """One thread's search."""

    def __init__(
        self,
        search: Search,
        position: Position,
        weights: Weights,
        network: Folded,
        tt: Transpositions,
    ) -> None:
        self.search = search
        self.best: list[Variation] = []  # so far, best first
        self._state = search, position, weights, network, tt

    def begin(self, max_nodes: int, deadline: float | None) -> int:
        """Gives the count of moves to consider. Without a `deadline` it never reads the clock."""
        return begin(*self._state[:3], max_nodes, deadline or math.inf, deadline is not None)

    def depths(self, count: int, max_depth: int, team: Sequence["Deepening"] = ()) -> Iterator[int]:
        """Each depth, once `best` holds the `count` best moves for it."""
        search, depth = self.search, 0
        while depth < max_depth:
            # What another thread has finished needs no second search. The first cannot be stopped.
            finished = [int(each.search["depth"]) for each in team if depth]
            depth = min(max([depth, *finished]) + 1, max_depth)
            try:
                found = list(self._variations(count, depth))
            finally:
                search["is_excluded"] = False
            if search["stopped"]:
                if count == 1 and found:  # a rival that was searched to the end has taken over
                    self.best = [found[0]._replace(depth=self.best[0].depth)]
                return
            search["depth"] = depth
            self.best = sorted(found, key=lambda variation: -variation.score)
            yield depth
            if all(abs(variation.score) >= PROVEN for variation in self.best):
                return

    def _variations(self, count: int, depth: int) -> Iterator[Variation]:
        search, position, *_, tt = self._state
        for place in range(count):
            rivals = (each for each in self.best if not search["is_excluded"][each.move])
            earlier, nodes_before = next(rivals, None), int(search["nodes"])
            if earlier and abs(earlier.score) >= PROVEN:
                found = earlier
            elif take_known_win(search, position, tt):
                found = self._variation(0, 0)
            else:
                search["best_move"], search["best_score"] = (earlier or (NO_POINT, NO_SCORE))[:2]
                search["lines"][0]["length"] = 0
                search_root(*self._state, depth)
                if search["best_move"] == NO_POINT:
                    return
                spent = self.best[place].nodes if place < len(self.best) else 0
                found = self._variation(depth, spent + int(search["nodes"]) - nodes_before)
                if earlier and found.line == earlier.line[: len(found.line)]:
                    found = found._replace(line=earlier.line)
            yield found
            if search["stopped"]:
                return
            search["is_excluded"][found.move] = True

    def _variation(self, depth: int, nodes: int) -> Variation:
        move, line = Point(int(self.search["best_move"])), self.search["lines"][0]
        moves = tuple(line["moves"][: line["length"]].tolist()) or (move,)
        return Variation(move, int(self.search["best_score"]), depth, nodes, moves)


@contextmanager
def helping(
    helpers: Sequence[Deepening], team: Sequence[Deepening], count: int, max_depth: int
) -> Iterator[None]:
    """The `helpers` search for as long as the block runs."""
    if not helpers:
        yield
        return
    for helper in helpers:
        helper.begin(LIMITS["nodes"], None)
    with ThreadPoolExecutor(len(helpers)) as threads:
        try:
            work = [threads.submit(list, each.depths(count, max_depth, team)) for each in helpers]
            yield
        finally:
            for helper in helpers:
                helper.search["is_called_off"] = True
    for each in work:
        each.result()


def best_of(team: Sequence[Deepening]) -> list[Variation]:
    """That of a thread that has found a win, or else of the one that has got furthest."""

    def merit(thread: Deepening) -> tuple[bool, int]:
        is_won = any(variation.score >= PROVEN for variation in thread.best)
        return is_won, int(thread.search["depth"])

    return max(team, key=merit).best
