"""The route for following a run: its curves and weights, thinned to what a page can draw."""

import logging
import math
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Query

from evo.errors import RunError
from evo.genome.features import FEATURE_NAMES
from evo.genome.layout import ROLES, Genes
from evo.genome.weights import feature_weights
from evo.report.charts import Chart, Trace, charts_of, default_panels, places
from evo.report.status import facts_of, summary
from evo.report.strength import comparison
from evo.runs.lock import is_locked
from evo.runs.recovery import has_begun
from evo.runs.run import Run
from evo.system.shell import command
from evo.web.folder import ServedFolder

MOST_GENOMES = 50
MOST_OVERLAYS = 9

Adviser = Callable[[Run], list[str]]  # gives commands, the best first


def run_routes(folder: ServedFolder, advise: Adviser = lambda _: []) -> APIRouter:
    routes = APIRouter()

    @routes.get("/runs")
    def list_runs() -> dict[str, Any]:
        first_command = command("train", "--out", folder.path / "default")
        return {"runs": list(folder.runs()), "first_command": first_command}

    @routes.get("/runs/{name:path}")
    def describe_run(
        name: str,
        overlays: Annotated[tuple[str, ...], Query(alias="with", max_length=MOST_OVERLAYS)] = (),
        stamp: str = "",
    ) -> dict[str, Any]:
        """A page that is up to date is spared the reading of a long history."""
        run = folder.run(name)
        if not has_begun(run.folder):
            state = "training" if is_locked(run.folder) else "stopped"
            return {"stamp": state, "state": state, "generation": None}
        with _warnings() as warnings:
            runs = {name: run} | dict(_readable(folder, overlays, warnings))
            # A run that was trained anew may reach the same generation, but not in the same time.
            current = "_".join(
                f"{r.state}-{r.generation}-{r.latest.seconds}" for r in runs.values()
            )
            if stamp == current:
                return {"generation": run.generation}
            charts = charts_of(runs, default_panels(list(runs.values())), None)
            return {
                "stamp": current,
                **facts_of(run),
                "summary": summary(run),
                "summaries": {other: summary(runs[other]) for other in runs if other != name},
                "comparison": comparison(runs),
                "next_command": next(iter(advise(run)), None),
                "centre_weights": _weights(run.some_centres(MOST_GENOMES)),
                "panels": [_panel(chart, runs) for chart in charts],
                "warnings": list(dict.fromkeys(warnings)),
            }

    return routes


@contextmanager
def _warnings() -> Iterator[list[str]]:
    """What this thread warns of meanwhile, such as files that a run has lost."""
    warnings, thread = [], threading.get_ident()

    class Listener(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.thread == thread:
                warnings.append(record.getMessage())

    logging.getLogger("evo").addHandler(listener := Listener(logging.WARNING))
    try:
        yield warnings
    finally:
        logging.getLogger("evo").removeHandler(listener)


def _readable(
    folder: ServedFolder, names: tuple[str, ...], warnings: list[str]
) -> Iterator[tuple[str, Run]]:
    for name in names:
        try:
            if (run := folder.run(name)).latest:
                yield name, run
        except RunError as error:
            warnings.append(f"{name} is not shown: {error}")


def _panel(chart: Chart, runs: Mapping[str, Run]) -> dict[str, Any]:
    changes = [
        places(run, np.array([change.generation for change in run.changes], float), chart.axis)
        for run in map(runs.__getitem__, chart.runs)
    ]
    return {
        **{key: getattr(chart, key) for key in ("name", "title", "unit", "axis", "limits")},
        "log": chart.panel.is_logarithmic,
        "lines": [_line(trace) for trace in chart.traces],
        "changes": sorted({float(place) for some in changes for place in some}),
    }


def _line(trace: Trace) -> dict[str, Any]:
    line = trace.line
    columns = {"x": trace.places, "y": line.values, "low": line.low, "high": line.high}
    looks = {"colour": trace.colour, "dash": trace.dash, "mark": line.is_mark}
    return {"label": trace.label, "figure": line.figure, **looks} | {
        name: [number if math.isfinite(number) else None for number in column.tolist()]
        for name, column in columns.items()
        if column is not None
    }


def _weights(genomes: dict[int, Genes]) -> dict[str, Any]:
    """By role and then by pattern."""
    rows = np.array(list(genomes.values()))
    by_role = {
        role: dict(zip(FEATURE_NAMES, feature_weights(rows, role).T.tolist(), strict=True))
        for role in ROLES
    }
    return {"generation": list(genomes), **by_role}
