"""An evolved agent: a genome that searches."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import Protocol, runtime_checkable

from numpy.typing import ArrayLike

from evo.board.board import Board
from evo.board.points import Point
from evo.errors import SettingError, whole_number
from evo.genome.genome import Genome, genome_from
from evo.genome.layout import Genes
from evo.genome.model import Model, address_of
from evo.genome.storage import write_genome
from evo.players.chances import odds_of
from evo.players.player import Player, Thought
from evo.players.swap2 import PROPOSALS, Answer, swap2_answer
from evo.search.analysis import Variation
from evo.search.budget import DEFAULT_BUDGET, Budget
from evo.search.searcher import Searcher, is_forced, plies_to_five
from evo.system.destinations import GENOME, destination
from evo.system.files import FileName

SLOW_NODES = 20_000


@runtime_checkable
class HasChampion(Protocol):
    def champion(self) -> Genome: ...


class Agent(Player):
    """A player that searches with a genome. Without a limit, it searches to depth 4."""

    def __init__(
        self,
        genome: Genome | HasChampion | ArrayLike,
        budget: Budget | None = None,
        name: str = "agent",
        *,
        depth: int | None = None,
        nodes: int | None = None,
        ms: int | None = None,
        threads: int | None = None,
        model: Model | None = None,
    ) -> None:
        """A run gives its champion, and an array of genes is copied and clipped.

        `depth`, `nodes`, `ms` and `threads` amend `budget`. A genome that was evolved with a
        `model` needs it again.
        """
        if isinstance(genome, HasChampion):
            genome = genome.champion()
        elif not isinstance(genome, Genome):
            genome = genome_from(genome, model)
        genome = genome.using(model)
        address_of(genome.model)  # refuse now, and not in a game
        if not isinstance(budget, Budget | None):
            raise SettingError(f"say which limit {budget!r:.40} is: depth=, nodes= or ms=")
        budget = Budget() if budget is None else budget
        for limit, amount in (("depth", depth), ("nodes", nodes), ("ms", ms), ("threads", threads)):
            if amount is not None:
                budget = replace(budget, **{limit: whole_number(limit, amount)})
        self.genome = genome
        self.budget = budget or replace(DEFAULT_BUDGET, threads=budget.threads)
        self.name = name

    def __getstate__(self) -> dict[str, object]:
        """A copy, in another seat or another process, makes a searcher of its own."""
        return {name: held for name, held in vars(self).items() if name != "searcher"}

    def save(self, path: FileName, *, force: bool = False) -> None:
        """Write the genome, without the budget, as a file that plays under its own name."""
        write_genome(destination(path, GENOME, force), self.genome, source=self.name)

    @property
    def genes(self) -> Genes:
        return self.genome.genes

    @property
    def is_slow(self) -> bool:
        return self.budget.likely_nodes > SLOW_NODES

    @cached_property
    def searcher(self) -> Searcher:
        return Searcher(self.genome.weights(), self.budget, self.genome.network)

    def start(self, board: Board, seed: int) -> None:
        self.searcher.forget()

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
        in_game: bool = False,
        on_depth: Callable[[Thought], object] | None = None,
    ) -> Thought:
        searcher, odds = self.searcher, odds_of(self.genome, board.rule, board.to_move)
        budget = (budget or self.budget).times(1 + runners_up)
        budget = replace(budget, threads=budget.threads or self.budget.threads)
        is_unsearched = in_game and is_forced(board)
        soft_deadline = time.perf_counter() + (math.inf if soft_ms is None else soft_ms / 1000)
        choices: list[Point] = []

        def thought_of(variations: list[Variation]) -> Thought:
            thoughts = []
            for move, score, depth, nodes, line in variations:
                plies = plies_to_five(score)
                if is_unsearched and not plies:
                    depth, line = 0, (move,)
                else:
                    line = tuple(searcher.line(board, *line)) or (move,)
                chance = odds.chance(score) if depth or plies else None
                thoughts.append(Thought(move, score, line, depth, nodes, plies, chance=chance))
            return replace(thoughts[0], runners_up=tuple(thoughts[1:]))

        def is_enough(variations: list[Variation]) -> bool:
            is_steady = choices[-1:] == [variations[0].move]
            choices.append(variations[0].move)
            if on_depth and on_depth(thought_of(variations)) is True:
                return True
            return is_steady and time.perf_counter() >= soft_deadline

        best = thought_of(
            searcher.analyse(board, budget, 1 + runners_up, in_game=in_game, on_depth=is_enough)
        )
        self.score = best.score
        return best

    def swap2_answer(self, board: Board, rng: Random) -> Answer:
        self.start(board, 0)
        return agents_answer(self, board, rng)

    def warm_up(self, board: Board) -> None:
        Agent(self.genome, Budget(depth=1)).move(board)
        if self.budget.threads:
            Agent(self.genome, Budget(depth=2)).think(board)

    def stop(self, after_ms: float = -math.inf) -> None:
        # Until its own thread has made the searcher, there is nothing to stop.
        if "searcher" in self.__dict__:
            self.searcher.stop(after_ms)

    def close(self) -> None:
        self.__dict__.pop("searcher", None)


def agents_answer(agent: Agent, board: Board, rng: Random, must_add: bool = False) -> Answer:
    """Its part in Swap2. A time limit is shared among proposals; nodes and depth apply to each."""

    def judge(stones: Sequence[Point], _: int) -> float:
        trial = board.copy()
        trial.reset(stones)
        odds = odds_of(agent.genome, trial.rule, trial.to_move)
        return odds.chance(agent.searcher.think(trial, budget).score)

    budget = replace(agent.budget, ms=agent.budget.ms and max(agent.budget.ms // PROPOSALS, 1))
    return swap2_answer(board.moves, board.size, judge, rng, board.rule, must_add)
