"""The report's plots, each drawn from the rows of one probe."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from evo.report.figures import plain, tidy
from evo.report.untrusted import one_line
from evo.testbed.chances import Deed
from evo.testbed.keys import Kind
from evo.testbed.rates import Rate, Rise
from evo.testbed.subjects import label_order

Rows = Sequence[dict[str, Any]]

WIDTH = 10  # inches
ROW_HEIGHT = 0.19
FATE_COLOURS = {"used": "#2a7f62", "blocked": "#8fa3bf", "missed": "#d1603d"}
RISE_COLOUR = "#2a7f62"
DEED_COLUMNS = {
    Deed.USE: ("used", "missed", "using its own"),
    Deed.BLOCK: ("blocked", "let_through", "blocking the opponent's"),
}
MOST_PLAYERS = 100
MOST_TICKS = 10
BARS = 30


def words(name: str) -> str:
    return name.replace("_", " ")


def key_times(keys: Rows) -> Figure:
    """For each kind, the moves at which its keys stood. Each `group` of makers is apart."""
    kinds, groups = _kinds_in(keys), list(dict.fromkeys(key.get("group") for key in keys))
    figure = Figure((WIDTH, 0.8 + 1.1 * len(kinds)), layout="constrained")
    last = max(key["move"] for key in keys)
    edges = np.arange(0, last + (width := last // BARS + 1) + 1, width)
    panels = figure.subplots(len(kinds), len(groups), sharex=True, squeeze=False)
    for axes, (kind, group) in zip(panels.flat, product(kinds, groups), strict=True):
        own = [key for key in keys if key["kind"] == kind and key.get("group") == group]
        moves = [[key["move"] for key in own if key["fate"] == fate] for fate in FATE_COLOURS]
        colours, fates = list(FATE_COLOURS.values()), list(FATE_COLOURS)
        axes.hist(moves, edges, stacked=True, color=colours, label=fates, rwidth=0.9)
        axes.set_ylim(0, max(axes.get_ylim()[1], 1))
        axes.yaxis.set_major_locator(MaxNLocator(3, integer=True))
        tidy(axes, words(kind).capitalize() + (f", made by {group}" if group else ""))
    for axes in panels[-1]:
        axes.set_xlabel("stones on the board")
    figure.supylabel("keys", size=10)
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside upper right", ncols=3)
    return figure


def attention(players: Rows) -> Figure:
    """The shares of straight and of diagonal elements taken, for those who met the most."""
    offers = sorted((row["straight_offered"] for row in players), reverse=True)[:MOST_PLAYERS]
    shown = [row for row in players if row["straight_offered"] >= offers[-1]][:MOST_PLAYERS]
    figure = Figure((WIDTH, 1.1 + ROW_HEIGHT * len(shown)), layout="constrained")
    axes = figure.subplots()
    places = np.arange(len(shown))
    straight, diagonal = (
        np.array([row[column] for row in shown], float)
        for column in ("straight_share", "diagonal_share")
    )
    axes.hlines(places, straight, diagonal, color="#bbb")
    axes.plot(straight, places, "s", label="rows and columns")
    axes.plot(diagonal, places, "D", markersize=5, label="diagonals")
    _name_rows(axes, [row["player"] for row in shown])
    axes.set_xlim(left=0)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    cut = f", for the {len(shown)} who met the most" if len(shown) < len(players) else ""
    tidy(axes, f"Share of the elements on offer that were taken{cut}")
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def progress(games: Rows, rises: Mapping[str, int | None] | None = None) -> Figure:
    """Each subject's measures from game to game, as a row of cells, with a bar where it rose."""
    titles = {"maxlvlach": "MAXLVLACH", "nfpmach": "NFPMACH", "latency_ms": "Latency, ms"}
    subjects = sorted({game["player"] for game in games}, key=label_order)
    places = {subject: place for place, subject in enumerate(subjects)}
    last = max(game["game"] for game in games)
    figure = Figure((WIDTH, 1.5 + ROW_HEIGHT * len(subjects)), layout="constrained")
    panels = figure.subplots(1, len(titles), sharey=True)
    for axes, (measure, title) in zip(panels, titles.items(), strict=True):
        cells = np.full((len(subjects), last), np.nan)
        for game in games:
            cells[places[game["player"]], game["game"] - 1] = game[measure]
        # One very slow game must not wash out all the others.
        top = np.nanquantile(cells, 0.98) if np.isfinite(cells).any() else 1
        edges = np.arange(last + 1) + 0.5, np.arange(len(subjects) + 1) - 0.5
        mesh = axes.pcolormesh(*edges, cells, cmap="YlGnBu", vmax=top)
        figure.colorbar(mesh, location="top", pad=0.01, fraction=0.2, shrink=0.85, label=title)
        for subject, at in (rises or {}).items():
            if at:
                axes.vlines(at - 0.5, places[subject] - 0.5, places[subject] + 0.5, "#e4002b", lw=3)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.set_xlabel("game")
    _name_rows(panels[0], subjects)
    return figure


