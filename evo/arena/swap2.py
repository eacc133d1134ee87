"""Games that open by Swap2, in which a pairing names seats and not colours."""

import copy
import logging
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from evo.arena.games import Batch, Game, Pairing, play_game
from evo.arena.matches import Arena
from evo.board.board import Board
from evo.board.rules import Colour, Outcome
from evo.players.agent import Agent
from evo.players.player import Player, forfeit_reason
from evo.players.swap2 import OFFER
from evo.records.bargain import Bargain
from evo.records.record import Opening

log = logging.getLogger(__name__)


def play_swap2(board: Board, first: Player, second: Player, adviser: Agent, seed: int = 0) -> Game:
    """`adviser` bargains for a player that cannot weigh a position."""
    board.reset()
    rng, seats, seat = random.Random(seed), (first, second), Colour.BLACK
    try:
        while True:
            has_added = len(board.moves) > OFFER
            stones, taken = seats[seat].swap2_answer(board, rng) or adviser.swap2_answer(board, rng)
            for point in stones:
                board.play(point)
            if taken is not None:
                break
            seat = seat.other
    except Exception as failure:
        reason = forfeit_reason(seats[seat], failure)
        log.warning("Forfeit by %s", reason)
        return Game(tuple(board.moves), Outcome.win_for(seat.other), reason)
    bargain = Bargain(has_added, taken)
    black, white = seats[::-1] if bargain.is_swapped else seats
    return play_game(board, black, white, tuple(board.moves), seed)._replace(bargain=bargain)


@dataclass(frozen=True)
class Swap2Batch(Batch):
    adviser: Agent = field(kw_only=True)

    def _play(self, board: Board, black: Player, white: Player, _: Opening, seed: int) -> Game:
        return play_swap2(board, black, white, copy.copy(self.adviser), seed)


@dataclass(frozen=True)
class Swap2Arena(Arena):
    """The players take the first seat in turn."""

    adviser: Agent = field(kw_only=True)

    def _batch(self, players: Mapping[int, Player], pairings: Sequence[Pairing]) -> Batch:
        return Swap2Batch(self.size, self.rule, players, pairings, adviser=self.adviser)
