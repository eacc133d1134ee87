"""The plot of a sweep: each cell's score against the games that it trained on, and at the end."""

from itertools import cycle, product
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from evo.report.curves import RUN_DASHES
from evo.report.figures import plain, save_figure, tidy
from evo.sweeps.results import Sweep

SIDE_STEP = 0.12  # the share of a stage over which the cells fan out, so that no bar hides another


def plot_sweep(sweep: Sweep, out: Path) -> Figure:
    """The right-hand panel is also the key to the curves."""
    curves = sweep.curves
    figure = Figure(figsize=(13, max(5, 0.3 * len(curves))), layout="constrained")
    course, ending = figure.subplots(1, 2, width_ratios=(2, 1))
    styles = cycle(product(RUN_DASHES, range(10)))
    for row, ((cell, curve), (dashes, hue)) in enumerate(zip(curves.items(), styles, strict=False)):
        colour = f"C{hue}"
        games, score, low, high = np.array(
            [(at.games, at.score, at.low, at.high) for at in curve]
        ).T
        games += SIDE_STEP * games[1] * (row - (len(curves) - 1) / 2) / len(curves)
        course.plot(games, score, marker="o", markersize=4, color=colour, linestyle=dashes)
        course.vlines(games, low, high, color=colour, alpha=0.5)
        ending.plot([low[-1], high[-1]], [row, row], color=colour, linestyle=dashes)
        ending.plot(score[-1], row, "o", color=colour)
        finals = [r.score for r in sweep.results if (r.cell, r.stage) == (cell, curve[-1].stage)]
        ending.plot(finals, [row] * len(finals), "|", color=colour, markersize=10)

    seeds = len({result.seed for result in sweep.results})
    basis = f"mean of {seeds} seeds" if seeds > 1 else "one seed"
    tidy(course, plain(f"Champion's score against {sweep.opponent[-40:]}: {basis}, 95% interval"))
    course.set(xlabel="training games", ylim=(0, 1.02))
    course.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    tidy(ending, "At the end, with a tick for each seed")
    ending.set_yticks(range(len(curves)), [plain(cell[:60]) for cell in curves])
    ending.set(xlabel="score", ylim=(len(curves) - 0.5, -0.5))
    save_figure(figure, out)
    return figure
