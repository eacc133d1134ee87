"""A champion's scores against the TG bot, as the history keeps them."""

from typing import NamedTuple

import numpy as np

from evo.players.tg import LEVELS
from evo.runs.history import History, Row
from evo.runs.ratings import FULL_DEPTH


class BotScore(NamedTuple):
    """With its 95% interval."""

    bot: str
    depth: int  # of the champion's search
    games: int | None  # an older history does not say
    score: float
    low: float
    high: float

    def __str__(self) -> str:
        games = f"{self.games:,} games " if self.games else ""
        return (
            f"{self.score:.3f} against {self.bot} (95% interval {self.low:.3f} to {self.high:.3f}; "
            f"{games}at depth {self.depth})"
        )


def scores_in(row: Row) -> list[BotScore]:
    """Most rows have none."""
    cells = {name: cell for name, cell in row.items() if cell is not None and np.isfinite(cell)}
    games = int(cells.get("tg_games", 0)) or None
    return [
        BotScore(bot, FULL_DEPTH, games, cells[bot], *bounds)
        for bot in (f"tg{level}" for level in LEVELS)
        for bounds in [(cells.get(f"{bot}_low", 0.0), cells.get(f"{bot}_high", 1.0))]
        if bot in cells
    ]


def newest_scores(history: History, reign: range) -> list[BotScore]:
    """Those of the champion who held the title in these generations."""
    generations = history["generation"]
    is_in_reign = (reign.start <= generations) & (generations < reign.stop)
    rows = np.flatnonzero(is_in_reign & np.isfinite(history[f"tg{LEVELS[-1]}"]))
    return scores_in({name: float(cells[rows[-1]]) for name, cells in history.items() if len(rows)})
