"""What `train` shows while it works."""

import logging
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from evo.cli.advice import Announcer
from evo.cli.progress import Show, duration
from evo.report.strength import elo_text
from evo.runs.curve import Curve, Rating
from evo.runs.sampling import evenly
from evo.runs.settings import Settings
from evo.training.hooks import Generation

BARS = "▁▂▃▄▅▆▇█"
MOST_BARS = 24

log = logging.getLogger(__name__)


class Meter:
    """Tells how training goes, after each generation."""

    def __init__(self, show: Show, settings: Settings, folder: Path) -> None:
        self._show, self._settings, self._folder = show, settings, folder
        self._first: Generation | None = None
        self._began = 0.0
        self._curve: Curve | None = None
        self._strength = ""
        self._announce = Announcer(folder, settings)

    def __call__(self, generation: Generation) -> None:
        if self._first is None:
            self._first, self._began = generation, time.monotonic()
            log.info("Training in %s from generation %d", self._folder, generation.number)
            return
        self._announce(generation)
        if generation.curve is not self._curve:
            self._curve = generation.curve
            self._take_in(generation.curve)

        spent = time.monotonic() - self._began
        goal, minutes = self._settings.generations, self._settings.minutes
        pace = spent / (generation.number - self._first.number)
        estimates = [pace * (goal - generation.number)] if goal is not None else []
        estimates += [max(60 * minutes - spent, 0)] if minutes else []
        left = min(estimates)
        speed = (generation.games - self._first.games) / spent
        self._show(
            spent / (spent + left),
            f"generation {generation.number}{f'/{goal}' if goal else ''}  {speed:,.0f} games/s  "
            f"{duration(left)} left{self._strength}",
        )

    def _take_in(self, curve: Curve) -> None:
        if not curve.is_rated:
            return
        lead = f"\n{sparkline(curve.ratings)} " if sys.stderr.isatty() else "  "
        self._strength = f"{lead}centre {elo_text(curve.ratings[-1])}"
        self._strength += ", rising" if curve.is_rising else ""


def sparkline(ratings: Sequence[Rating]) -> str:
    elos = [rating.elo for rating in evenly(ratings, MOST_BARS)]
    low, span = min(elos), max(max(elos) - min(elos), 1)
    return "".join(BARS[round((elo - low) / span * (len(BARS) - 1))] for elo in elos)
