"""Where batches of games run: in this process, in worker processes, or on a Dask cluster."""

import logging

from evo.errors import SettingError, whole_number
from evo.system.files import MEGABYTE
from evo.system.machine import free_memory, usable_cores
from evo.workers.base import InProcess, Workers
from evo.workers.pool import ProcessPool

__all__ = ["Workers", "start_workers"]

MAX_WORKERS = 1024
WORKER_MEMORY = 150 * MEGABYTE  # the least that one takes up

log = logging.getLogger(__name__)


def start_workers(
    count: int | None = None, scheduler: str | None = None, memory: int = WORKER_MEMORY
) -> Workers:
    """`count` local workers, one a core by default, or else those of a Dask `scheduler`.

    Each needs `memory` bytes.
    """
    if scheduler is not None:
        try:
            from evo.workers.cluster import Cluster
        except ImportError as error:
            raise SettingError("--scheduler needs Dask: install the extra 'cluster'") from error
        return Cluster(scheduler)
    free, cores = free_memory(), usable_cores()
    room = max(free // memory, 1)
    if count is None:
        count = min(cores, room, MAX_WORKERS)
        if count == room < cores:
            log.warning("Warning: free memory has room for only %d of the workers.", count)
    count = whole_number("workers", count)
    if not 1 <= count <= MAX_WORKERS:
        raise SettingError(f"workers must be from 1 to {MAX_WORKERS}, not {count}")
    if count > room:
        raise SettingError(
            f"{count} workers need {count * memory // MEGABYTE:,} MB of memory, and "
            f"{free // MEGABYTE:,} MB is free; use --workers {room} or fewer"
        )
    if count > cores:
        log.warning(
            "Warning: %d workers share the %d cores that this process may use.", count, cores
        )
    return InProcess() if count == 1 else ProcessPool(count)
