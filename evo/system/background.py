"""Work that may hang on a dead disk or a silent server, and must not hold the program up."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

Outcome = TypeVar("Outcome")


def in_background(work: Callable[[], Outcome]) -> Future[Outcome]:
    """An executor would not let the program end before its thread does."""
    future: Future[Outcome] = Future()

    def attempt() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=attempt, daemon=True).start()
    return future
