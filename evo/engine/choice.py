"""A move, however it was found."""

from typing import NamedTuple

from evo.board.points import Point


class Choice(NamedTuple):
    move: Point
    score: int | None = None  # for the side that plays it, if there was a search
    notes: tuple[str, ...] = ()  # for the manager's log
