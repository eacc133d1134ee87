"""Swap2 in the protocol's terms."""

import random
from collections.abc import Sequence

from evo.board.points import Point
from evo.board.rules import Colour
from evo.engine.game import ProtocolGame
from evo.engine.limits import Allowance
from evo.engine.thinker import Thinker
from evo.errors import IllegalMoveError
from evo.players.engine_protocol import xy_of
from evo.players.swap2 import COUNTER_OFFER, OFFER, swap2_answer


def answer_swap2(game: ProtocolGame, thinker: Thinker, allowance: Allowance) -> str:
    """Reply to the stones of `game`, and leave it with the colour that we then hold as our own."""

    def judge(stones: Sequence[Point], shares: int) -> float | None:
        if not allowance.ms_left:
            return None
        trial = ProtocolGame(game.size, game.rule, _owners(stones, as_black=False))
        return thinker.choose(trial, allowance.share(shares)).chance

    points = list(game.is_own)
    if len(points) not in (0, OFFER, COUNTER_OFFER):
        raise IllegalMoveError(f"SWAP2BOARD takes 0, 3 or 5 stones, not {len(points)}")
    added, takes = swap2_answer(points, game.size, judge, random.Random(), game.rule)
    # After stones of ours, a TURN can only mean that the opponent took White.
    game.is_own = _owners([*points, *added], as_black=takes is not Colour.WHITE)
    if takes is not Colour.WHITE:
        return " ".join(map(xy_of, added)) or "SWAP"
    move = thinker.choose(game, allowance).move
    game.put(move, is_own=True)
    return xy_of(move)


def _owners(points: Sequence[Point], as_black: bool) -> dict[Point, bool]:
    return {point: (index % 2 == 0) == as_black for index, point in enumerate(points)}
