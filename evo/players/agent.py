"""An evolved agent: a genome that searches."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Protocol, runtime_checkable

from numpy.typing import ArrayLike

from evo.arguments import whole_number
from evo.board.board import Board
from evo.board.points import Point
from evo.errors import SettingError
from evo.genome.genome import Genome
from evo.genome.layout import Genes, Kind, genes_from, kind_of
from evo.genome.storage import write_genome
from evo.genome.weights import WEIGHTS, Weights, express
from evo.players.chances import chance_at, scale_of
from evo.players.player import Player, Thought
from evo.players.swap2 import PROPOSALS, Answer, swap2_answer
from evo.search.budget import DEFAULT_BUDGET, Budget
from evo.search.searcher import Searcher, warm_clock

SLOW_NODES = 20_000
WITHOUT_NETWORK = (
    "a learner's genes alone play far worse than with its network; "
    "to keep that, use evo.Agent(run) or evo.player(name)"
)


@runtime_checkable
class HasChampion(Protocol):
    def champion_genome(self) -> Genome: ...


class Agent(Player):
    def __init__(
        self,
        genome: Genome | HasChampion | ArrayLike,
        budget: Budget | None = None,
        name: str = "agent",
        weights: Weights = None,
        *,
        depth: int | None = None,
        nodes: int | None = None,
        ms: int | None = None,
    ) -> None:
        """A run gives its champion, and an array of genes is copied and clipped.

        `depth`, `nodes` and `ms` amend `budget`. Pass `weights` only to save the work, when
        the genes have been expressed already.
        """
        if isinstance(genome, HasChampion):
            genome = genome.champion_genome()
        elif not isinstance(genome, Genome):
            genome = Genome(genes_from(genome, "a genome", (-1,)))
            if kind_of(genome.genes) is Kind.LEARNER:
                warnings.warn(WITHOUT_NETWORK, stacklevel=2)
        if weights is not None and getattr(weights, "dtype", None) != WEIGHTS:
            raise SettingError("weights is for genes that are expressed; give genes as the genome")
        if not isinstance(budget, Budget | None):
            raise SettingError(f"say which limit {budget!r:.40} is: depth=, nodes= or ms=")
        for limit, amount in (("depth", depth), ("nodes", nodes), ("ms", ms)):
            if amount is not None:
                budget = replace(budget or Budget(), **{limit: whole_number(limit, amount)})
        self.genome = genome
        self.budget = budget or DEFAULT_BUDGET
        self.name = name
        self.weights = weights

    def __getstate__(self) -> dict[str, object]:
        """A copy, in another seat or another process, makes a searcher of its own."""
        return {name: held for name, held in vars(self).items() if name != "searcher"}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the genome, without the budget, as a file that plays under its own name."""
        if Path(path).suffix.lower() != ".json":
            raise SettingError(f"{path}: a genome's file name must end in .json")
        write_genome(Path(path), self.genome, source=self.name)

    @property
    def genes(self) -> Genes:
        return self.genome.genes

    @property
    def is_slow(self) -> bool:
        return self.budget.likely_nodes > SLOW_NODES

    @cached_property
    def searcher(self) -> Searcher:
        if self.weights is None:
            self.weights = express(self.genes[None])[0]
        return Searcher(self.weights, self.budget, self.genome.network)

    def start(self, board: Board, seed: int) -> None:
        self.searcher.forget()
        if self.budget.ms:
            warm_clock()

    def move(self, board: Board) -> Point:
        point, self.score, _, _ = self.searcher.think(board)
        return point

    def think(
        self,
        board: Board,
        budget: Budget | None = None,
        *,
        runners_up: int = 0,
        soft_ms: float | None = None,
    ) -> Thought:
        searcher = self.searcher
        searcher.budget = budget or self.budget
        try:
            if runners_up:
                found = searcher.best_moves(board, 1 + runners_up)
            else:
                found = [searcher.think(board, soft_ms=soft_ms)]
        finally:
            searcher.budget = self.budget
        best, *others = (
            Thought(
                each.move,
                each.score,
                tuple(searcher.line(board, each.move) or [each.move]),
                each.depth,
                each.nodes,
                each.plies_to_five,
            )
            for each in found
        )
        self.score = best.score
        return replace(best, runners_up=tuple(others))

    def winning_chance(self, thought: Thought) -> float | None:
        has_searched = thought.depth or thought.plies_to_five
        if thought.score is None or not has_searched:
            return None
        return chance_at(thought.score, scale_of(self.genome))

    def swap2_answer(self, board: Board, rng: Random) -> Answer:
        self.start(board, 0)
        return agents_answer(self, board, rng)

    def warm_up(self, board: Board) -> None:
        Agent(self.genome, Budget(depth=1), weights=self.weights).move(board)

    def stop(self) -> None:
        # Until its own thread has made the searcher, there is nothing to stop.
        if "searcher" in self.__dict__:
            self.searcher.stop()

    def close(self) -> None:
        self.weights = None
        self.__dict__.pop("searcher", None)


def agents_answer(agent: Agent, board: Board, rng: Random) -> Answer:
    """Its part in Swap2. A time limit is shared among proposals; nodes and depth apply to each."""

    def judge(stones: Sequence[Point], _: int) -> float:
        trial = board.copy()
        trial.reset(stones)
        return chance_at(agent.searcher.think(trial, budget).score, scale_of(agent.genome))

    budget = replace(agent.budget, ms=agent.budget.ms and max(agent.budget.ms // PROPOSALS, 1))
    return swap2_answer(board.moves, board.size, board.rule, judge, rng)
