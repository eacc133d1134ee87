"""Workers on a Dask cluster. A task carries all that it needs, so no disk is shared."""

import logging
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

import distributed
from distributed.client import ClosedClientError

from evo.errors import EvoError
from evo.jit import PACKAGE, source_digest
from evo.workers.base import Result, Task, Workers
from evo.workers.parcels import Depot, Sealed, unseal

CONNECT_SECONDS = 10
RECOUNT_SECONDS = 3
TASKS_AHEAD = 16  # for each worker thread
MAX_ATTEMPTS = 20

log = logging.getLogger(__name__)


class _Refusal(NamedTuple):
    address: str


class Cluster(Workers):
    smallest_batch = 16

    def __init__(self, scheduler: str) -> None:
        self._address = scheduler
        self._refused: set[str] = set()
        self._count, self._recount_at = 1, 0.0
        try:
            self._client: Any = distributed.Client(  # type: ignore[no-untyped-call]
                scheduler, timeout=CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise EvoError(f"no Dask scheduler answers at {scheduler!r}") from error
        self._depot = Depot(self._client)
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
        waiting = (self._depot.seal((function, task)) for task in tasks)
        running: deque[tuple[Sealed, Any]] = deque()
        ahead = TASKS_AHEAD * self.count
        try:
            while True:
                with self._reaching_scheduler():
                    jobs = list(islice(waiting, ahead - len(running)))
                running.extend(zip(jobs, self._submit(jobs), strict=True))
                if not running:
                    with self._reaching_scheduler():
                        self._depot.drop_unused()
                    return
                yield self._result(*running.popleft())
        finally:
            for _, future in running:
                future.release()

    def close(self) -> None:
        if self._client.status == "running":
            with suppress(OSError):
                self._depot.clear()
        self._client.close(timeout=1)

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
        columns = [_code_digest()] * len(jobs), *zip(*jobs, strict=True)
        with self._reaching_scheduler():
            return self._client.map(_run_if_same_code, *columns, pure=False, **placement)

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


def _run_if_same_code(digest: str, content: bytes, parcel_names: tuple[str, ...]) -> Any:
    if digest != _code_digest():
        return _Refusal(distributed.get_worker().address)
    function, task = unseal(content, parcel_names)
    return function(task)
