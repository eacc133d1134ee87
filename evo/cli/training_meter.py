"""What `train` shows while it works."""

import logging
import math
import sys
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

from evo.cli.advice import Announcer
from evo.cli.progress import Show, duration
from evo.report.strength import elo_text
from evo.runs.curve import Curve, Rating
from evo.runs.sampling import evenly
from evo.runs.settings import Settings
from evo.training.hooks import Generation

BARS = "▁▂▃▄▅▆▇█"
MOST_BARS = 24
TICK_SECONDS = 1

log = logging.getLogger(__name__)


class Mark(NamedTuple):
    generation: int
    games: int
    time: float


class Meter:
    """Tells how training goes. It ticks by itself, since a play-off can take minutes."""

    def __init__(self, show: Show, settings: Settings, folder: Path, began: float) -> None:
        """`began` is when the command did, by `time.monotonic`."""
        self._show, self._settings, self._folder, self._began = show, settings, folder, began
        self._first: Mark | None = None
        self._last: Mark | None = None
        self._curve: Curve | None = None
        self._strength = ""
        self._announce = Announcer(folder, settings)
        self._has_ended = threading.Event()
        self._ticker = threading.Thread(target=self._tick, daemon=True)

    def __enter__(self) -> Self:
        self._ticker.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._has_ended.set()
        self._ticker.join()
        self._curve = None  # a long run's is large, and the plot reads its own

    def __call__(self, generation: Generation) -> None:
        self._last = Mark(generation.number, generation.games, time.monotonic())
        if self._first is None:
            self._first = self._last
            log.info("Training in %s from generation %d", self._folder, generation.number)
            return
        self._announce(generation)
        if generation.curve is not self._curve:
            self._curve = generation.curve
            self._take_in(generation.curve)
        self._show(*self._standing())

    def _tick(self) -> None:
        while not self._has_ended.wait(TICK_SECONDS):
            self._show(*self._standing())

    def _standing(self) -> tuple[float, str]:
        first, last, spent = self._first, self._last, time.monotonic() - self._began
        goal, minutes = self._settings.generations, self._settings.minutes
        estimates = [max(60 * minutes - spent, 0)] if minutes else []
        words = [
            f"generation {last.generation}{f'/{goal}' if goal else ''}" if last else "starting"
        ]
        if first and last and (seconds := last.time - first.time) > 0:
            words.append(f"{(last.games - first.games) / seconds:,.0f} games/s")
            if goal is not None:
                pace = seconds / (last.generation - first.generation)
                estimates.append(pace * (goal - last.generation))
        left = min(estimates, default=math.inf)
        words += [f"{duration(left)} left"] if estimates else []
        return spent / max(spent + left, 1e-9), "  ".join(words) + self._strength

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
