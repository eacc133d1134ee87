"""The plot of one run or several, over the course of training."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Final

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, MaxNLocator, NullLocator
from matplotlib.transforms import ScaledTranslation

from evo.errors import SettingError
from evo.report.charts import Chart, Trace, charts_of, default_panels, places
from evo.report.figures import plain, save_figure, tidy
from evo.report.fonts import choose_fonts
from evo.report.learning import verdicts
from evo.report.panels import PANELS
from evo.report.status import names_of
from evo.report.strength import comparison
from evo.runs.run import Run

AXES = {"time": "training time", "games": "training games", "generations": "generation"}
DASHES: Final = ("-", "--", ":", "-.")
MARKERS = "os^Dv<>"  # seven, so that no two of 140 runs look alike
MOST_MARKERS = 24  # on one line
MOST_NOTES = 4  # of changed settings, for one run
COLUMN, PANEL = (3.4, 2.3), (5.0, 3.1)  # inches, alone and among others, without the legend
SHORTEST_SECONDS = 0.01
TIME_TICKS: dict[float, str] = {
    **{seconds: f"{seconds:g} s" for seconds in (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30)},
    **{60 * minutes: f"{minutes} min" for minutes in (1, 3, 10, 30)},
    **{3600 * hours: f"{hours} h" for hours in (1, 3, 10, 30, 100, 300, 1000)},
}
MOST_TIME_TICKS = 6
LETTER_WIDTH, LINE_HEIGHT = 0.56 / 72, 1.4 / 72  # inches, for each point of the font's size


def plot_runs(
    runs: Sequence[Run],
    out: Path | None = None,
    x: str | None = None,
    panels: str | Sequence[str] | None = None,
) -> Figure:
    """Overlay the runs, and save the figure if `out` is given."""
    axis = None if x is None else _choice("x", x, AXES)
    named = dict(zip(names_of(runs), runs, strict=True))
    charts = charts_of(named, _panel_names(runs, panels), axis)
    columns = 2 if len(charts) == 4 else min(len(charts), 3)
    rows = math.ceil(len(charts) / columns)
    spare = rows * columns - len(charts)  # places, which the first panel takes
    (width, height), font = (COLUMN, 8) if len(charts) == 1 else (PANEL, 10)
    figure = Figure(layout=ConstrainedLayoutEngine(hspace=0.05))
    legend_rows = [0] * rows
    for place, chart in enumerate(charts, spare):
        axes = figure.add_subplot(rows, columns, (1 if place == spare else place + 1, place + 1))
        taken = _draw_chart(axes, chart, named, font)
        legend_rows[place // columns] = max(legend_rows[place // columns], taken)
    text_rows = sum(legend_rows) + _add_verdicts(figure, named, width * columns, font)
    figure.set_size_inches(width * columns, height * rows + text_rows * font * LINE_HEIGHT)
    choose_fonts(figure)  # a notebook shows it unsaved
    if out is not None:
        save_figure(figure, out)
    return figure


def _choice(what: str, word: object, choices: dict[str, Any]) -> str:
    if (name := str(word).strip().lower()) not in choices:
        raise SettingError(f"{what} must be among {', '.join(choices)}, not {word!r:.40}")
    return name


def _panel_names(runs: Sequence[Run], panels: str | Sequence[str] | None) -> list[str]:
    if not runs:
        raise SettingError("a plot needs a run")
    if panels is None:
        return default_panels(runs)
    words = panels.replace(",", " ").split() if isinstance(panels, str) else panels
    names = [_choice("panels", word, PANELS) for word in words or [""]]
    if "tg" in names and not any(map(PANELS["tg"].lines, runs)):
        names[names.index("tg")] = "tg-deep"  # all that an older run measured
    return list(dict.fromkeys(names))


def _draw_chart(axes: Axes, chart: Chart, runs: Mapping[str, Run], font: int) -> int:
    """Gives the rows that its legend takes."""
    tidy(axes, plain(chart.title), font + 1)
    if not chart.traces:
        axes.text(0.5, 0.5, "Not measured", transform=axes.transAxes, ha="center", size=font)
        axes.set(xticks=[], yticks=[])
        return 0
    for trace in chart.traces:
        _draw_trace(axes, trace, chart.axis)
    axes.set_yscale("log" if chart.panel.is_logarithmic else "linear")
    axes.set_ylim(*chart.limits)
    _rule_axis(axes, chart.axis, is_logarithmic=chart.name != "late")
    axes.set_xlabel(AXES[chart.axis], size=font)
    axes.set_ylabel("\n".join(map(plain, textwrap.wrap(chart.unit, 28))), size=font)
    axes.tick_params(labelsize=font - 1, which="both")

    keys = axes.get_legend_handles_labels()[0]
    notes = [
        key
        for number, (name, run) in enumerate(runs.items())
        for key in (_mark_changes(axes, run, number, chart.axis) if name in chart.runs else ())
    ]
    return _add_legend(axes, keys + notes * (axes is axes.figure.axes[0]), font)


def _draw_trace(axes: Axes, trace: Trace, axis: str) -> None:
    line, colour = trace.line, f"C{trace.colour % 10}"
    along = np.maximum(trace.places, SHORTEST_SECONDS) if axis == "time" else trace.places
    style: dict[str, Any] = {"linestyle": DASHES[trace.dash % len(DASHES)], "linewidth": 1.3}
    if line.is_mark:
        style = {"linestyle": "", "marker": "*", "markersize": 10}
    elif len(along) == 1 or (line.low is not None and len(along) <= MOST_MARKERS):
        style |= {"marker": MARKERS[trace.colour % len(MARKERS)], "markersize": 3}
    label = plain(": ".join(filter(None, (trace.label, line.figure))))
    axes.plot(along, line.values, color=colour, label=label, **style)
    if line.low is None or line.high is None:
        return
    if len(along) == 1:
        axes.vlines(along, line.low, line.high, color=colour, linewidth=1)
    else:
        axes.fill_between(along, line.low, line.high, color=colour, alpha=0.14, lw=0)


def _add_verdicts(figure: Figure, runs: Mapping[str, Run], width: float, font: int) -> int:
    """Below overlaid runs. Gives the rows that they take."""
    sentences = comparison(runs) + verdicts(runs) if len(runs) > 1 else []
    letters = int(width / font / LETTER_WIDTH)
    rows = [plain(row) for sentence in sentences for row in textwrap.wrap(sentence, letters)]
    if rows:
        figure.supxlabel("\n".join(rows), x=0.01, ha="left", size=font)
    return len(rows)


def _rule_axis(axes: Axes, axis: str, is_logarithmic: bool) -> None:
    if axis != "time":
        axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=True))
        axes.xaxis.set_major_formatter(EngFormatter(sep="") if axis == "games" else "{x:,.0f}")
        return
    if not is_logarithmic:
        last = axes.get_xlim()[1]
        size, unit = (3600, "h") if last >= 7200 else (60, "min") if last >= 180 else (1, "s")
        ticks = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(0, last / size)
        axes.set_xticks(np.multiply(ticks, size), [f"{tick:g} {unit}" for tick in ticks])
        axes.set_xlim(0, last)
        return
    axes.set_xscale("log")
    first, last = axes.get_xlim()
    first = min(first, last / 10)  # any span of a factor of ten has two ticks
    marks = [seconds for seconds in TIME_TICKS if first <= seconds <= last]
    marks = marks[:: -math.ceil(len(marks) / MOST_TIME_TICKS) or -1]
    axes.set_xticks(marks, [TIME_TICKS[seconds] for seconds in marks])
    axes.set_xlim(first, last)
    axes.xaxis.set_minor_locator(NullLocator())


def _mark_changes(axes: Axes, run: Run, colour: int, axis: str) -> list[Line2D]:
    """A dotted line where settings changed, and keys that say which."""
    notes: dict[int, list[str]] = {}
    for change in run.changes:
        notes.setdefault(change.generation, []).append(f"{change.setting} → {change.new}")
    style: dict[str, Any] = {"color": f"C{colour % 10}", "linewidth": 0.8}
    limits = axes.get_xlim()
    for place in places(run, np.array(list(notes), float), axis):
        axes.axvline(place, linestyle=":", **style)
    axes.set_xlim(limits)
    return [
        Line2D(
            [],
            [],
            ls="",
            marker="|",
            label=plain(f"from {when:,}: {', '.join(texts)}"[:44]),
            **style,
        )
        for when, texts in list(notes.items())[-MOST_NOTES:]
    ]


def _add_legend(axes: Axes, keys: list[Any], font: int) -> int:
    """Below the panel, where it covers no curve."""
    if not keys:
        return 0
    longest = max(len(key.get_label()) for key in keys)
    columns = min(max(56 // (longest + 7), 1), len(keys))
    below = ScaledTranslation(0, -2.9 * font / 72, axes.figure.dpi_scale_trans)
    axes.legend(
        handles=keys,
        loc="upper left",
        bbox_to_anchor=(0, 0),
        bbox_transform=axes.transAxes + below,
        ncols=columns,
        fontsize=font - 1,
        frameon=False,
        borderpad=0,
        columnspacing=1.2,
    )
    return math.ceil(len(keys) / columns)
