"""The panels of one run or several, laid out as charts. The plot and the Runs page draw them.

Runs share a chart only where their figures compare: those that measure another thing, or play
another game, get a chart of their own.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from evo.report.panels import PANELS, Line, Panel, centre_line
from evo.runs.population import Numbers
from evo.runs.run import Run

MOST_IN_FULL = 2  # runs on a chart; of more, each shows only its main line
MOST_BANDS = 4  # runs; of more, the intervals are only in the legend


@dataclass(frozen=True)
class Trace:
    """A line as a chart shows it. Its colour and its dash are numbers, counted from 0."""

    label: str
    line: Line
    places: Numbers  # along the axis
    colour: int
    dash: int


@dataclass(frozen=True)
class Chart:
    name: str  # of its panel
    title: str
    unit: str
    axis: str
    traces: list[Trace]
    runs: list[str]

    @property
    def panel(self) -> Panel:
        return PANELS[self.name]

    @property
    def limits(self) -> tuple[float | None, float | None]:
        """One hopeless mutant may leave the chart, rather than flatten the other fitness curves."""
        others = [each.line.values for each in self.traces if each.line.label != "worst"]
        if len(others) == len(self.traces):
            return self.panel.limits
        low, high = min(map(min, others)), max(map(max, others))
        floor = float(low - (high - low) / 2)
        is_deeper = any(min(each.line.values) < floor for each in self.traces)
        return floor if is_deeper and low < high else None, None


def default_panels(runs: Sequence[Run]) -> list[str]:
    """Those that say something of at least one of the runs, and have room for them all."""
    return [
        name
        for name, panel in PANELS.items()
        if len(runs) == 1 or panel.main is not None
        if name in ("fitness", "elo") or any(panel.is_telling(r) and panel.lines(r) for r in runs)
    ]


def charts_of(runs: Mapping[str, Run], panels: Sequence[str], axis: str | None) -> list[Chart]:
    """`runs` are by name. Without an `axis`, each panel has its own."""
    return [chart for name in panels for chart in _charts(name, runs, axis or PANELS[name].axis)]


def places(run: Run, generations: Numbers, axis: str) -> Numbers:
    """Where generations lie along `axis`. Ratings fill in for rows that a history has lost."""
    if axis == "generations":
        return generations
    column = "seconds" if axis == "time" else "games"
    newest = run.generation, run.latest.seconds if axis == "time" else run.games
    dates = [*((date.generation, getattr(date, column)) for date in run.curve.dates), newest]
    known = np.hstack([np.transpose(dates), [run.history["generation"], run.history[column]]])
    return np.asarray(np.interp(generations, *known[:, np.unique(known[0], return_index=True)[1]]))


def _charts(name: str, runs: Mapping[str, Run], axis: str) -> Iterator[Chart]:
    panel = PANELS[name]
    lines = {key: found for key, run in runs.items() if (found := panel.lines(run))}
    if len(runs) > 1 and name == "elo":
        lines = _on_one_scale({key: runs[key] for key in lines})
    groups: dict[tuple[str, str], list[str]] = {}
    for key in lines:
        game = f"{runs[key].settings.size}×{runs[key].settings.size} {runs[key].settings.rule}"
        subject = key if panel.main is None else game
        groups.setdefault((subject, panel.unit_of(runs[key])), []).append(key)
    if not groups:
        yield Chart(name, panel.title, "", axis, [], [])
    is_named = len({subject for subject, _ in groups}) > 1 or (len(runs) > 1 and panel.main is None)
    for (subject, unit), keys in groups.items():
        traces = list(_traces(panel, {key: lines[key] for key in keys}, runs, axis))
        yield Chart(name, panel.title + f": {subject}" * is_named, unit, axis, traces, keys)


def _traces(
    panel: Panel, lines: Mapping[str, list[Line]], runs: Mapping[str, Run], axis: str
) -> Iterator[Trace]:
    """Overlaid runs keep their colours from chart to chart, and their lines differ in dashes."""
    is_overlay = len(runs) > 1 and panel.main is not None
    for key, own in lines.items():
        number = list(runs).index(key)
        if is_overlay:
            main = [line for line in own if line.label == panel.main] or own[-1:]
            own = main + [
                line for line in own if line is not main[0] and len(lines) <= MOST_IN_FULL
            ]
        if len(lines) > MOST_BANDS:
            own = [replace(line, low=None, high=None) for line in own]
        for place, line in enumerate(own):
            along = places(runs[key], line.generations, axis)
            if is_overlay:
                label = ", ".join(filter(None, (key, line.label)))
                yield Trace(label, line, along, number, place if len(own) > 1 else number)
            else:
                yield Trace(line.label, line, along, place, 0)


def _on_one_scale(runs: Mapping[str, Run]) -> dict[str, list[Line]]:
    """A fork goes on from its elder's line, on that one's scale, from the last shared date."""
    lines: dict[str, list[Line]] = {}
    shifts: dict[str, float] = {}
    for name, run in runs.items():
        curve, shift, note = run.curve, 0.0, ""
        shared = {elder: curve.shared_dates(runs[elder].curve) for elder in shifts}
        if count := max(shared.values(), default=0):
            elder, parting = max(shared, key=shared.__getitem__), curve.dates[count - 1].centre
            shift = shifts[elder] + runs[elder].curve.elo(parting) - curve.elo(parting)
            note = f", on {elder}'s scale"
        ratings = [rating.shifted(shift) for rating in curve.ratings[max(count - 1, 0) :]]
        line = centre_line(ratings, curve.is_rising).thinned()
        lines[name], shifts[name] = [replace(line, figure=line.figure + note)], shift
    return lines
