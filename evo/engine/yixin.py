"""Where Yixin-Board departs from the Gomocup protocol.

Its points are `row,column`. Every rule is the same transposed, so they are taken as they come.
"""

import re
from collections.abc import Iterable

from evo.board.points import Point, coordinates
from evo.board.rules import Rule
from evo.players.engine_protocol import UNLIMITED_TIME

PREFIX = "YX"
RULES = {2: Rule.RENJU}
NO_LIMIT = -1
# It and its forks send these unasked, about a database and blocked points that we do not keep.
ROUTINE = re.compile(r"YXBLOCK(PATH)?RESET|YX\w*DATABASE\w*")


def limit(key: str, value: int) -> int:
    """The value that means the same in the Gomocup protocol."""
    is_time = key in ("timeout_turn", "timeout_match", "time_left")
    return UNLIMITED_TIME if is_time and value == NO_LIMIT else value


def forbid_line(points: Iterable[Point]) -> str:
    return "FORBID " + "".join(f"{x:02}{y:02}" for x, y in map(coordinates, points)) + "."


def threads_line() -> str:
    """Yixin-Board offers its setting for threads only after this."""
    from evo.system.machine import usable_cores  # slow to import, and other managers never ask

    return f"MESSAGE INFO MAX_THREAD_NUM {usable_cores()}"
