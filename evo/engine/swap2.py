"""The Swap2 opening: one side places three stones, and the other chooses who plays which colour."""

import random
from collections.abc import Sequence

from evo.board.points import Point, point_at
from evo.engine.game import ProtocolGame
from evo.engine.limits import Allowance
from evo.engine.thinker import Thinker
from evo.errors import IllegalMoveError
from evo.players.engine_protocol import xy_of

PROPOSALS = 12
CORNER = 6  # proposals lie in a corner this wide, where the edges offset Black's extra stone


def answer_swap2(game: ProtocolGame, thinker: Thinker, allowance: Allowance) -> str:
    """Reply to the stones of `game`, and leave it with the colour that we then hold as our own."""
    points = list(game.is_own)
    if len(points) not in (0, 3, 5):
        raise IllegalMoveError(f"SWAP2BOARD takes 0, 3 or 5 stones, not {len(points)}")
    if not points:
        points = _fairest_opening(game, thinker, allowance)
        game.is_own = _owners(points, as_black=True)
        return " ".join(map(xy_of, points))
    game.is_own = _owners(points, as_black=False)
    move, score, _ = thinker.choose(game, allowance)
    if score is None or score < 0:  # unsearched, Black's extra stone is the better guess
        game.is_own = _owners(points, as_black=True)
        return "SWAP"
    game.put(move, is_own=True)
    return xy_of(move)


def _owners(points: Sequence[Point], as_black: bool) -> dict[Point, bool]:
    return {point: (index % 2 == 0) == as_black for index, point in enumerate(points)}


def _fairest_opening(game: ProtocolGame, thinker: Thinker, allowance: Allowance) -> list[Point]:
    """The opponent will take the better colour, so the best offer is the most even one."""
    places = range(min(CORNER, game.size))
    corner = [point_at(column, row) for row in places for column in places]
    offers = []
    for remaining in range(PROPOSALS, 0, -1):
        points = random.sample(corner, 3)
        trial = ProtocolGame(game.size, game.rule, _owners(points, as_black=False))
        score = thinker.choose(trial, allowance.share(remaining)).score
        if score is not None:
            offers.append((abs(score), points))
        if not allowance.ms_left:
            break
    return min(offers)[1] if offers else points
