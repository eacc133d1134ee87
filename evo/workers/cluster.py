"""Workers on a Dask cluster. A task carries all that it needs, so no disk is shared."""

import itertools
import json
import logging
import pickle
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import distributed
from distributed.client import ClosedClientError

from evo.compiling.jit import PACKAGE, source_digest
from evo.errors import EvoError
from evo.workers.base import Result, Task, Workers
from evo.workers.parcels import ParcelCache, ParcelStore, Sealed, unseal

CONNECT_SECONDS = 10
FILE_SECONDS = 300  # that a scheduler may take to write its file
RECOUNT_SECONDS = 3
TASKS_AHEAD = 16  # for each worker thread
MAX_ATTEMPTS = 20

log = logging.getLogger(__name__)


class _Refusal(NamedTuple):
    address: str


class Cluster(Workers):
    smallest_batch = 16

    def __init__(self, scheduler: str) -> None:
        """`scheduler` is its address, or the file in which it gives that."""
        is_file = "://" not in scheduler and (
            scheduler.lower().endswith(".json") or Path(scheduler).is_file()
        )
        self._address = scheduler = _address_in(Path(scheduler)) if is_file else scheduler
        self._refused: set[str] = set()
        self._count, self._recount_at = 1, 0.0
        try:
            self._client: Any = distributed.Client(  # type: ignore[no-untyped-call]
                scheduler, timeout=CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise EvoError(f"no Dask scheduler answers at {scheduler!r}") from error
        self._published: set[str] = set()  # parcels that workers fetch from the scheduler
        if not self._threads():
            log.warning("Waiting for workers to join %s", scheduler)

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
        running: deque[tuple[Sealed, Any]] = deque()
        ahead = TASKS_AHEAD * self.count
        try:
            while True:
                with self._reaching_scheduler():
                    jobs = list(itertools.islice(waiting, ahead - len(running)))
                running.extend(zip(jobs, self._submit(jobs), strict=True))
                if not running:
                    with self._reaching_scheduler():
                        self._withdraw(self._published - store.parcels.keys())
                    return
                yield self._result(*running.popleft())
        finally:
            for _, future in running:
                future.release()

    def close(self) -> None:
        if self._client.status == "running":
            with suppress(OSError):
                self._withdraw(set(self._published))
        self._client.close(timeout=1)

    def _publish(self, task: Sealed, store: ParcelStore) -> Sealed:
        """As dependencies, parcels would draw all the tasks to the few workers that have them."""
        for name in {label.name for label in task.labels} - self._published:
            self._client.publish_dataset(bytes(store.parcels[name]), name=self._client.id + name)
            self._published.add(name)
        return task

    def _withdraw(self, names: set[str]) -> None:
        for name in names:
            self._client.unpublish_dataset(self._client.id + name)
        self._published -= names

    def _threads(self) -> dict[str, int]:
        """The threads of each worker that has not been refused."""
        with self._reaching_scheduler():
            threads = self._client.nthreads()
        return {address: threads[address] for address in threads.keys() - self._refused}

    @contextmanager
    def _reaching_scheduler(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ClosedClientError) as error:
            raise self._lost() from error

    def _lost(self) -> EvoError:
        return EvoError(f"lost the Dask scheduler at {self._address!r}")

    def _submit(self, jobs: list[Sealed]) -> Any:
        if not jobs:
            return []
        placement = {}
        if self._refused:
            placement = {"workers": list(self._threads()), "allow_other_workers": True}
        digests = [_code_digest()] * len(jobs)
        messages = [pickle.dumps((self._client.id, job)) for job in jobs]
        with self._reaching_scheduler():
            return self._client.map(_run_if_same_code, digests, messages, pure=False, **placement)

    def _result(self, job: Sealed, future: Any) -> Any:
        for _ in range(MAX_ATTEMPTS):
            try:
                result = future.result()
            except distributed.KilledWorker:
                log.warning("Workers died under a batch. Replaying its games.")
            except CancelledError as error:
                raise self._lost() from error
            else:
                if not isinstance(result, _Refusal):
                    return result
                self._refuse(result.address)
            (future,) = self._submit([job])
        raise EvoError("the cluster's workers keep dying")

    def _refuse(self, address: str) -> None:
        is_news = address not in self._refused
        self._refused.add(address)
        complaint = f"worker {address} is refused: its evo-gomoku has different kernel code"
        if not self._threads():
            raise EvoError(f"{complaint}, and there is no other worker")
        if is_news:
            log.warning("The %s.", complaint)


@cache
def _code_digest() -> str:
    return source_digest(PACKAGE.rglob("*.py"))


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
