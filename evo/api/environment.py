"""Gomoku for reinforcement learning."""

from typing import Any

from evo.api.matches import PlayerLike, name_or_player, player
from evo.board.board import Board
from evo.board.rules import Colour
from evo.errors import SettingError
from evo.roster import game_for


def env(
    rule: str | None = None,
    size: int | None = None,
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
    seats = zip(Colour, (black, white), strict=True)
    entries = {colour: name_or_player(entry) for colour, entry in seats if entry is not None}
    size, rule = game_for(entries.values(), size, rule)
    seated = {colour: player(entry, rule) for colour, entry in entries.items()}
    return OrderEnforcingWrapper(Environment(Board(size, rule), seated, render_mode))
