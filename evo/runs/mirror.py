"""A packed copy of a run that is kept up to date somewhere else, and brings the run back.

The trainer packs between two generations, when the folder stands still. A thread sends the copy,
so that a place that is slow or away holds nothing up.
"""

import logging
import math
import time
from concurrent.futures import Future, wait
from contextlib import suppress
from csv import DictReader
from functools import partial
from io import StringIO
from itertools import takewhile
from pathlib import Path

from evo.errors import EvoError, RunError, SettingError
from evo.runs.archive import Stamp, cause_of, stamp_at
from evo.runs.copying import copy_run
from evo.runs.history import text_up_to
from evo.runs.layout import HISTORY, MANIFEST
from evo.runs.lock import CheckHold, is_vacant, locked
from evo.runs.packing import packed, stamp_of
from evo.runs.places import place_named
from evo.runs.recovery import has_begun, is_unfinished_fork, set_aside_after
from evo.runs.run import Run
from evo.system.background import in_background
from evo.system.files import FileName

INTERVAL_SECONDS, LONGEST_INTERVAL = 180.0, 1800.0
PACKING_SHARE = 100  # the interval grows if packing would take more than one part in so many
LOOK_SECONDS = 20  # the wait for an answer at the start, if the run can go on without one
FIRST_LOOK_SECONDS = 120  # and if it cannot
LAST_COPY_SECONDS = 30  # the wait at a stop, unless earlier copies took longer
QUIET_SECONDS = 2  # of that wait
STALLED_SECONDS = 1200  # after which a copy is given up, and a new one begun

log = logging.getLogger(__name__)


