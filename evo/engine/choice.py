"""A move, however it was found."""

from typing import NamedTuple

from evo.board.points import Point


class Choice(NamedTuple):
    move: Point
    chance: float | None = None  # of winning, for the side that plays it, if there was a search
    note: str = ""  # lines for the manager's log
