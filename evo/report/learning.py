"""How a learner's network is doing, from the losses in its history."""

import math
from typing import Any, NamedTuple

import numpy as np

from evo.runs.history import LOSS_COLUMNS
from evo.runs.run import Run

FEWEST_GENERATIONS = 10  # in the stretch that is judged
LEAST_GAIN = 0.005  # nats
HEALTHY_SHARE = 0.75


class Generalisation(NamedTuple):
    """By how much the network lowers the table's value loss, in the run's last quarter."""

    on_new_games: float
    on_window: float
    error: float  # of their difference

    @property
    def share(self) -> float:
        return self.on_new_games / self.on_window

    @property
    def is_overfitting(self) -> bool:
        return self.on_new_games + 2 * self.error < HEALTHY_SHARE * self.on_window


def generalisation_of(run: Run) -> Generalisation | None:
    """None until the network has learnt enough to judge."""
    history = run.history
    new, old = (
        history[f"{prefix}table_value_loss"] - history[f"{prefix}value_loss"]
        for prefix in ("", "train_")
    )
    rows = np.isfinite(new + old) & (history["generation"] >= run.generation * 3 / 4)
    if rows.sum() < FEWEST_GENERATIONS or old[rows].mean() < LEAST_GAIN:
        return None
    error = (new - old)[rows].std() / math.sqrt(rows.sum())
    return Generalisation(float(new[rows].mean()), float(old[rows].mean()), float(error))


def learning_facts(run: Run) -> dict[str, Any]:
    """The newest generation's losses, or None for each where there is no network."""
    is_newest = run.history["generation"] == run.generation
    facts: dict[str, Any] = {
        column: next((float(x) for x in run.history[column][is_newest] if np.isfinite(x)), None)
        for column in (*LOSS_COLUMNS, "window")
    }
    facts["window"] = facts["window"] and int(facts["window"])
    found = generalisation_of(run)
    facts["generalisation"] = found.share if found else None
    return facts | {"overfitting": found.is_overfitting if found else None}


def learning_sentences(run: Run) -> list[str]:
    found, learner, settings = generalisation_of(run), run.latest.learner, run.settings
    if found is None or learner is None:
        return []
    kept = (
        f"on new games it keeps {max(found.share, 0):.0%} of the gain that it shows on its window"
    )
    if not found.is_overfitting:
        return [f"The network does not clearly over-fit: {kept}."]
    remedy = f"Lower reuse, with --set reuse={settings.reuse / 2:g}"
    if learner.moves_ever >= 2 * settings.window:  # it is full
        remedy += f", or raise window from {settings.window:,}"
    return [f"The network over-fits: {kept}. {remedy}."]
