"""Large arrays reach each worker once, however many tasks hold them.

A sealed task names them by their hashes, and a worker keeps the latest in its cache.
"""

import hashlib
import pickle
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import cloudpickle
import numpy as np

from evo.system.files import MEGABYTE

SMALLEST_PARCEL = 128 * 1024  # bytes; less costs less to send again than to ask for
SPARE_ROOM = 32 * MEGABYTE  # in a cache, beside what its largest task needed


class Label(NamedTuple):
    name: str
    size: int
    is_writable: bool


class Sealed(NamedTuple):
    content: bytes
    labels: tuple[Label, ...]


class ParcelStore:
    """The parcels of one round of tasks, by name."""

    def __init__(self) -> None:
        self.parcels: dict[str, memoryview | bytes] = {}
        # An array that cannot change is hashed once. Holding it keeps its address its own.
        self._hashed: dict[tuple[int, int], tuple[str, memoryview]] = {}

    def seal(self, task: object) -> Sealed:
        labels = []

        def stays_inside(buffer: pickle.PickleBuffer) -> bool:
            is_small = buffer.raw().nbytes < SMALLEST_PARCEL
            if not is_small:
                labels.append(self._take_in(buffer.raw()))
            return is_small

        content = cloudpickle.dumps(task, protocol=5, buffer_callback=stays_inside)
        return Sealed(content, tuple(labels))

    def _take_in(self, parcel: memoryview) -> Label:
        place = np.frombuffer(parcel, np.uint8).ctypes.data, parcel.nbytes
        if not (parcel.readonly and place in self._hashed):
            self._hashed[place] = hashlib.sha256(parcel).hexdigest(), parcel
        name = self._hashed[place][0]
        if name not in self.parcels:
            self.parcels[name] = parcel if parcel.readonly else bytes(parcel)
        return Label(name, parcel.nbytes, not parcel.readonly)


class ParcelCache:
    """The names of what a worker holds, the longest unused first."""

    def __init__(self) -> None:
        self._sizes: dict[str, int] = {}
        self._room = 0

    def restock(self, labels: Sequence[Label]) -> tuple[set[str], list[str]]:
        """For a task with these labels: the names to bring, and those to drop."""
        lacking = {label.name for label in labels} - self._sizes.keys()
        for name, size, _ in labels:
            self._sizes[name] = self._sizes.pop(name, size)
        self._room = max(self._room, sum(label.size for label in labels) + SPARE_ROOM)
        surplus, dropped = sum(self._sizes.values()) - self._room, []
        while surplus > 0:
            dropped.append(next(iter(self._sizes)))
            surplus -= self._sizes.pop(dropped[-1])
        return lacking, dropped


def unseal(task: Sealed, stock: Mapping[str, bytes]) -> Any:
    """A task may write into its arrays, so it gets copies of those that allow it."""
    buffers = [bytearray(stock[name]) if copy else stock[name] for name, _, copy in task.labels]
    return pickle.loads(task.content, buffers=buffers)
