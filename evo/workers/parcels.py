"""Large arrays reach each Dask worker once, however many tasks hold them.

A sealed task names them by their hashes, and a worker fetches from the scheduler those that it
lacks. As dependencies they would draw all the tasks to the few workers that have them.
"""

import hashlib
import pickle
from functools import lru_cache
from typing import Any, NamedTuple

import cloudpickle
import distributed

SMALLEST_PARCEL = 128 * 1024  # bytes; less costs less to send again than to ask for
KEPT_BY_WORKER = 32


class Sealed(NamedTuple):
    content: bytes
    parcel_names: tuple[str, ...]


class Depot:
    """The parcels that one client has left with the scheduler."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._stored: set[str] = set()
        self._used: set[str] = set()

    def seal(self, task: object) -> Sealed:
        names = []

        def stays_inside(buffer: pickle.PickleBuffer) -> bool:
            is_small = buffer.raw().nbytes < SMALLEST_PARCEL
            if not is_small:
                names.append(self._store(buffer.raw()))
            return is_small

        content = cloudpickle.dumps(task, protocol=5, buffer_callback=stays_inside)
        return Sealed(content, tuple(names))

    def drop_unused(self) -> None:
        """Take back what no task has held since the last call."""
        for name in self._stored - self._used:
            self._client.unpublish_dataset(name)
        self._stored, self._used = self._used, set()

    def clear(self) -> None:
        self._used.clear()
        self.drop_unused()

    def _store(self, parcel: memoryview) -> str:
        name = f"evo-{self._client.id}-{hashlib.sha256(parcel).hexdigest()}"
        if name not in self._stored:
            self._client.publish_dataset(bytes(parcel), name=name)
            self._stored.add(name)
        self._used.add(name)
        return name


def unseal(content: bytes, parcel_names: tuple[str, ...]) -> Any:
    """On a worker. A task may write into its arrays, so it gets copies."""
    return pickle.loads(content, buffers=[bytearray(_fetch(name)) for name in parcel_names])


@lru_cache(maxsize=KEPT_BY_WORKER)
def _fetch(name: str) -> bytes:
    client: Any = distributed.get_client()
    parcel: bytes = client.get_dataset(name)
    return parcel
