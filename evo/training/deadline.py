"""Sharing out the time that `minutes` allows, so that the last play-off ends inside it.

A play-off's time is foretold from that of the last generation, by their games times their nodes.
The guess is generous. If it leaves much over, training goes on to a second, shorter, last play-off.
"""

import math
import time
from collections.abc import Callable
from typing import NamedTuple

from evo.runs.checkpoint import Checkpoint
from evo.runs.curve import Curve
from evo.runs.settings import Settings
from evo.training import rating, tg_exam
from evo.training.playoff import FEWEST_GAMES, HEAT_SHARE, TOP_SCORERS

PLAYOFF_SHARE = 0.15  # of the time, the most that is held back for a last play-off
ENDING_SHARE = 0.25  # and the most for what follows it
SPARE_SECONDS = 4.0  # too few to go on for
GRACE_SECONDS = 2.0  # before games that are late are dropped


class Deadline:
    def __init__(
        self, minutes: float | None, began: float, ending: Callable[[], float] = float
    ) -> None:
        """`began` is by `time.monotonic`. `ending` tells the seconds needed after training."""
        self._seconds = 60 * (minutes or math.inf)
        self._end, self._ending = began + self._seconds, ending

    @property
    def left(self) -> float:
        """The seconds until the very end."""
        return self._end - time.monotonic()

    @property
    def left_to_train(self) -> float:
        return self.left - min(self._ending(), ENDING_SHARE * self._seconds)

    @property
    def cutoff(self) -> float:
        return time.monotonic() + self.left_to_train + GRACE_SECONDS


class Pace(NamedTuple):
    """In seconds."""

    generation: float
    rating: float  # the part of a play-off that does not depend on its final
    game: float  # the rest, for each game of the final

    @classmethod
    def of(
        cls, checkpoint: Checkpoint, last: Checkpoint | None, curve: Curve, settings: Settings
    ) -> "Pace":
        seconds = checkpoint.seconds - (last.seconds if last else 0)
        per_work = seconds / max(checkpoint.work - (last.work if last else 0), 1)
        earned = checkpoint.work / rating.WORK_SHARE - sum(date.rating_work for date in curve.dates)
        nodes = max(curve.nodes or 0, settings.budget_at(checkpoint.generation).likely_nodes)
        rated = min(max(earned, 0), rating.MOST_GAMES * nodes)
        exam = min(tg_exam.FEWEST_GAMES, settings.playoff_games) * tg_exam.WORK_PER_GAME
        playoff_nodes = settings.playoff_nodes_at(checkpoint.generation)
        game = (1 + TOP_SCORERS / HEAT_SHARE) * playoff_nodes + tg_exam.WORK_PER_GAME
        return cls(seconds, per_work * (rated + exam), per_work * game)

    def playoff(self, games: int) -> float:
        return self.rating + games * self.game


class Timetable:
    def __init__(self, deadline: Deadline, settings: Settings) -> None:
        self._deadline, self._most_games = deadline, settings.playoff_games
        self._fewest_games = min(FEWEST_GAMES, settings.playoff_games)
        self._span = deadline.left_to_train

    def is_closing(self, pace: Pace) -> bool:
        """Whether another generation would leave too little for the last play-off."""
        allowed = max(PLAYOFF_SHARE * self._span, pace.playoff(self._fewest_games))
        needed = pace.generation + min(pace.playoff(self._most_games), allowed)
        return self._deadline.left_to_train < needed

    def games_that_fit(self, pace: Pace, wanted: int) -> int:
        left = self._deadline.left_to_train
        if left >= pace.playoff(wanted):
            return wanted
        fitting = int((left - pace.rating) / pace.game) if left > pace.rating else 0
        return max(fitting // 8 * 8, min(wanted, 8))

    def reopens(self, pace: Pace) -> bool:
        """After a last play-off: whether it left enough to go on, in which case it was not."""
        self._span = self._deadline.left_to_train
        smallest = self._fewest_games * pace.game + pace.generation
        return self._span > max(smallest, SPARE_SECONDS)
