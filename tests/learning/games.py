"""Short games for a network to learn from."""

import numpy as np

from evo.arena.games import play_game
from evo.board.board import Board
from evo.board.points import MAX_POINTS, parse_points
from evo.board.rules import Rule
from evo.genome.weights import express
from evo.players.agent import Agent
from evo.roster import genome_named
from evo.search.budget import Budget
from evo.training.learning.annotation import experience_of

GENOME = genome_named("champion1")
(TABLE,) = express(GENOME.genes[None])
NO_EXPLORATION = np.zeros(MAX_POINTS, bool)


def played(opening, rule=Rule.FREESTYLE, size=9):
    agent, board = Agent(GENOME, Budget(nodes=100)), Board(size, rule)
    game = play_game(board, agent, agent, tuple(parse_points(opening)), max_moves=30)
    return experience_of(game, NO_EXPLORATION, board)
