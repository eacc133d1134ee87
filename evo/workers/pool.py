"""Worker processes on this machine.

loky starts them, since it does not run the user's script again. Each has a pipe of its own: loky's
executor and the standard one share a pipe among all, and can wait for ever on a result that a
killed worker had half written. experiments/measurements/pools.py shows it.
"""

import logging
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, suppress
from logging.handlers import QueueHandler
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, cast

import cloudpickle
import psutil
from loky.backend.process import LokyProcess

from evo.errors import EvoError
from evo.workers.base import Result, Task, Workers
from evo.workers.parcels import ParcelCache, ParcelStore, Sealed, unseal

MAX_FRUITLESS_RESTARTS = 20
# Windows waits on 63 handles at most, and Python needs some of those for itself.
MOST_WAITED_ON = 60 if sys.platform == "win32" else sys.maxsize
GLANCE_SECONDS, WAIT_SECONDS = 0.001, 0.25

Job = tuple[int, Sealed]  # by its number

log = logging.getLogger(__name__)
_SPAWN = multiprocessing.get_context("spawn")


class _WorkerDiedError(Exception):
    pass


class ProcessPool(Workers):
    def __init__(self, count: int) -> None:
        self._count = count
        self._processes: dict[Connection, BaseProcess] = {}
        self._caches: dict[Connection, ParcelCache] = {}
        self._unwanted: set[Connection] = set()  # still busy with a task of a closed map
        self._lifeline: Connection | None = None  # the workers exit when it closes

    @property
    def count(self) -> int:
        return self._count

    def prepare(self, warm_up: Callable[[], object]) -> None:
        # Workers import while this process fills the kernel cache, which has no lock.
        self._start()
        warm_up()

    def map(
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Generator[Result, None, None]:
        # Cloudpickle also carries classes that were defined in a script or a notebook.
        store = ParcelStore()
        waiting = enumerate(store.seal((function, task)) for task in tasks)
        lost: list[Job] = []
        running: dict[Connection, Job] = {}
        finished: dict[int, bytes] = {}
        next_number = restarts = 0
        try:
            while True:
                try:
                    self._start()
                    for pipe in self._processes.keys() - running.keys() - self._unwanted:
                        if job := (lost.pop() if lost else next(waiting, None)):
                            running[pipe] = job
                            self._send(pipe, job[1], store)
                    is_blocked = not running and len(self._unwanted) == self._count
                    if next_number not in finished and (running or is_blocked):
                        if self._collect(running, finished):
                            restarts = 0
                        continue
                except _WorkerDiedError as error:
                    restarts += 1
                    if restarts > MAX_FRUITLESS_RESTARTS:
                        raise EvoError("the worker processes keep dying") from error
                    log.warning("A worker died. Starting new ones and replaying its games.")
                    lost += running.values()
                    running.clear()
                    self.close()
                    continue
                if next_number not in finished:
                    return
                yield _unwrap(finished.pop(next_number))
                next_number += 1
        except GeneratorExit:
            # New workers would cost more than the rest of these tasks.
            self._unwanted |= running.keys() & self._processes.keys()
            raise
        except BaseException:
            if running or self._unwanted:
                self.close()
            raise

    def _send(self, pipe: Connection, task: Sealed, store: ParcelStore) -> None:
        lacking, dropped = self._caches[pipe].restock(task.labels)
        brought = {name: bytes(store.parcels[name]) for name in lacking}
        with _watching_for_death():
            pipe.send((task, brought, dropped))

    def _collect(self, running: dict[Connection, Job], finished: dict[int, bytes]) -> bool:
        """Wait for news from the workers, and say whether one has finished a task."""
        has_result = False
        for pipe in self._ready([*running, *self._unwanted]):
            with _watching_for_death():
                message = pipe.recv()
            if isinstance(message, logging.LogRecord):
                logging.getLogger(message.name).handle(message)
                continue
            if pipe in running:
                finished[running.pop(pipe)[0]] = message
            self._unwanted.discard(pipe)
            has_result = True
        return has_result

    def _ready(self, pipes: list[Connection]) -> list[Connection]:
        """Wait until some have a message, taking turns if they are too many for one wait."""
        groups = [pipes[n : n + MOST_WAITED_ON] for n in range(0, len(pipes), MOST_WAITED_ON)]
        timeout = GLANCE_SECONDS if len(groups) > 1 else WAIT_SECONDS
        while True:
            self._check_time()
            if ready := [pipe for group in groups for pipe in wait(group, timeout)]:
                return cast(list[Connection], ready)

    def close(self) -> None:
        for process in self._processes.values():
            if process.is_alive():  # or else its number may be another's by now
                with suppress(psutil.NoSuchProcess):
                    psutil.Process(process.pid).kill()
        for pipe, process in self._processes.items():
            process.join()
            pipe.close()
        self._processes, self._caches, self._unwanted = {}, {}, set()
        if self._lifeline is not None:
            self._lifeline.close()

    def _start(self) -> None:
        if self._processes:
            return
        level = logging.getLogger("evo").getEffectiveLevel()
        lifeline, self._lifeline = _SPAWN.Pipe(duplex=False)
        with lifeline, _deaf_to_interrupts():
            for _ in range(self._count):
                ours, theirs = _SPAWN.Pipe()
                process = LokyProcess(target=_serve, args=(theirs, lifeline, level), daemon=True)
                process.start()
                theirs.close()
                self._processes[ours], self._caches[ours] = process, ParcelCache()


@contextmanager
def _watching_for_death() -> Iterator[None]:
    """Only round a pipe's own calls: a task may raise the same errors."""
    try:
        yield
    except (EOFError, OSError) as error:
        raise _WorkerDiedError from error


@contextmanager
def _deaf_to_interrupts() -> Iterator[None]:
    """Workers started in here are born deaf to Ctrl-C and to a hang-up. The parent ends them."""
    if sys.platform == "win32":
        yield
        return
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGHUP])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _unwrap(message: bytes) -> Any:
    result, error = pickle.loads(message)
    if error is not None:
        raise error
    return result


class _Outbox:
    """A worker's end of its pipe, as the queue for its results and its log records."""

    def __init__(self, pipe: Connection) -> None:
        self._pipe, self._turn = pipe, threading.Lock()

    def put_nowait(self, message: bytes | logging.LogRecord) -> None:
        with self._turn:
            self._pipe.send(message)


def _serve(pipe: Connection, lifeline: Connection, level: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_parent, args=[lifeline], daemon=True).start()
    outbox = _Outbox(pipe)
    logging.getLogger("evo").addHandler(QueueHandler(outbox))  # type: ignore[arg-type]
    logging.getLogger("evo").setLevel(level)
    _load_numba()
    stock: dict[str, bytes] = {}
    with suppress(EOFError, ConnectionError):
        while True:
            task, brought, dropped = pipe.recv()
            stock |= brought
            for name in dropped:
                del stock[name]
            outbox.put_nowait(cloudpickle.dumps(_attempt(task, stock)))


def _load_numba() -> None:
    """Most of a first task's delay is numba's own start, so do that while the parent warms up."""
    import numba  # noqa: F401


def _attempt(sealed: Sealed, stock: dict[str, bytes]) -> tuple[Any, Exception | None]:
    try:
        function, task = unseal(sealed, stock)
        return function(task), None
    except Exception as error:
        error.add_note(f"In a worker:\n{traceback.format_exc()}")
        return None, error


def _die_with_parent(lifeline: Connection) -> None:
    with suppress(EOFError, OSError):
        lifeline.recv_bytes()
    os._exit(1)
