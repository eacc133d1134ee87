"""Games that a subject had played before. The bot never varies, so a win can be learnt by heart."""

import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from evo.board.points import SYMMETRIES, coordinates, parse_point, turned

SHORTEST_GAME = 9  # moves; a game that is left sooner is no more than a favourite opening

SUBJECTS = "SELECT DISTINCT player FROM sides WHERE role = 'subject'"
# A win is under way from the winner's last key that was not itself a stage of one.
GAMES = """
SELECT id, number, learner, winner, (
    SELECT min(number) FROM moves WHERE game = id AND colour = winner AND number > (
        SELECT max(move) FROM keys
        WHERE game = id AND colour = winner AND fate = 'used' AND NOT stage
    )
) AS decided
FROM games WHERE origin = 'session' AND iif(learner = 'black', black, white) = ?
ORDER BY number, id
"""

Course = list[tuple[int, int]]


class _Game(NamedTuple):
    id: int
    number: int
    colour: str  # the subject's
    winner: str | None
    decided: int | None  # the move with which the winner began to win by force
    course: Course

    def repeats(self, earlier: "_Game") -> bool:
        """A forced win can be finished in several ways, which make no new game of it."""
        if self.colour != earlier.colour or len(self.course) < SHORTEST_GAME:
            return False
        telling = self.course[: self.decided]
        return self.winner in (None, earlier.winner) and telling == earlier.course[: len(telling)]


def flag_repeats(db: sqlite3.Connection, subjects: Iterable[str] | None = None) -> None:
    """Fill in `games.repeats` for these subjects, or for all."""
    if subjects is None:
        subjects = [label for (label,) in db.execute(SUBJECTS)]
    for subject in subjects:
        originals: list[_Game] = []
        for row in db.execute(GAMES, (subject,)).fetchall():
            game = _Game._make((*row, _course(db, row["id"])))
            original = next((each.number for each in originals if game.repeats(each)), None)
            db.execute("UPDATE games SET repeats = ? WHERE id = ?", (original, game.id))
            if original is None:
                originals.append(game)


def _course(db: sqlite3.Connection, game: int) -> Course:
    """Its moves in a form that is the same wherever it lies, and however it is turned."""
    names = db.execute("SELECT point FROM moves WHERE game = ? ORDER BY number", (game,))
    cells = [coordinates(parse_point(name)) for (name,) in names]
    offsets = [(column - cells[0][0], row - cells[0][1]) for column, row in cells]
    return min([turned(*offset, way) for offset in offsets] for way in range(SYMMETRIES))
