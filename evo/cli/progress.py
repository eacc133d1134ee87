"""Progress on standard error: a live bar in a terminal, and a line now and then in a log."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TypeVar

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


@contextmanager
def live_text() -> Iterator[Callable[[str], None]]:
    """Text that is replaced as it changes, and is gone at the end. A log gets none of it."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    with Live(console=Console(stderr=True), transient=True, auto_refresh=False) as live:
        yield lambda text: live.update(Text(text, no_wrap=True, overflow="ellipsis"), refresh=True)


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
