"""A stopped command leaves its process deaf to further signals, which tests must undo."""

import signal
from contextlib import contextmanager


@contextmanager
def handlers_restored():
    numbers = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
    handlers = {number: signal.getsignal(number) for number in numbers}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
