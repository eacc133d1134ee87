"""A fixed workload. Its signature changes only when some move or search does."""

import time
from typing import NamedTuple

from evo.arena.books import book
from evo.arena.games import play_game, warm_up
from evo.arena.openings import Purpose
from evo.board.board import Board
from evo.board.rules import DEFAULT_SIZE, Rule
from evo.players.agent import Agent
from evo.players.tg import TgBot
from evo.roster import genome_named
from evo.search.budget import Budget
from evo.search.searcher import warm_clock

BOT_ROUNDS = 10  # through the evaluation book
SEARCHED_OPENINGS = 12
SEARCHED_MOVES = 12  # in each
SEARCH_BUDGET = Budget(depth=8)


class Speed(NamedTuple):
    games_per_second: float  # tg3 against itself
    moves_per_second: float
    nodes_per_second: float  # a table genome's search
    signature: int  # the bots' moves plus the search's nodes


def bench() -> Speed:
    """Time the workload on one core."""
    board, bot, agent = Board(), TgBot(3), Agent(genome_named("champion1"), SEARCH_BUDGET)
    openings = book(DEFAULT_SIZE, Rule.FREESTYLE, Purpose.EVALUATION)
    warm_up(bot, agent)

    games = openings * BOT_ROUNDS
    began = time.perf_counter()
    moves = sum(len(play_game(board, bot, bot, start).moves) - len(start) for start in games)
    bot_seconds = time.perf_counter() - began

    nodes = 0
    warm_clock()
    began = time.perf_counter()
    for opening in openings[:SEARCHED_OPENINGS]:
        board.reset(opening)
        agent.searcher.forget()
        while board.outcome is None and len(board.moves) < len(opening) + SEARCHED_MOVES:
            thought = agent.searcher.think(board)
            nodes += thought.nodes
            board.play(thought.move)
    search_seconds = time.perf_counter() - began
    return Speed(
        len(games) / bot_seconds, moves / bot_seconds, nodes / search_seconds, moves + nodes
    )
