"""Workers on a Dask cluster. A task carries all that it needs, so no disk is shared."""

import itertools
import logging
import pickle
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import CancelledError, wait
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import distributed

from evo.compiling.jit import PACKAGE, source_digest
from evo.errors import EvoError
from evo.workers.base import Result, Task, Workers
from evo.workers.parcels import ParcelCache, ParcelStore, Sealed, unseal
from evo.workers.scheduler import LOOK_SECONDS, SchedulerLink

TAG = "/evo-gomoku/"
RECOUNT_SECONDS = 3
TASKS_AHEAD = 16  # for each worker thread
MAX_ATTEMPTS = 20

log = logging.getLogger(__name__)


class _Refusal(NamedTuple):
    address: str


@dataclass
class _Job:
    task: Sealed
    future: Any = None


class Cluster(Workers):
    smallest_batch = 16

    def __init__(self, scheduler: str) -> None:
        self._link = SchedulerLink(scheduler, self._check_time)
        self._client = self._link.client
        self._sender = self._client.id + TAG  # how the names of its parcels begin
        self._refused: set[str] = set()
        self._published: set[str] = set()  # parcels that workers fetch from the scheduler
        self._count, self._recount_at = 1, 0.0
        self._link.ask(self._client.register_plugin, _parcel_sweeper())

    @property
    def count(self) -> int:
        # It only sizes batches, so a slightly stale answer is better than a round trip.
        if time.monotonic() >= self._recount_at:
            self._count = max(1, sum(self._threads().values()))
            self._recount_at = time.monotonic() + RECOUNT_SECONDS
        return self._count

    def prepare(self, warm_up: Callable[[], object]) -> None:
        """Remote workers compile for their own machines, when their first task comes."""

    def map(
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Generator[Result, None, None]:
        # Sealed as bytes, a task is opened only by a worker that has passed the check.
        store = ParcelStore()
        waiting = (self._publish(store.seal((function, task)), store) for task in tasks)
        running: deque[_Job] = deque()
        ahead = TASKS_AHEAD * self.count
        try:
            while True:
                jobs = list(map(_Job, itertools.islice(waiting, ahead - len(running))))
                self._submit(jobs)
                running.extend(jobs)
                if not running:
                    self._withdraw(self._published - store.parcels.keys())
                    return
                self._check_time()
                yield self._first_result(running)
                running.popleft()
        finally:
            for job in running:
                job.future.release()

    def close(self) -> None:
        self._link.close()

    def _publish(self, task: Sealed, store: ParcelStore) -> Sealed:
        """As dependencies, parcels would draw all the tasks to the few workers that have them."""
        for name in {label.name for label in task.labels} - self._published:
            parcel, known_as = bytes(store.parcels[name]), self._sender + name
            self._link.ask(self._client.publish_dataset, parcel, name=known_as, override=True)
            self._published.add(name)
        return task

    def _withdraw(self, names: set[str]) -> None:
        self._published -= names
        for name in names:
            self._link.ask(self._client.unpublish_dataset, self._sender + name)

    def _threads(self) -> dict[str, int]:
        """The threads of each worker that has not been refused."""
        threads = self._link.ask(self._client.nthreads)
        return {address: threads[address] for address in threads.keys() - self._refused}

    def _submit(self, jobs: list[_Job]) -> None:
        """A job that was submitted before is dropped from where it was."""
        if not jobs:
            return
        placement = {}
        if self._refused:
            placement = {"workers": list(self._threads()), "allow_other_workers": True}
        digests = [_code_digest()] * len(jobs)
        messages = [pickle.dumps((self._sender, job.task)) for job in jobs]
        with self._link.in_use():
            futures = self._client.map(
                _run_if_same_code, digests, messages, pure=False, **placement
            )
        for job, future in zip(jobs, futures, strict=True):
            if job.future is not None:
                job.future.release()
            job.future = future

    def _first_result(self, running: deque[_Job]) -> Any:
        job, failures = running[0], 0
        while failures < MAX_ATTEMPTS:
            awaited = job.future
            with self._link.asking(awaited.result) as answer:
                while job.future is awaited and not wait([answer], LOOK_SECONDS).done:
                    self._check_time()
                    self._look_after(running)
                if job.future is not awaited:
                    continue
            try:
                result = answer.result()
            except (CancelledError, OSError) as error:
                if awaited.status == "error":  # the task's own
                    raise
                raise self._link.lost() from error
            except distributed.KilledWorker:
                log.warning("Workers died under a batch. Replaying its games.")
            else:
                if not isinstance(result, _Refusal):
                    return result
                self._refuse(result.address)
            failures += 1
            self._submit([job])
        raise EvoError("the cluster's workers keep dying")

    def _look_after(self, running: deque[_Job]) -> None:
        """Find out why a result is slow. Dask leaves a paused worker the tasks that it has."""
        scheduler, workers = self._client.scheduler, self._threads().keys()
        paused = workers - self._link.ask(scheduler.ncores_running).keys()
        if not workers:
            self._link.complain(f"Waiting for workers to join {self._link.address}")
        if paused:
            self._link.complain(
                f"Dask has paused {len(paused)} of {len(workers)} workers for lack of memory. "
                "Start them again with a larger --memory-limit."
            )
        if paused and paused != workers:
            held = self._link.ask(self._client.processing, list(paused))
            stuck = set(itertools.chain(*held.values()))
            self._submit([job for job in running if job.future.key in stuck])

    def _refuse(self, address: str) -> None:
        is_news = address not in self._refused
        self._refused.add(address)
        complaint = f"worker {address} is refused: its evo-gomoku has different kernel code"
        if not self._threads():
            raise EvoError(f"{complaint}, and there is no other worker")
        if is_news:
            log.warning("The %s.", complaint)


def _parcel_sweeper() -> Any:
    """The scheduler drops a client's parcels when the client goes, even if it was killed."""

    # A class that is defined in here travels whole, so the scheduler need not import ours.
    class ParcelSweeper(distributed.SchedulerPlugin):
        name, idempotent = "evo-gomoku parcels", True

        def remove_client(self, scheduler: Any, client: str) -> None:
            datasets = scheduler.extensions["publish"].datasets
            for name in [each for each in datasets if str(each).startswith(client + TAG)]:
                del datasets[name]

    return ParcelSweeper()


@cache
def _code_digest() -> str:
    return source_digest(PACKAGE.rglob("*.py"))


_cache, _cache_lock = ParcelCache(), threading.Lock()  # of this process, if it is a worker
_stock: dict[str, bytes] = {}


def _run_if_same_code(digest: str, message: bytes) -> Any:
    if digest != _code_digest():
        return _Refusal(distributed.get_worker().address)
    sender, job = pickle.loads(message)
    with _cache_lock:
        for name in _cache.restock(job.labels)[1]:
            _stock.pop(name, None)
        for name in {label.name for label in job.labels} - _stock.keys():
            _stock[name] = _fetch(sender + name)
        function, task = unseal(job, _stock)
    return function(task)


def _fetch(name: str) -> bytes:
    client: Any = distributed.get_client()
    parcel: bytes = client.get_dataset(name)
    return parcel
