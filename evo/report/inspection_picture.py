"""The figure of what a genome has learnt: a row for each pattern, drawn in stones."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullFormatter

from evo.genome.layout import SIDES
from evo.report.figures import plain, save_figure, tidy
from evo.report.inspection import ROLE_TITLES, Inspection, Pattern

ROW_INCHES = 0.23
SECOND_LINE = 10  # where a pair's second diagram starts, in points of the board
STONES = {  # by a diagram's sign: size, face and edge
    "X": (62, "black", "black"),
    "O": (62, "white", "black"),
    "*": (62, "C3", "C3"),
    ".": (4, "0.55", "0.55"),
}


def plot_inspection(inspection: Inspection, out: Path) -> Figure:
    patterns = inspection.patterns
    widths = [2.6, *[1.6] * len(ROLE_TITLES), *[1.8] * len(SIDES) * bool(inspection.units)]
    size = sum(widths) + 2.6, ROW_INCHES * len(patterns) + 1.2
    figure = Figure(figsize=size, layout="constrained")
    stones, *panels = figure.subplots(1, len(widths), sharey=True, width_ratios=widths)
    _draw_stones(stones, patterns)
    for axes, role in zip(panels, ROLE_TITLES, strict=False):
        axes.sharex(panels[0])
        _draw_weights(axes, inspection, role)
    for axes, side in zip(panels[len(ROLE_TITLES) :], SIDES, strict=False):
        _draw_units(axes, inspection, side)
    panels[0].autoscale(axis="x")
    keys = panels[0].get_legend_handles_labels()
    figure.legend(*keys, loc="outside upper center", ncols=2, frameon=False)
    save_figure(figure, out)
    return figure


def _draw_stones(axes: Axes, patterns: list[Pattern]) -> None:
    cells = [
        (sign, line * SECOND_LINE + place, row)
        for row, pattern in enumerate(patterns)
        for line, diagram in enumerate(pattern.stones)
        for place, sign in enumerate(diagram)
    ]
    for sign, (size, face, edge) in STONES.items():
        across, down = np.transpose([cell[1:] for cell in cells if cell[0] == sign])
        axes.scatter(across, down, size, face, edgecolors=edge, linewidths=0.7)
    for row in (row for row, pattern in enumerate(patterns) if len(pattern.stones) > 1):
        axes.text(SECOND_LINE - 1.5, row, "+", ha="center", va="center", size=8)
    names = [each.name.replace("_", " ").replace("+", " + ") for each in patterns]
    axes.set_yticks(range(len(patterns)), names, size=9)
    axes.set(xticks=[], ylim=(len(patterns) - 0.5, -0.5))
    axes.set_title("what a black stone on red makes", loc="left", fontsize=10)
    axes.spines[:].set_visible(False)


def _draw_weights(axes: Axes, inspection: Inspection, role: str) -> None:
    rows = range(len(inspection.patterns))
    ours = [each.weights[role] for each in inspection.patterns]
    theirs = [each.other_weights[role] for each in inspection.patterns]
    axes.hlines(rows, ours, theirs, color="0.8", linewidth=1)
    axes.plot(ours, rows, "o", color="C0", markersize=5, label=plain(inspection.player))
    axes.plot(theirs, rows, "x", color="C1", markersize=4, label=plain(inspection.other))
    axes.set(xscale="log", xlabel="weight")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(NullFormatter())
    tidy(axes, ROLE_TITLES[role], 10)


def _draw_units(axes: Axes, inspection: Inspection, side: str) -> None:
    effects = [{each[:2]: each.effect for each in unit.inputs} for unit in inspection.units]
    cells = [[unit.get((side, each.name), 0) for unit in effects] for each in inspection.patterns]
    most = max((abs(effect) for unit in effects for effect in unit.values()), default=1)
    axes.imshow(cells, cmap="RdBu_r", vmin=-most, vmax=most, aspect="auto")
    axes.set_title(f"the {side}'s patterns", loc="left", fontsize=10)
    axes.set_xlabel("hidden unit: red excites it")
    axes.xaxis.set_major_locator(MaxNLocator(4, integer=True, min_n_ticks=1))
