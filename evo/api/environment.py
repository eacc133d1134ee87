"""Gomoku for reinforcement learning."""

from typing import Any

from evo.api.matches import PlayerLike, player
from evo.board.board import Board
from evo.board.rules import DEFAULT_SIZE, Colour, Rule
from evo.errors import SettingError


def env(
    rule: str = Rule.FREESTYLE,
    size: int = DEFAULT_SIZE,
    *,
    black: PlayerLike | None = None,
    white: PlayerLike | None = None,
    render_mode: str | None = None,
) -> Any:
    """A PettingZoo AEC environment. A player given as `black` or `white` moves by itself."""
    try:
        from pettingzoo.utils.wrappers import OrderEnforcingWrapper

        from evo.arena.environment import Environment
    except ImportError as error:
        raise SettingError("evo.env needs PettingZoo: install the extra 'env'") from error
    entries = zip(Colour, (black, white), strict=True)
    seated = {colour: player(entry, rule) for colour, entry in entries if entry is not None}
    return OrderEnforcingWrapper(Environment(Board(size, rule), seated, render_mode))
