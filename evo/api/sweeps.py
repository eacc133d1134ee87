"""Running a sweep."""

import os
from collections.abc import Callable
from pathlib import Path

from evo.errors import SettingError
from evo.report.comparison import plot_sweep
from evo.sweeps.plan import read_plan
from evo.sweeps.results import Sweep
from evo.sweeps.runner import Sweeper
from evo.sweeps.store import PLOT, VECTOR_PLOT, open_store
from evo.workers import start_workers


def sweep(
    file: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    on_progress: Callable[[float, str], object] | None = None,
) -> Sweep:
    """Run or resume the sweep that a TOML file describes, and write its tables and plots in `out`.

    `on_progress` is told the share of the training that is done, and what is going on.
    An interrupted sweep leaves tables of what it has measured so far.
    """
    plan = read_plan(Path(file))
    try:
        sweeper = Sweeper(plan, on_progress)
    except SettingError as error:
        raise SettingError(f"{os.fspath(file)}: {error}") from None
    with start_workers(workers, scheduler) as pool, open_store(Path(out)) as store:
        result = sweeper.run(store, pool)
        plot_sweep(result, store.folder / PLOT, store.folder / VECTOR_PLOT)
    return result
