"""The panel of Elo curves, against training time on a logarithmic axis."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import NullLocator

from evo.report.figures import tidy
from evo.report.status import COURSES
from evo.runs.curve import Curve

SHORTEST_SECONDS = 0.01
MOST_MARKERS = 40  # on one curve
TIME_TICKS: dict[float, str] = {
    **{seconds: f"{seconds:g} s" for seconds in (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30)},
    **{60 * minutes: f"{minutes} min" for minutes in (1, 3, 10, 30)},
    **{3600 * hours: f"{hours} h" for hours in (1, 3, 10, 30, 100, 300, 1000)},
}


def draw_elo(axes: Axes, curves: Sequence[Curve], keys: Sequence[Line2D]) -> None:
    """Each curve takes the name and the style of its key."""
    budgets = {curve.nodes for curve in curves if curve.nodes}
    for curve, key in zip(curves, keys, strict=True):
        if curve.dates:
            _draw_curve(axes, curve, key, names_budget=len(budgets) > 1)
    budget = f" at {min(budgets):,} nodes a move" if len(budgets) == 1 else ""
    tidy(axes, f"Strength of the population's centre: Elo above unevolved{budget}, 95% interval")
    if not budgets:
        axes.text(0.5, 0.5, "No rating yet", transform=axes.transAxes, ha="center")
        axes.set(xticks=[], yticks=[])
        return
    axes.set_xscale("log")
    first, last = axes.get_xlim()
    # Any span of a factor of ten has two ticks.
    axes.set_xticks(list(TIME_TICKS), list(TIME_TICKS.values()))
    axes.set(xlim=(min(first, last / 10), last), xlabel="training time")
    axes.xaxis.set_minor_locator(NullLocator())
    axes.axhline(0, color="grey", linewidth=0.8)
    axes.legend(loc="best", frameon=False, handlelength=3)


def _draw_curve(axes: Axes, curve: Curve, key: Line2D, names_budget: bool) -> None:
    seconds, elo, low, high = np.array(
        [
            (max(at.seconds, SHORTEST_SECONDS), at.elo, at.elo_low, at.elo_high)
            for at in curve.ratings
        ]
    ).T
    budget = f" at {curve.nodes:,} nodes" if names_budget else ""
    axes.plot(
        seconds,
        elo,
        color=key.get_color(),
        linestyle=key.get_linestyle(),
        marker=key.get_marker(),
        markersize=4,
        markevery=None if len(elo) <= MOST_MARKERS else 0.02,
        label=f"{key.get_label()}: {elo[-1]:+z.0f}{budget}, {COURSES[curve.is_rising]}",
    )
    axes.fill_between(seconds, low, high, color=key.get_color(), alpha=0.15, lw=0)
    axes.vlines(seconds[-1], low[-1], high[-1], color=key.get_color(), alpha=0.5)
