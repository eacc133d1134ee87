"""A fixed workload. Its signature changes only when some move or search does."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from evo.arena.books import book
from evo.arena.games import play_game, warm_up
from evo.arena.openings import Purpose
from evo.board.board import Board
from evo.board.rules import DEFAULT_SIZE, Rule
from evo.players.agent import Agent
from evo.players.tg import TgBot
from evo.records.record import Opening
from evo.roster import genome_named
from evo.search.budget import Budget

BOT_ROUNDS = 10  # through the evaluation book
SEARCHED_OPENINGS = 12
SEARCHED_MOVES = 12  # in each
SEARCH_BUDGET = Budget(depth=8)


@dataclass(frozen=True)
class Speed:
    games_per_second: float  # tg3 against itself
    moves_per_second: float
    nodes_per_second: float  # a table genome's search
    signature: int  # the bots' moves plus the search's nodes
    learner_nodes_per_second: float
    learner_signature: int  # its search's nodes


def bench() -> Speed:
    """Time a fixed workload on one core.

    The result has `games_per_second` and `moves_per_second` for the TG bot, and `nodes_per_second`
    and `learner_nodes_per_second` for the search. `signature` and `learner_signature` count the
    work, and are the same on every machine.
    """
    board, bot = Board(), TgBot(3)
    openings = book(DEFAULT_SIZE, Rule.FREESTYLE, Purpose.EVALUATION)
    warm_up(bot)

    games = openings * BOT_ROUNDS
    began = time.perf_counter()
    moves = sum(len(play_game(board, bot, bot, start).moves) - len(start) for start in games)
    seconds = time.perf_counter() - began

    nodes, pace = _search("champion1", openings[:SEARCHED_OPENINGS])
    learner_nodes, learner_pace = _search("champion", openings[:SEARCHED_OPENINGS])
    return Speed(
        len(games) / seconds, moves / seconds, pace, moves + nodes, learner_pace, learner_nodes
    )


def _search(name: str, openings: Sequence[Opening]) -> tuple[int, float]:
    """The nodes, and those a second."""
    board, agent, nodes = Board(), Agent(genome_named(name), SEARCH_BUDGET), 0
    warm_up(agent)
    began = time.perf_counter()
    for opening in openings:
        board.reset(opening)
        agent.searcher.forget()
        while board.outcome is None and len(board.moves) < len(opening) + SEARCHED_MOVES:
            thought = agent.searcher.think(board)
            nodes += thought.nodes
            board.play(thought.move)
    return nodes, nodes / (time.perf_counter() - began)
