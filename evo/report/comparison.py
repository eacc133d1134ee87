"""The plot of a sweep: each cell's score against the games that it trained on, and at the end."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from evo.report.figures import plain, save_figure, tidy
from evo.sweeps.results import Sweep

SIDE_STEP = 0.16  # the share of a stage over which the cells fan out, so that no bar hides another
MARKERS = "osD^v<>PX"  # one fewer than the colours, so that 90 cells look different
TALLEST = 100  # inches


def plot_sweep(sweep: Sweep, *paths: Path) -> Figure:
    """A row for each opponent. Its right-hand panel is also the key to the curves."""
    opponents = sweep.opponents
    height = len(opponents) * max(3.8, 0.25 * len(sweep.curves))
    figure = Figure(figsize=(11, min(height, TALLEST)), layout="constrained")
    rows = figure.subplots(len(opponents), 2, width_ratios=(2, 1), squeeze=False)
    for opponent, (course, ending) in zip(opponents, rows, strict=True):
        _plot_against(opponent, sweep, course, ending)
    for path in paths:
        save_figure(figure, path)
    return figure


def _plot_against(opponent: str, sweep: Sweep, course: Axes, ending: Axes) -> None:
    curves, last = sweep.curves_against(opponent), sweep.summary[-1]
    finals = [row for row in sweep.results if (row.opponent, row.stage) == (opponent, last.stage)]
    for row, (cell, curve) in enumerate(curves.items()):
        colour, marker = f"C{row % 10}", MARKERS[row % len(MARKERS)]
        games, score, low, high = np.array(
            [(at.games, at.score, at.low, at.high) for at in curve]
        ).T
        games += SIDE_STEP * games[1] * (row - (len(curves) - 1) / 2) / len(curves)
        course.plot(games, score, marker=marker, markersize=5, color=colour)
        course.vlines(games, low, high, color=colour, alpha=0.5)
        ending.hlines(row, low[-1], high[-1], color=colour)
        ending.plot(score[-1], row, marker, color=colour)
        scores = [final.score for final in finals if final.cell == cell]
        ending.plot(scores, [row] * len(scores), "|", color=colour, markersize=10)

    basis = f"mean of {last.seeds} seeds" if last.seeds > 1 else "one seed"
    tidy(course, plain(f"Against {opponent[-30:]}: {basis}, 95% interval"))
    course.set(xlabel="training games", ylabel=f"the {sweep.player}'s score")
    course.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    tidy(ending, "At the end; a tick for each seed")
    ending.set_yticks(range(len(curves)), [plain(cell[:60]) for cell in curves])
    ending.set(xlabel="score", ylim=(len(curves) - 0.5, -0.5))
