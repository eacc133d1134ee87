"""The route for following a run: its curves and weights, thinned to what a page can draw."""

from typing import Any

import numpy as np
from fastapi import APIRouter
from numpy.typing import NDArray

from evo.genome.features import FEATURE_NAMES
from evo.genome.layout import ROLES
from evo.genome.weights import feature_weights
from evo.runs.history import TG_COLUMNS, History
from evo.runs.run import Run
from evo.web.folder import ServedFolder

MOST_ROWS = 500
MOST_CHAMPIONS = 50
FITNESS_COLUMNS = ("best", "mean", "spread", "diversity")


def run_routes(folder: ServedFolder) -> APIRouter:
    routes = APIRouter()

    @routes.get("/runs/{name:path}")
    def describe_run(name: str, seen: int | None = None) -> dict[str, Any]:
        """A page that has `seen` the newest generation is spared the reading of a long history."""
        run = folder.run(name)
        if run.generation == seen:
            return {"generation": seen}
        return {
            "generation": run.generation,
            "games": run.games,
            "seconds": run.latest.seconds,
            "champion": run.promotions[-1],
            "settings": run.settings,
            "changes": run.changes,
            "fitness": _curves(run.history, FITNESS_COLUMNS),
            "tg": _curves(run.history, TG_COLUMNS),
            "weights": _weights(run),
        }

    return routes


def _curves(history: History, columns: tuple[str, ...]) -> dict[str, list[float]]:
    """Some of the rows in which all these columns were measured."""
    is_measured = np.isfinite([history[column] for column in columns]).all(axis=0)
    rows = _thinned(np.flatnonzero(is_measured), MOST_ROWS)
    return {column: history[column][rows].tolist() for column in ("generation", *columns)}


def _weights(run: Run) -> dict[str, Any]:
    """Some of the champions' weights, by role and then by pattern."""
    generations = _thinned(np.array(run.promotions), MOST_CHAMPIONS).tolist()
    champions = np.array([run.champion(generation) for generation in generations])
    by_role = {
        role: dict(zip(FEATURE_NAMES, feature_weights(champions, role).T.tolist(), strict=True))
        for role in ROLES
    }
    return {"generation": generations, **by_role}


def _thinned(numbers: NDArray[np.intp], most: int) -> NDArray[np.intp]:
    """Evenly spaced, with the first and the last."""
    places = np.linspace(0, len(numbers) - 1, min(len(numbers), most))
    return numbers.take(places.round().astype(np.intp))
