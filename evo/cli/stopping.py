"""Ending a command in good order, at Ctrl-C, at SIGTERM or when its terminal closes."""

import _thread
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from evo.errors import EvoError

REPEAT_SECONDS = 0.2


@contextmanager
def stoppable(advice: str = "") -> Iterator[None]:
    """A signal ends the command with `advice`. A second one cannot spoil the clean-up."""
    received: list[int] = []

    def stop(number: int, _: object) -> None:
        is_cleaning_up = bool(received) and sys.exception() is not None
        received.append(number)
        if not is_cleaning_up:
            raise KeyboardInterrupt

    handlers = {each: signal.signal(each, stop) for each in _stop_signals()}
    try:
        with _insisting(received):
            yield
    except BaseException as error:
        if not received:
            raise
        handlers = dict.fromkeys(handlers, signal.SIG_IGN)
        if isinstance(error, EvoError):  # the clean-up itself went wrong
            print("error:", error, file=sys.stderr)
        print(f"Stopped. {advice}".strip(), file=sys.stderr)
        sys.exit(128 + received[0])
    finally:
        for each, handler in handlers.items():
            if signal.getsignal(each) is stop:  # or else an inner one has stopped the command
                signal.signal(each, handler)


def _stop_signals() -> Iterator[signal.Signals]:
    """Windows has no hang-up, and a job under `nohup` must go on ignoring it."""
    yield from (signal.SIGINT, signal.SIGTERM)
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        yield signal.SIGHUP


@contextmanager
def _insisting(received: list[int]) -> Iterator[None]:
    """Repeat a signal until it works. Python drops one that lands in a finalizer or callback."""
    has_ended, report_dropped = threading.Event(), sys.unraisablehook

    def repeat() -> None:
        while not has_ended.wait(REPEAT_SECONDS):
            if received and not has_ended.wait(REPEAT_SECONDS):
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
