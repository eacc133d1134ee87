"""The route for following a run: its curves and weights, thinned to what a page can draw."""

from typing import Any

import numpy as np
from fastapi import APIRouter

from evo.genome.features import FEATURE_NAMES
from evo.genome.layout import ROLES
from evo.genome.weights import feature_weights
from evo.report.status import next_steps, strength_facts, strength_sentences
from evo.runs.history import TG_COLUMNS, History
from evo.runs.run import Run
from evo.runs.sampling import evenly
from evo.shell import command
from evo.web.folder import ServedFolder

MOST_ROWS = 500
MOST_CHAMPIONS = 50
FITNESS_COLUMNS = ("best", "mean", "spread", "diversity")


def run_routes(folder: ServedFolder) -> APIRouter:
    routes = APIRouter()

    @routes.get("/runs")
    def list_runs() -> dict[str, Any]:
        first_command = command("train", "--out", folder.path / "default")
        return {"runs": list(folder.runs()), "first_command": first_command}

    @routes.get("/runs/{name:path}")
    def describe_run(name: str, seen: int | None = None, stamp: str = "") -> dict[str, Any]:
        """A page that is up to date is spared the reading of a long history."""
        run = folder.run(name)
        # A run that was trained anew may reach the same generation, but not in the same time.
        current = f"{run.state}-{run.generation}-{run.latest.seconds}"
        if run.generation == seen or stamp == current:
            return {"generation": run.generation}
        return {
            "stamp": current,
            "state": run.state,
            **strength_facts(run.curve),
            "summary": strength_sentences(run.curve),
            "next_command": next_steps(run)[0],
            "generation": run.generation,
            "games": run.games,
            "seconds": run.latest.seconds,
            "champion": run.promotions[-1],
            "settings": run.settings,
            "changes": run.changes,
            "fitness": _curves(run.history, FITNESS_COLUMNS),
            "tg": _curves(_with_outgrown_levels(run.history), TG_COLUMNS),
            "weights": _weights(run),
        }

    return routes


def _curves(history: History, columns: tuple[str, ...]) -> dict[str, list[float]]:
    """Some of the rows in which all these columns were measured."""
    is_measured = np.isfinite([history[column] for column in columns]).all(axis=0)
    rows = evenly(np.flatnonzero(is_measured).tolist(), MOST_ROWS)
    return {column: history[column][rows].tolist() for column in ("generation", *columns)}


def _with_outgrown_levels(history: History) -> History:
    """A TG level that a champion was spared keeps the last score against it."""
    is_tested = np.isfinite([history[column] for column in TG_COLUMNS])
    rows = np.flatnonzero(is_tested.any(axis=0))
    last_tested = np.maximum.accumulate(is_tested[:, rows] * rows, axis=1)
    scores = {name: history[name][at] for name, at in zip(TG_COLUMNS, last_tested, strict=True)}
    return {"generation": history["generation"][rows], **scores}


def _weights(run: Run) -> dict[str, Any]:
    """Some of the champions' weights, by role and then by pattern."""
    crowned = run.some_champions(MOST_CHAMPIONS)
    champions = np.array(list(crowned.values()))
    by_role = {
        role: dict(zip(FEATURE_NAMES, feature_weights(champions, role).T.tolist(), strict=True))
        for role in ROLES
    }
    return {"generation": list(crowned), **by_role}
