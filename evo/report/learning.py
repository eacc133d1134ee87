"""How a learner's network is doing, from the losses in its history."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from evo.runs.history import LOSS_COLUMNS
from evo.runs.run import Run
from evo.runs.settings import Settings

FEWEST_GENERATIONS = 10  # in the stretch that is judged
LEAST_GAIN = 0.005  # nats
HEALTHY_SHARE = 0.75
COLLAPSE = 1.5  # a value loss of so many times the table's. A sound network's is near or below it
COLLAPSED_GENERATIONS = 3  # in a row


class Collapse(NamedTuple):
    since: int  # the generation
    loss: float
    table_loss: float
    better_rate: float  # of learning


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


def has_collapsed(loss: Any, table_loss: Any) -> Any:
    """For one generation's value losses, or for columns of them."""
    return loss > COLLAPSE * table_loss


def collapse_of(run: Run) -> Collapse | None:
    """Judged on the window, whose many games one odd generation cannot sway."""
    losses, table_losses = run.history["train_value_loss"], run.history["train_table_value_loss"]
    is_collapsed = has_collapsed(losses, table_losses)
    if is_collapsed[-COLLAPSED_GENERATIONS:].sum() < COLLAPSED_GENERATIONS:
        return None
    since = int(run.history["generation"][np.flatnonzero(~is_collapsed).max(initial=-1) + 1])
    rate = min(run.settings.learning_rate / 3, Settings().learning_rate)
    return Collapse(since, float(losses[-1]), float(table_losses[-1]), float(f"{rate:.1g}"))


def generalisation_of(run: Run) -> Generalisation | None:
    """None until the network has learnt enough to judge."""
    if collapse_of(run):
        return None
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
    facts["collapsed"] = bool(collapse_of(run)) if run.latest.learner else None
    return facts | {"overfitting": found.is_overfitting if found else None}


def learning_sentences(run: Run) -> list[str]:
    found, learner, settings = generalisation_of(run), run.latest.learner, run.settings
    if learner is None:
        return []
    if collapse := collapse_of(run):
        return [
            f"The network has collapsed: since generation {collapse.since:,} it has predicted "
            f"results far worse than the table alone, now with a loss of {collapse.loss:.2f} "
            f"against {collapse.table_loss:.2f}. Go back to before that, and lower learning_rate "
            f"from {settings.learning_rate:g} to {collapse.better_rate:g}."
        ]
    if found is None:
        return ["It is too early to judge whether the network over-fits."]
    kept = (
        f"on new games it keeps {max(found.share, 0):.0%} of the gain that it shows on its window"
    )
    if not found.is_overfitting:
        return [f"The network does not clearly over-fit: {kept}."]
    remedy = f"Lower reuse from {settings.reuse:g}"
    if learner.moves_ever >= 2 * settings.window:  # it is full
        remedy += f", or raise window from {settings.window:,}"
    return [f"The network over-fits: {kept}. {remedy}."]


def verdicts(runs: Mapping[str, Run]) -> list[str]:
    """What is said of each run's network, under the run's name."""
    return [f"{name}: {text}" for name, run in runs.items() for text in learning_sentences(run)]
