"""The plot of one run or several, over the course of training."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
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
from evo.report.figures import check_plot_name, plain, save_figure, tidy
from evo.report.fonts import choose_fonts
from evo.report.panels import PANELS, Line, default_panels, places, rating_lines
from evo.report.status import COURSES
from evo.runs.run import Run

AXES = {"time": "training time", "games": "training games", "generations": "generation"}
RUN_DASHES: Final = ("-", "--", ":", "-.")
RUN_MARKERS = "os^Dv"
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


@dataclass(frozen=True)
class Entry:
    """A run, as one plot shows it."""

    run: Run
    name: str
    number: int

    def style(self, colour: int | None = None) -> dict[str, Any]:
        shade = self.number if colour is None else colour
        return {"color": f"C{shade % 10}", "linestyle": RUN_DASHES[self.number % len(RUN_DASHES)]}


def plot_runs(
    runs: Sequence[Run],
    out: Path | None = None,
    x: str | None = None,
    panels: str | Sequence[str] | None = None,
) -> Figure:
    """Overlay the runs, and save the figure if `out` is given."""
    if out is not None:
        check_plot_name(out)
    axis = None if x is None else _choice("x", x, AXES)
    names = _panel_names(runs, panels)
    entries = [
        Entry(run, plain(run.name if _is_unique(run, runs) else str(run.folder)), number)
        for number, run in enumerate(runs)
    ]
    columns = 2 if len(names) == 4 else min(len(names), 3)
    rows = math.ceil(len(names) / columns)
    spare = rows * columns - len(names)  # places, which the first panel takes
    (width, height), font = (COLUMN, 8) if len(names) == 1 else (PANEL, 10)
    figure = Figure(layout=ConstrainedLayoutEngine(hspace=0.05))
    legend_rows = [0] * rows
    for place, name in enumerate(names, spare):
        axes = figure.add_subplot(rows, columns, (1 if place == spare else place + 1, place + 1))
        taken = _draw_panel(axes, name, entries, axis or PANELS[name].axis, font)
        legend_rows[place // columns] = max(legend_rows[place // columns], taken)
    figure.set_size_inches(width * columns, height * rows + sum(legend_rows) * font * 1.4 / 72)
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


def _is_unique(run: Run, runs: Sequence[Run]) -> bool:
    return sum(other.name == run.name for other in runs) == 1


def _draw_panel(axes: Axes, name: str, entries: Sequence[Entry], axis: str, font: int) -> int:
    """Gives the rows that its legend takes."""
    panel, budgets = PANELS[name], {entry.run.curve.nodes for entry in entries} - {None}
    is_rating = name in ("elo", "late")
    colours: dict[str, int] = {}
    drawn = _elo_lines(entries) if name == "elo" else [panel.lines(each.run) for each in entries]
    for entry, lines in zip(entries, drawn, strict=True):
        for line in lines:
            style = entry.style(
                colours.setdefault(line.label, len(colours)) if line.label else None
            )
            if not line.label and (name == "elo" or len(entries) > 1):
                style["label"] = _elo_label(entry, line, budgets) if name == "elo" else entry.name
            _draw_line(axes, line, entry, axis, style)
    budget = f", at {budgets.pop():,} nodes" if is_rating and len(budgets) == 1 else ""
    tidy(axes, panel.title + budget, font + 1)
    axes.set_ylabel(panel.unit, size=font)
    axes.tick_params(labelsize=font - 1, which="both")
    if not any(drawn):
        axes.text(0.5, 0.5, "Not measured", transform=axes.transAxes, ha="center", size=font)
        axes.set(xticks=[], yticks=[])
        return 0
    axes.set_yscale("log" if panel.is_logarithmic else "linear")
    axes.set_ylim(*panel.limits)
    _rule_axis(axes, axis, is_logarithmic=name != "late")
    axes.set_xlabel(AXES[axis], size=font)

    keys = axes.get_legend_handles_labels()[0]
    keys += [Line2D([], [], color=f"C{c % 10}", label=text) for text, c in colours.items() if text]
    if any(colours) and len(entries) > 1:
        keys += [
            Line2D([], [], color="k", ls=each.style()["linestyle"], label=each.name)
            for each in entries
        ]
    notes = [key for entry in entries for key in _mark_changes(axes, entry, axis)]
    return _add_legend(axes, keys + notes * (axes is axes.figure.axes[0]), font)


def _elo_lines(entries: Sequence[Entry]) -> list[list[Line]]:
    """A fork goes on from its elder's line, on that one's scale, from the last shared date."""
    drawn: list[list[Line]] = []
    shifts: list[float] = []
    for entry in entries:
        curve, lines, shift = entry.run.curve, PANELS["elo"].lines(entry.run), 0.0
        shared = [curve.shared_dates(elder.run.curve) for elder in entries[: entry.number]]
        if count := max(shared, default=0):
            elder, parting = shared.index(count), curve.dates[count - 1]
            shift = shifts[elder] + entries[elder].run.curve.elo(parting.centre)
            shift -= curve.elo(parting.centre)
            lines = [line.shifted(shift) for line in rating_lines(curve.ratings[count - 1 :])]
        drawn.append(lines)
        shifts.append(shift)
    return drawn


def _elo_label(entry: Entry, line: Line, budgets: set[int | None]) -> str:
    curve = entry.run.curve
    budget = f" at {curve.nodes:,} nodes" if len(budgets) > 1 else ""
    return f"{entry.name}: {line.values[-1]:+z.0f}{budget}, {COURSES[curve.is_rising]}"


def _draw_line(axes: Axes, line: Line, entry: Entry, axis: str, style: dict[str, Any]) -> None:
    along = places(entry.run, line.generations, axis)
    along = np.maximum(along, SHORTEST_SECONDS) if axis == "time" else along
    if len(along) == 1 or (line.low is not None and len(along) <= MOST_MARKERS):
        style |= {"marker": RUN_MARKERS[entry.number % len(RUN_MARKERS)], "markersize": 3}
    axes.plot(along, line.values, linewidth=1.3, **style)
    if line.low is not None and line.high is not None:
        axes.fill_between(along, line.low, line.high, color=style["color"], alpha=0.14, lw=0)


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


def _mark_changes(axes: Axes, entry: Entry, axis: str) -> list[Line2D]:
    """A dotted line where settings changed, and keys that say which."""
    notes: dict[int, list[str]] = {}
    for change in entry.run.changes:
        notes.setdefault(change.generation, []).append(f"{change.setting} → {change.new}")
    style: dict[str, Any] = {"color": entry.style()["color"], "linewidth": 0.8}
    limits = axes.get_xlim()
    for place in places(entry.run, np.array(list(notes), float), axis):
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