def generations(counts: Rows, rises: Mapping[tuple[str, Deed], Rise] | None = None) -> Figure:
    """One run's rates of using and of blocking each kind of key, champion by champion."""
    kinds = _kinds_in(counts)
    figure = Figure((WIDTH, 0.8 + 1.6 * len(kinds)), layout="constrained")
    panels = figure.subplots(len(kinds), len(Deed), sharex=True, sharey=True, squeeze=False)
    for axes, (kind, deed) in zip(panels.flat, product(kinds, Deed), strict=True):
        taken, passed, title = DEED_COLUMNS[deed]
        rates = {
            row["generation"]: Rate(row[taken], row[taken] + row[passed])
            for row in counts
            if row["kind"] == kind and row[taken] + row[passed]
        }
        _draw_rates(axes, rates)
        if rise := (rises or {}).get((kind, deed)):
            levels = rise.before.share, rise.after.share, rise.after.share
            axes.step([min(rates), rise.at, max(rates)], levels, where="post", color=RISE_COLOUR)
        tidy(axes, f"{words(kind).capitalize()}: {title}")
    _log_axis(axes, sorted({row["generation"] for row in counts}))
    axes.set_ylim(-0.06, 1.06)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.supxlabel("the champion's generation, on a log axis", size=10)
    figure.supylabel("chances taken", size=10)
    return figure


def _log_axis(axes: Axes, reigns: Sequence[int]) -> None:
    """Ticks name the champions, as far as there is room. A plain log axis has none for 0."""
    least = min(filter(None, reigns), default=1)
    axes.set_xscale("symlog", linthresh=least, linscale=0.3)
    axes.set_xlim(reigns[0] / 1.2 - least / 5, reigns[-1] * 1.2 + least / 5)
    places = np.log(np.maximum(reigns, least / 2))
    kept = [len(reigns) - 1]
    for index in reversed(range(len(reigns) - 1)):
        if places[kept[-1]] - places[index] > np.ptp(places) / MOST_TICKS:
            kept.append(index)
    axes.set_xticks([reigns[index] for index in kept], [str(reigns[index]) for index in kept])
    axes.minorticks_off()


def _draw_rates(axes: Axes, rates: Mapping[int, Rate]) -> None:
    if not rates:
        axes.text(0.5, 0.5, "no chance", transform=axes.transAxes, ha="center", color="grey")
        return
    lows, highs = zip(*(rate.interval for rate in rates.values()), strict=True)
    axes.vlines(list(rates), lows, highs, color="#b3c0d3", linewidth=2)
    axes.plot(list(rates), [rate.share for rate in rates.values()], "o", color="#33476b", ms=4)


def _name_rows(axes: Axes, names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), [plain(one_line(name, 24)) for name in names], size=9)
    axes.set_ylim(len(names) - 0.5, -0.5)


def _kinds_in(rows: Rows) -> list[str]:
    present = {row["kind"] for row in rows}
    return [str(kind) for kind in Kind if str(kind) in present]
