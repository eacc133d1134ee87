"""A run's history and Elo curve, as events for TensorBoard."""

import math
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from evo.errors import SettingError
from evo.runs.curve import Rating
from evo.runs.history import Row
from evo.runs.layout import TENSORBOARD
from evo.runs.run import Run
from evo.runs.sampling import evenly
from evo.training.hooks import Generation

MOST_REPLAYED = 10_000  # rows; TensorBoard shows a thousand
FLUSH_SECONDS = 10


def check_installed() -> None:
    if not find_spec("tensorboardX"):
        raise SettingError("tensorboard needs tensorboardX: install the extra 'tensorboard'")


class EventLog:
    """The library's usual writer has a thread, whose death on a full disk would hang training."""

    def __init__(self, folder: Path, resumed: Run | None) -> None:
        from tensorboardX.event_file_writer import EventsWriter
        from tensorboardX.proto.event_pb2 import SessionLog

        (events := folder.resolve() / TENSORBOARD).mkdir(exist_ok=True)
        is_new = not any(events.glob("events.*"))
        self._file = EventsWriter(str(events / "events"), f".{time.time_ns()}")
        self._flushed = 0.0
        if resumed and is_new:  # it came from a mirror, or is a fork, or has not logged before
            self._replay(resumed)
        first = resumed.generation + 1 if resumed else 0
        # This makes TensorBoard forget any generations that are about to be trained again.
        self._write(first, session_log=SessionLog(status=SessionLog.START))

    def add(self, generation: Generation) -> None:
        """A rating is logged as it stood then. Later games refine it, as `plot` shows."""
        self._add_row(generation.number, generation.row)
        curve = generation.curve
        if curve.dates and curve.dates[-1].generation == generation.number:
            self._add_ratings(curve.ratings[-1:])
        if time.monotonic() > self._flushed + FLUSH_SECONDS:
            self._flushed = time.monotonic()
            with suppress(OSError):
                self._file.flush()

    def close(self) -> None:
        with suppress(OSError):
            self._file.close()

    def _replay(self, run: Run) -> None:
        history = run.history
        for row in evenly(range(len(history["generation"])), MOST_REPLAYED):
            cells = {name: float(column[row]) for name, column in history.items()}
            self._add_row(int(cells["generation"]), cells)
        self._add_ratings(run.curve.ratings)

    def _add_row(self, generation: int, row: Row) -> None:
        cells = {f"history/{name}": cell for name, cell in row.items() if name != "generation"}
        self._add_scalars(generation, cells)

    def _add_ratings(self, ratings: Iterable[Rating]) -> None:
        for each in ratings:
            figures = {"elo/centre": each.elo, "elo/low": each.elo_low, "elo/high": each.elo_high}
            self._add_scalars(each.generation, figures)

    def _add_scalars(self, generation: int, scalars: Mapping[str, float | None]) -> None:
        values = [
            {"tag": tag, "simple_value": scalar}
            for tag, scalar in scalars.items()
            if scalar is not None and not math.isnan(scalar)
        ]
        self._write(generation, summary={"value": values})

    def _write(self, generation: int, **content: Any) -> None:
        from tensorboardX.proto.event_pb2 import Event

        with suppress(OSError):  # the run's own writes will tell of a full disk
            self._file.write_event(Event(wall_time=time.time(), step=generation, **content))
