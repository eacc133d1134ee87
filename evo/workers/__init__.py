"""Where batches of games run: in this process, in worker processes, or on a Dask cluster."""

import os

from evo.errors import SettingError
from evo.workers.base import InProcess, Workers
from evo.workers.pool import ProcessPool

__all__ = ["Workers", "start_workers"]

MAX_WORKERS = 1024


def start_workers(count: int | None = None, scheduler: str | None = None) -> Workers:
    """`count` local workers, one a core by default, or else those of a Dask `scheduler`."""
    if scheduler is not None:
        try:
            from evo.workers.cluster import Cluster
        except ImportError as error:
            raise SettingError("--scheduler needs Dask: install the extra 'cluster'") from error
        return Cluster(scheduler)
    count = _usable_cores() if count is None else count
    if not 1 <= count <= MAX_WORKERS:
        raise SettingError(f"workers must be from 1 to {MAX_WORKERS}, not {count}")
    return InProcess() if count == 1 else ProcessPool(count)


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
