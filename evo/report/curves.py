"""The plot of one run or several, over the course of training."""

from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from typing import Final

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from evo.genome.features import FEATURE_NAMES
from evo.genome.weights import feature_weights
from evo.players.tg import LEVELS
from evo.report.elo import draw_elo
from evo.report.figures import check_plot_name, plain, save_figure, tidy
from evo.report.fonts import choose_fonts
from evo.runs.population import Numbers
from evo.runs.run import Run

MAX_POINTS = 1000  # on one curve; a longer run is averaged in equal stretches
MAX_CHAMPIONS = 200
SHOWN_FEATURES = (
    "closed_two",
    "free_two",
    "closed_three",
    "free_three",
    "four",
    "free_three+free_two",
    "four+closed_three",
    "four+free_three",
)
WEIGHT_PANELS = {
    "mover": "Champion's weights for the side to move",
    "waiter": "Weights for the other side",
    "attack": "Weights that order attacking moves",
    "defence": "Weights that order defending moves",
}
RUN_DASHES: Final = ("-", "--", ":", "-.")
RUN_MARKERS = "os^Dv"


def plot_runs(runs: Sequence[Run], out: Path | None = None) -> Figure:
    """Overlay the runs, and save the figure if `out` is given."""
    if out is not None:
        check_plot_name(out)
    figure = Figure(figsize=(14, 13.5), layout="constrained")
    parts = figure.add_gridspec(2, 1, height_ratios=(1, 2.6))
    elo = figure.add_subplot(parts[0])
    grid = np.asarray(parts[1].subgridspec(3, 3).subplots(sharex=True))
    (fitness, diversity, mover), strength, weights = grid
    panels = dict(zip(WEIGHT_PANELS, (mover, *weights), strict=True))
    names = [run.name for run in runs]
    keys = []
    for number, (run, dashes, marker) in enumerate(
        zip(runs, cycle(RUN_DASHES), cycle(RUN_MARKERS))
    ):
        colour = f"C{number % 10}"
        _draw_fitness(fitness, diversity, run, colour)
        for axes, level in zip(strength, LEVELS, strict=True):
            _draw_strength(axes, run, f"tg{level}", colour)
        _draw_weights(panels, run, dashes, is_labelled=number == 0)
        _mark_changes([fitness, diversity, *strength], run, colour)
        name = run.name if names.count(run.name) == 1 else str(run.folder)
        keys.append(Line2D([], [], color=colour, ls=dashes, marker=marker, label=plain(name)))

    draw_elo(elo, [run.curve for run in runs], keys)
    tidy(fitness, "Fitness: best, and mean ± spread")
    tidy(diversity, "Diversity: spread of a gene's logarithm")
    diversity.set_ylim(bottom=0)
    for axes, level in zip(strength, LEVELS, strict=True):
        tidy(axes, f"Champion's score against tg{level}, 95% interval")
        axes.set_ylim(0, 1.02)
    for role, axes in panels.items():
        tidy(axes, WEIGHT_PANELS[role])
        axes.set_yscale("log")
    for axes in weights:
        axes.set_xlabel("generation")
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    figure.legend(handles=keys, loc="outside upper left", ncols=5, frameon=False, fontsize=12)
    shapes = mover.get_legend_handles_labels()
    figure.legend(*shapes, loc="outside lower center", ncols=len(SHOWN_FEATURES), frameon=False)
    choose_fonts(figure)  # a notebook shows it unsaved
    if out is not None:
        save_figure(figure, out)
    return figure


def _condensed(values: Numbers) -> Numbers:
    if len(values) <= MAX_POINTS:
        return values
    return np.array([stretch.mean() for stretch in np.array_split(values, MAX_POINTS)])


def _draw_fitness(fitness: Axes, diversity: Axes, run: Run, colour: str) -> None:
    generations, best, mean, spread, variety = (
        _condensed(run.history[column])
        for column in ("generation", "best", "mean", "spread", "diversity")
    )
    marker = "o" if len(generations) == 1 else ""
    fitness.plot(generations, best, color=colour, linewidth=0.8, marker=marker)
    fitness.plot(generations, mean, color=colour, marker=marker)
    fitness.fill_between(generations, mean - spread, mean + spread, color=colour, alpha=0.15, lw=0)
    diversity.plot(generations, variety, color=colour, marker=marker)


def _draw_strength(axes: Axes, run: Run, bot: str, colour: str) -> None:
    """A champion is tested once, when it is crowned, and holds that score through its reign."""
    history = run.history
    rows = np.flatnonzero(np.isin(history["generation"], run.promotions))
    generations = np.append(history["generation"][rows], run.generation)
    score, low, high = (history[bot + part][[*rows, *rows[-1:]]] for part in ("", "_low", "_high"))
    if len(rows):
        axes.step(generations, score, ".-", where="post", color=colour, markevery=slice(-1))
        axes.fill_between(generations, low, high, step="post", color=colour, alpha=0.15, lw=0)


def _draw_weights(panels: dict[str, Axes], run: Run, dashes: str, is_labelled: bool) -> None:
    crowned = run.some_champions(MAX_CHAMPIONS)
    generations = [*crowned, run.generation]
    champions = np.array([*crowned.values(), crowned[max(crowned)]])
    for role, axes in panels.items():
        weights = feature_weights(champions, role)
        for number, feature in enumerate(SHOWN_FEATURES):
            column = FEATURE_NAMES.index(feature)
            label = feature.replace("_", " ").replace("+", " + ") if is_labelled else None
            colour = f"C{number}"
            axes.step(generations, weights[:, column], dashes, where="post", c=colour, label=label)


def _mark_changes(panels: list[Axes], run: Run, colour: str) -> None:
    notes: dict[int, list[str]] = {}
    for change in run.changes:
        notes.setdefault(change.generation, []).append(f"{change.setting} → {change.new}"[:30])
    for generation, changes in notes.items():
        for axes in panels:
            axes.axvline(generation, color=colour, linestyle=":", linewidth=1)
        place = panels[0].get_xaxis_transform()
        note = plain(", ".join(changes))
        panels[0].text(generation, 0.02, note, transform=place, rotation=90, ha="right", size=8)
