"""Workers that stay from one call of a function to the next, until Python exits."""

import atexit
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from evo.workers import Workers, start_workers

_kept: dict[tuple[int | None, str | None], Workers] = {}  # one set at most
_turn = threading.RLock()


@contextmanager
def kept_workers(count: int | None, scheduler: str | None) -> Iterator[Workers]:
    """Threads take turns with them. Asking for other workers ends the old ones."""
    with _turn:
        if (count, scheduler) not in _kept:
            close_kept_workers()
            _kept[count, scheduler] = start_workers(count, scheduler)
        try:
            yield _kept[count, scheduler]
        except BaseException:
            close_kept_workers()  # the next call may find a lost scheduler back again
            raise


@atexit.register
def close_kept_workers() -> None:
    while _kept:
        _kept.popitem()[1].close()
