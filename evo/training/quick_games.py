"""Whole training games in one compiled loop, where each player is an agent or the TG bot.

Training's searches are so short that Python's work between them would count.
"""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray

from evo.arena.games import Batch, Game
from evo.board.board import Board
from evo.board.points import MAX_POINTS
from evo.board.position import BLACK, Position
from evo.board.referee import UNDECIDED, judge_move
from evo.board.rules import Colour, Outcome
from evo.compiling.jit import kernel
from evo.players.agent import Agent
from evo.players.player import Player
from evo.players.tg import RANKING, Ranking, TgBot, choose, read_board, read_move
from evo.records.record import Opening
from evo.search.root import choose_move
from evo.search.searcher import Seat
from evo.training.members import Member

NO_BOT = -1  # as the bot's colour


class QuickBatch(Batch):
    def _play(
        self, board: Board, black: Player, white: Player, opening: Opening, seed: int
    ) -> Game:
        players = black, white
        searching = [each for each in players if _only_searches(each)]
        bots = [each for each in players if type(each) is TgBot]
        board.reset(opening)
        if not searching or len(searching) + len(bots) < len(players) or board.outcome:
            return super()._play(board, black, white, opening, seed)

        pauses = np.arange(MAX_POINTS + 1) >= len(opening) + self.max_moves
        for colour, player in zip(Colour, players, strict=True):
            player.start(board, 2 * seed + colour)
            if isinstance(player, Member):
                pauses[colour:MAX_POINTS:2] |= player.is_exploratory[colour::2]
        seats = [each.searcher.seat(board) for each in searching]  # type: ignore[attr-defined]
        bot = NO_BOT, 0, _no_ranking()
        if bots:
            bot = players.index(bots[0]), bots[0].level, bots[0].ranking_for(board.size)
        scores = np.zeros(MAX_POINTS, np.int64)
        while board.outcome is None and len(board.moves) < len(opening) + self.max_moves:
            if pauses[count := len(board.moves)]:
                player = players[board.to_move]
                board.play(player.move(board))
                scores[count] = player.score or 0
            else:
                board.catch_up(_play_on(board.position, seats[0], seats[-1], *bot, pauses, scores))
        own = enumerate(scores[: len(board.moves)].tolist())
        noted = tuple(None if count % 2 == bot[0] else score for count, score in own)
        return Game(tuple(board.moves), board.outcome or Outcome.DRAW, scores=noted[len(opening) :])


def _only_searches(player: Player) -> bool:
    """A subclass of `Agent` may have its own ways, and a clock or threads need Python."""
    return type(player) in (Member, Agent) and not (player.budget.ms or player.budget.threads)


@cache
def _no_ranking() -> Ranking:
    return np.zeros(1, RANKING)[0]


@kernel
def _play_on(
    position: Position,
    black: Seat,
    white: Seat,
    bot_colour: int,
    bot_level: int,
    ranking: Ranking,
    pauses: NDArray[np.bool_],
    scores: NDArray[np.int64],
) -> int:
    """Until the end or a pause. It and `scores` go by the count of stones. Gives the verdict."""
    verdict = UNDECIDED
    if bot_colour != NO_BOT:
        read_board(ranking, position)
    while verdict == UNDECIDED and not pauses[position.count]:
        if position.mover == bot_colour:
            point = choose(ranking, position, bot_level)
        else:
            search, weights, network, tt, depth, nodes = black if position.mover == BLACK else white
            found = choose_move(search, position, weights, network, tt, depth, nodes, math.inf)
            point, scores[position.count] = found[:2]
        verdict = judge_move(position, point)
        if bot_colour != NO_BOT:
            read_move(ranking, position, point)
    return verdict
