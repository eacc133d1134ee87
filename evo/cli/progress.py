"""Progress on standard error: a live bar in a terminal, and a line now and then in a log."""

import logging
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TypeVar

from evo.errors import EvoError

LOG_SECONDS = 15

Show = Callable[[float, str], None]  # takes the share that is done, and what to say beside it
Result = TypeVar("Result")

log = logging.getLogger(__name__)


@contextmanager
def progress() -> Iterator[Show]:
    if not sys.stderr.isatty():
        yield _logging_show()
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    columns = BarColumn(bar_width=12), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("starting", total=1)
        yield lambda share, text: bar.update(task, completed=share, description=text)


def _logging_show() -> Show:
    next_line = time.monotonic() + LOG_SECONDS

    def show(share: float, text: str) -> None:
        nonlocal next_line
        if time.monotonic() >= next_line:
            next_line = time.monotonic() + LOG_SECONDS
            log.info("%3.0f%%  %s", 100 * share, text)

    return show


@contextmanager
def reporting(report: Callable[[Result, bool], None]) -> Iterator[Callable[[Result], None]]:
    """Take a result, and report it on any way out, with whether all went well."""
    results: list[Result] = []
    is_well = False
    try:
        yield results.append
        is_well = True
    finally:
        if results:
            report(results[-1], is_well)


def duration(seconds: float) -> str:
    return str(timedelta(seconds=round(seconds))).removeprefix("0:")


@contextmanager
def stoppable(advice: str = "") -> Iterator[None]:
    """Ctrl-C or SIGTERM ends the command with `advice`. A second one cannot spoil the clean-up."""
    stop_signals = (signal.SIGINT, signal.SIGTERM)
    received: list[int] = []

    def stop(number: int, _: object) -> None:
        received.append(number)
        for each in stop_signals:
            signal.signal(each, signal.SIG_IGN)
        raise KeyboardInterrupt

    handlers_before = [signal.signal(each, stop) for each in stop_signals]
    try:
        yield
    except BaseException as error:
        if not received:
            raise
        if isinstance(error, EvoError):  # the clean-up itself went wrong
            print("error:", error, file=sys.stderr)
        print(f"Stopped. {advice}".strip(), file=sys.stderr)
        sys.exit(128 + received[0])
    finally:
        if not received:
            for each, handler in zip(stop_signals, handlers_before, strict=True):
                signal.signal(each, handler)
