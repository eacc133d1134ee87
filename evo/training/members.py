"""A member of a league, as it plays its training games."""

from collections.abc import Sequence

from evo.board.board import Board
from evo.board.points import Point
from evo.genome.weights import Weights
from evo.players.player import Player
from evo.search.searcher import Searcher
from evo.search.state import PROVEN
from evo.training.learning.exploration import exploratory_turns


class Member(Player):
    """All who have one network share two searchers, one a colour, which so stay in the cache."""

    name = "member"

    def __init__(self, weights: Weights, searchers: Sequence[Searcher], exploration: float) -> None:
        self._weights, self._searchers, self._exploration = weights, searchers, exploration

    def start(self, board: Board, seed: int) -> None:
        game_seed, colour = divmod(seed, 2)
        self.searcher = self._searchers[colour]
        self.searcher.weights = self._weights
        self.searcher.forget()
        self.is_exploratory = exploratory_turns(game_seed, self._exploration)

    def move(self, board: Board) -> Point:
        """An exploratory move is the second best, unless that loses. The score is the best's."""
        if not self.is_exploratory[len(board.moves)]:
            point, self.score, _, _ = self.searcher.think(board)
            return point
        best, *others = self.searcher.best_moves(board, 2)
        self.score = best.score
        return others[0].move if others and others[0].score > -PROVEN else best.move
