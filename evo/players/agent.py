"""An evolved agent: a genome that searches."""

from functools import cached_property

from evo.board.board import Board
from evo.board.points import Point
from evo.genome.genome import Genome
from evo.genome.layout import Genes
from evo.genome.weights import Weights, express
from evo.players.player import Player
from evo.search.budget import DEFAULT_BUDGET, Budget
from evo.search.searcher import Searcher, warm_clock

SLOW_NODES = 20_000


class Agent(Player):
    def __init__(
        self,
        genome: Genome | Genes,
        budget: Budget | None = None,
        name: str = "agent",
        weights: Weights = None,
    ) -> None:
        """Pass `weights` only to save the work, when the genes have been expressed already."""
        self.genome = genome if isinstance(genome, Genome) else Genome(genome)
        self.budget = budget or DEFAULT_BUDGET
        self.name = name
        self.weights = weights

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

    def close(self) -> None:
        self.weights = None
        self.__dict__.pop("searcher", None)
