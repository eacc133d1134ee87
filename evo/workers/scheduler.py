"""The link to a Dask scheduler. On a stalled one, Dask's own calls wait for ever in silence."""

import asyncio
import itertools
import json
import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import distributed
from distributed.client import ClosedClientError
from distributed.utils import silence_logging_cmgr

from evo.errors import EvoError
from evo.system.background import in_background
from evo.system.files import user_path

CONNECT_SECONDS = 10
FILE_SECONDS = 300  # that a scheduler may take to write its file
LOOK_SECONDS = 2.0  # between looks at the clock and the cluster, while an answer is slow
SILENT_LOOKS = 5  # before a scheduler is said to be stalled
REMINDER_SECONDS = 300

log = logging.getLogger(__name__)


class SchedulerLink:
    def __init__(self, scheduler: str, check_time: Callable[[], None]) -> None:
        """`scheduler` is its address, or the file that gives it. `check_time` may end any wait."""
        path = user_path(scheduler)
        is_file = "://" not in scheduler and (path.suffix.lower() == ".json" or path.is_file())
        self.address = _address_in(path) if is_file else scheduler
        self._check_time = check_time
        self._reminders: dict[str, float] = {}
        self.client = _connected(self.address)

    def ask(self, request: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        """Call a method of the client, and wait for the scheduler's answer."""
        with self.in_use(), self.asking(lambda: request(*arguments, **keywords)) as answer:
            looks = itertools.count(1)
            while not wait([answer], LOOK_SECONDS).done:
                self._check_time()
                if next(looks) >= SILENT_LOOKS:
                    self.complain(f"Waiting for the Dask scheduler at {self.address} to answer")
            return answer.result()

    @contextmanager
    def asking(self, request: Callable[[], Any]) -> Iterator[Future[Any]]:
        """Start a call of the client, without waiting for it. Leaving the block gives it up."""

        async def call() -> Any:
            return await request()  # in its own loop, the client's methods are asynchronous

        answer = asyncio.run_coroutine_threadsafe(call(), self.client.loop.asyncio_loop)
        try:
            yield answer
        finally:
            answer.cancel()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        if self.client.status != "running":
            raise self.lost()
        try:
            yield
        except (OSError, CancelledError, ClosedClientError) as error:
            raise self.lost() from error

    def lost(self) -> EvoError:
        return EvoError(f"lost the Dask scheduler at {self.address!r}")

    def complain(self, trouble: str) -> None:
        """Say it at once, and then now and again."""
        if time.monotonic() >= self._reminders.get(trouble, 0):
            self._reminders[trouble] = time.monotonic() + REMINDER_SECONDS
            log.warning(trouble)

    def close(self) -> None:
        """Dask would log a traceback for breaking off its attempt to find a lost scheduler."""
        with suppress(TimeoutError), silence_logging_cmgr(logging.CRITICAL):
            self.client.close(timeout=1)


def _connected(address: str) -> Any:
    """In a thread that can be left behind, since Dask's timeout does not cover the handshake."""
    connect = partial(distributed.Client, address, timeout=CONNECT_SECONDS, set_as_default=False)
    try:
        return in_background(connect).result(2 * CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise EvoError(f"no Dask scheduler answers at {address!r}") from error


def _address_in(path: Path) -> str:
    deadline = time.monotonic() + FILE_SECONDS
    for attempt in itertools.count():
        with suppress(OSError, ValueError, KeyError, TypeError):  # it may be half written
            return str(json.loads(path.read_bytes())["address"])
        if time.monotonic() > deadline or not path.parent.is_dir():
            break
        if attempt == 0:
            log.warning("Waiting for a Dask scheduler to write %s", path)
        time.sleep(0.2)
    raise EvoError(f"{path}: no Dask scheduler has written its address there")