class Mirror:
    def __init__(self, place: FileName, folder: Path) -> None:
        """`place` is a folder or a URL, or else names the file itself, ending in `.zip`."""
        if not str(place).strip():
            raise SettingError("the mirror needs a folder or a URL")
        self._place, self._folder = place_named(place, folder.resolve().name), folder
        if self._place.is_inside(folder):
            raise SettingError(f"the mirror {place} lies inside the run, and would be lost with it")
        self._due, self._interval = -math.inf, INTERVAL_SECONDS
        self._sending: Future[None] | None = None  # the newest copy
        self._sent_since = 0.0
        self._stamp: Stamp | None = None  # of the newest copy
        self._trouble: str | None = None
        self.seconds = 0.0  # that the last copy took, from packing to arrival

    def restore(self) -> None:
        """Bring the folder up to the copy, if that is the newer. Refuse a copy of another run."""
        folder = self._folder
        if not is_vacant(folder) and not (folder / MANIFEST).is_file():
            return  # it is no run, which planning will say
        ours = _stamp_in(folder)
        look = in_background(partial(stamp_at, self._place))
        try:
            theirs = look.result(LOOK_SECONDS if ours else FIRST_LOOK_SECONDS)
        except Exception as error:  # each of fsspec's stores has errors of its own
            cause = cause_of(error) if look.done() else "it does not answer"
            if ours:
                self._warn(cause)
                return
            raise RunError(
                f"the mirror {self._place} may hold this run, but cannot be read ({cause}). "
                "Nothing was trained"
            ) from error
        if theirs is None:
            log.info("The mirror %s holds no copy yet.", self._place)
        elif ours and ours.id != theirs.id:
            raise RunError(
                f"{self._place} holds another run than {folder}; choose another mirror, or move "
                "one of the two away"
            )
        elif ours is None or theirs.progress > ours.progress:
            self._catch_up(ours)

    def _catch_up(self, ours: Stamp | None) -> None:
        folder, copy = self._folder, Run(self._place.name)
        copy.champion()  # refuse a damaged copy before anything has moved
        with locked(folder, "trainer") as check_hold:
            if _stamp_in(folder) != ours:
                raise RunError(f"another trainer has just changed {folder}; repeat the command")
            aside = set_aside_after(folder, _last_shared(folder, copy))
            copy_run(copy, copy.latest, copy.manifest, folder, check_hold)
        log.info("Restored generation %d from %s.", copy.generation, self._place)
        if aside:
            log.info("What %s held of another course has been moved to %s.", folder, aside)

    def update(self, check_hold: CheckHold) -> None:
        """Send a copy if one is due. Call it between generations."""
        now = time.monotonic()
        if now < self._due:
            return
        if self._sending and not self._sending.done() and now < self._sent_since + STALLED_SECONDS:
            self._warn("the last copy is still on its way")
            return
        self._send(check_hold, is_training=True)

    def finish(self, check_hold: CheckHold, most_seconds: float) -> None:
        """Send a last copy, and wait for it."""
        end = time.monotonic() + min(max(LAST_COPY_SECONDS, 4 * self.seconds), most_seconds)
        try:
            self._finish_by(end, check_hold)
        except KeyboardInterrupt:  # a signal to stop that comes just now should not cost the copy
            self._finish_by(end, check_hold)
            raise

    def _finish_by(self, end: float, check_hold: CheckHold) -> None:
        if self._sending:  # which the last would cancel, and then perhaps not arrive itself
            wait([self._sending], (end - time.monotonic()) / 2)
        self._trouble = None  # so that the end of the log tells of any
        if not has_begun(self._folder) or not (last := self._send(check_hold, is_training=False)):
            return
        if wait([last], min(QUIET_SECONDS, end - time.monotonic())).not_done:
            log.info("Waiting up to %.0f s for the mirror.", max(end - time.monotonic(), 0))
        if wait([last], end - time.monotonic()).not_done:
            self._warn("the last copy did not arrive in time")

    def _send(self, check_hold: CheckHold, is_training: bool) -> Future[None] | None:
        began = time.monotonic()
        try:
            run = Run(self._folder)
            stamp = stamp_of(run, time.time() + 3 * self._interval if is_training else None)
            content = packed(run, stamp)
            check_hold()
        except (EvoError, OSError) as error:
            self._warn(cause_of(error))
            return None
        finally:
            earned = PACKING_SHARE * (time.monotonic() - began)
            self._interval = min(max(INTERVAL_SECONDS, earned), LONGEST_INTERVAL)
            self._due = began + self._interval
        self._stamp, self._sent_since = stamp, began
        self._sending = in_background(partial(self._deliver, content, stamp, began))
        return self._sending

    def _deliver(self, content: bytes, stamp: Stamp, began: float) -> None:
        try:
            if self._check_against(stamp) != stamp:
                self._place.replace(content, partial(self._check_against, stamp))
        except Exception as error:
            if stamp is self._stamp:
                self._warn(cause_of(error))
            return
        self.seconds = time.monotonic() - began
        if self._trouble or stamp.training_until is None:
            log.info("The mirror %s holds generation %d.", self._place, stamp.generation)
        self._trouble = None

    def _check_against(self, stamp: Stamp) -> Stamp | None:
        """Raise unless the copy with this stamp may replace the one that is there."""
        theirs = stamp_at(self._place)
        if theirs and theirs.id != stamp.id:
            raise RunError("it holds another run")
        if theirs and theirs.progress > stamp.progress:
            raise RunError(f"it holds the later generation {theirs.generation}, of another trainer")
        if stamp is not self._stamp:
            raise RunError("this copy was given up")
        return theirs

    def _warn(self, cause: str) -> None:
        if cause != self._trouble:
            log.warning("Warning: the mirror %s is not up to date: %s.", self._place, cause)
        self._trouble = cause


def _stamp_in(folder: Path) -> Stamp | None:
    """None if it has no generation to lose. A run that has lost its checkpoints is at -1."""
    if not has_begun(folder):
        return None
    run = Run(folder)
    if run.fork and is_unfinished_fork(folder, run.fork):
        return None
    with suppress(RunError):
        return stamp_of(run)
    return Stamp(id=run.manifest.id, generation=-1, is_final=False)


def _last_shared(folder: Path, copy: Run) -> int:
    """The generation after which two copies were trained apart, and so took different times."""
    texts = (text_up_to(files / HISTORY, copy.generation)[0] for files in (folder, copy.files))
    ours, theirs = (
        [(int(float(row["generation"])), row["seconds"]) for row in DictReader(StringIO(text))]
        for text in texts
    )
    shared = takewhile(lambda pair: pair[0] == pair[1], zip(ours, theirs, strict=False))
    return max((generation for (generation, _), _ in shared), default=-1)
