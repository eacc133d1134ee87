"""The chances that subjects and champions had, game by game, to use keys and to block them."""

import sqlite3
from collections import defaultdict
from enum import StrEnum

from evo.testbed.keys import Kind
from evo.testbed.rates import Rate

KINDS = tuple(str(kind) for kind in Kind if kind is not Kind.OPEN_FOUR)  # it can't be blocked

# A stage can be used or missed, but it comes too late to be blocked.
CHANCES = """
SELECT game, kind, iif(keys.colour = sides.colour, 'use', 'block') AS deed,
    sum(fate = iif(keys.colour = sides.colour, 'used', 'blocked')) AS taken, count(*) AS chances
FROM keys JOIN sides USING (game)
WHERE role = ? AND repeats IS NULL AND kind != 'open_four'
    AND iif(keys.colour = sides.colour, fate IN ('used', 'missed'), threatened AND NOT stage)
GROUP BY game, kind, deed
"""


class Deed(StrEnum):
    USE = "use"  # a key of one's own
    BLOCK = "block"  # an opponent's


KeyRates = dict[tuple[str, Deed], Rate]  # by the kind of key


def key_chances(db: sqlite3.Connection, role: str) -> defaultdict[int, KeyRates]:
    """By the game's id."""
    games: defaultdict[int, KeyRates] = defaultdict(dict)
    for game, kind, deed, taken, chances in db.execute(CHANCES, (role,)):
        games[game][kind, Deed(deed)] = Rate(taken, chances)
    return games
