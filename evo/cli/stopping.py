"""Ending a long command in good order, at Ctrl-C or SIGTERM."""

import _thread
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from evo.errors import EvoError

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
REPEAT_SECONDS = 0.2


@contextmanager
def stoppable(advice: str = "") -> Iterator[None]:
    """Ctrl-C or SIGTERM ends the command with `advice`. A second one cannot spoil the clean-up."""
    received: list[int] = []

    def stop(number: int, _: object) -> None:
        is_cleaning_up = bool(received) and sys.exception() is not None
        received.append(number)
        if not is_cleaning_up:
            raise KeyboardInterrupt

    handlers = [signal.signal(each, stop) for each in STOP_SIGNALS]
    try:
        with _insisting(received):
            yield
    except BaseException as error:
        if not received:
            raise
        handlers = [signal.SIG_IGN] * len(STOP_SIGNALS)
        if isinstance(error, EvoError):  # the clean-up itself went wrong
            print("error:", error, file=sys.stderr)
        print(f"Stopped. {advice}".strip(), file=sys.stderr)
        sys.exit(128 + received[0])
    finally:
        for each, handler in zip(STOP_SIGNALS, handlers, strict=True):
            signal.signal(each, handler)


@contextmanager
def _insisting(received: list[int]) -> Iterator[None]:
    """Repeat a signal until it works. Python drops one that lands in a finalizer or callback."""
    has_ended, report_dropped = threading.Event(), sys.unraisablehook

    def repeat() -> None:
        while not has_ended.wait(REPEAT_SECONDS):
            if received:
                _thread.interrupt_main(signal.Signals(received[0]))

    def report_others(dropped: "sys.UnraisableHookArgs") -> None:
        if dropped.exc_type is not KeyboardInterrupt:
            report_dropped(dropped)

    repeater = threading.Thread(target=repeat, daemon=True)
    repeater.start()
    sys.unraisablehook = report_others
    try:
        yield
    finally:
        sys.unraisablehook = report_dropped
        has_ended.set()
        repeater.join()
