"""Playing games: one at a time, and in the batches that go to workers."""

import copy
import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import NamedTuple

from evo.arena.botgame import finish_bot_game
from evo.board.board import Board
from evo.board.points import MAX_POINTS, Point, all_points
from evo.board.rules import MIN_SIZE, Colour, Outcome, Rule
from evo.players.levels import would_resign
from evo.players.player import Player, forfeit_reason
from evo.players.tg import TgBot
from evo.records.bargain import Bargain
from evo.records.record import Opening

log = logging.getLogger(__name__)


class Pairing(NamedTuple):
    """A game still to be played, between two players known by number."""

    black: int
    white: int
    opening: Opening
    seed: int = 0


class Game(NamedTuple):
    moves: tuple[Point, ...]  # the opening included
    outcome: Outcome
    forfeit: str = ""  # the loser's name and the reason
    scores: tuple[int | None, ...] = ()  # the movers' own, for the last so many moves
    bargain: Bargain | None = None  # if it opened by Swap2
    resigned: bool = False  # whether the loser did

    def colour_of(self, seat: Colour) -> Colour:
        """The colour that was played by whoever the pairing seated at this one."""
        return seat.other if self.bargain and self.bargain.is_swapped else seat


def play_game(
    board: Board,
    black: Player,
    white: Player,
    opening: Opening,
    seed: int = 0,
    max_moves: int = MAX_POINTS,
) -> Game:
    """Play from `opening` to the end, or to a draw after `max_moves` more.

    A player that fails or moves illegally forfeits.
    """
    board.reset(opening)
    if type(black) is TgBot and type(white) is TgBot and board.outcome is None:
        finish_bot_game(board, black, white)
    players = (black, white)
    scores: list[int | None] = []
    colour = Colour.BLACK
    try:
        for colour in Colour if board.outcome is None else ():
            players[colour].start(board, 2 * seed + colour)
        while board.outcome is None and len(scores) < max_moves:
            colour = board.to_move
            point = players[colour].move(board)
            if would_resign(players[colour]):
                outcome = Outcome.win_for(colour.other)
                return Game(tuple(board.moves), outcome, scores=tuple(scores), resigned=True)
            board.play(point)
            scores.append(players[colour].score)
    except Exception as failure:
        reason = forfeit_reason(players[colour], failure)
        log.warning("Forfeit by %s", reason)
        return Game(tuple(board.moves), Outcome.win_for(colour.other), reason)
    return Game(tuple(board.moves), board.outcome or Outcome.DRAW, scores=tuple(scores))


@dataclass(frozen=True)
class Batch:
    """Games for one worker, with all that it needs to play them."""

    size: int
    rule: Rule
    players: Mapping[int, Player]
    pairings: Sequence[Pairing]
    max_moves: int = MAX_POINTS

    def games(self) -> Iterator[Game]:
        board = Board(self.size, self.rule)
        with ExitStack() as cleanup:
            # Copies keep state apart when one player takes both seats, or batches share a process.
            players = {number: copy.copy(player) for number, player in self.players.items()}
            for player in players.values():
                cleanup.callback(player.close)
            for black, white, opening, seed in self.pairings:
                yield self._play(board, players[black], players[white], opening, seed)

    def _play(
        self, board: Board, black: Player, white: Player, opening: Opening, seed: int
    ) -> Game:
        return play_game(board, black, white, opening, seed, self.max_moves)


def play_batch(batch: Batch) -> list[Game]:
    games = list(batch.games())
    log.debug("Played a batch of %d games", len(games))
    return games


def warm_up(*players: Player) -> None:
    """Compile, or load from the cache, the kernels that games between these players need."""
    board = Board(MIN_SIZE)
    board.play(all_points(MIN_SIZE)[0])
    for player in players:
        player.warm_up(board)
    if any(type(player) is TgBot for player in players):
        bot = TgBot(1)
        bot.move(board)
        finish_bot_game(board, bot, bot)
