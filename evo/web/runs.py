"""The route for following a run: its curves and weights, thinned to what a page can draw."""

import math
from typing import Any

import numpy as np
from fastapi import APIRouter

from evo.genome.features import FEATURE_NAMES
from evo.genome.layout import ROLES, Genes
from evo.genome.weights import feature_weights
from evo.report.learning import learning_facts
from evo.report.panels import PANELS, default_panels, places
from evo.report.status import next_steps, strength_facts, summary
from evo.runs.population import Numbers
from evo.runs.run import Run
from evo.system.shell import command
from evo.web.folder import ServedFolder

MOST_GENOMES = 50


def run_routes(folder: ServedFolder) -> APIRouter:
    routes = APIRouter()

    @routes.get("/runs")
    def list_runs() -> dict[str, Any]:
        first_command = command("train", "--out", folder.path / "default")
        return {"runs": list(folder.runs()), "first_command": first_command}

    @routes.get("/runs/{name:path}")
    def describe_run(name: str, stamp: str = "") -> dict[str, Any]:
        """A page that is up to date is spared the reading of a long history."""
        run = folder.run(name)
        # A run that was trained anew may reach the same generation, but not in the same time.
        current = f"{run.state}-{run.generation}-{run.latest.seconds}"
        if stamp == current:
            return {"generation": run.generation}
        return {
            "stamp": current,
            "state": run.state,
            **strength_facts(run.curve),
            **learning_facts(run),
            "summary": summary(run),
            "next_command": next_steps(run)[0],
            "generation": run.generation,
            "games": run.games,
            "seconds": run.latest.seconds,
            "champion": run.promotions[-1],
            "settings": run.settings,
            "changes": run.changes,
            "centre_weights": _weights(run.some_centres(MOST_GENOMES)),
            "panels": [_panel(run, name) for name in default_panels([run])],
        }

    return routes


def _cells(numbers: Numbers) -> list[float | None]:
    return [None if math.isnan(number) else number for number in numbers.tolist()]


def _panel(run: Run, name: str) -> dict[str, Any]:
    panel = PANELS[name]
    changes = np.array(sorted({change.generation for change in run.changes}), float)
    lines = [
        {"label": line.label, "x": places(run, line.generations, panel.axis).tolist()}
        | {"y": _cells(line.values)}
        | {
            end: band.tolist()
            for end in ("low", "high")
            if (band := getattr(line, end)) is not None
        }
        for line in panel.lines(run)
    ]
    looks = {key: getattr(panel, key) for key in ("title", "unit", "axis", "limits")}
    marks = places(run, changes, panel.axis).tolist()
    return {"name": name, **looks, "log": panel.is_logarithmic, "lines": lines, "changes": marks}


def _weights(genomes: dict[int, Genes]) -> dict[str, Any]:
    """By role and then by pattern."""
    rows = np.array(list(genomes.values()))
    by_role = {
        role: dict(zip(FEATURE_NAMES, feature_weights(rows, role).T.tolist(), strict=True))
        for role in ROLES
    }
    return {"generation": list(genomes), **by_role}
