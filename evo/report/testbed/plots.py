"""The report's plots, each drawn from the rows of one probe."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from evo.report.diagram import one_line
from evo.report.figures import plain, tidy
from evo.testbed.keys import Kind

Rows = Sequence[dict[str, Any]]

WIDTH = 10  # inches
FATE_COLOURS = {"used": "#2a7f62", "blocked": "#8fa3bf", "missed": "#d1603d"}
MOST_PLAYERS = 20
MOST_LABELS = 10
BARS = 30


def words(name: str) -> str:
    return name.replace("_", " ")


def key_times(keys: Rows) -> Figure:
    """For each kind, the moves at which its keys stood."""
    kinds = _kinds_in(keys)
    figure = Figure((WIDTH, 0.8 + 1.2 * len(kinds)), layout="constrained")
    last = max(key["move"] for key in keys)
    edges = np.arange(0, last + (width := last // BARS + 1) + 1, width)
    panels = figure.subplots(len(kinds), sharex=True, squeeze=False)[:, 0]
    for axes, kind in zip(panels, kinds, strict=True):
        moves = [
            [key["move"] for key in keys if key["kind"] == kind and key["fate"] == fate]
            for fate in FATE_COLOURS
        ]
        colours, fates = list(FATE_COLOURS.values()), list(FATE_COLOURS)
        axes.hist(moves, edges, stacked=True, color=colours, label=fates, rwidth=0.9)
        axes.yaxis.set_major_locator(MaxNLocator(3, integer=True))
        tidy(axes, words(kind).capitalize())
    panels[-1].set_xlabel("stones on the board")
    figure.supylabel("keys", size=10)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper right", ncols=3)
    return figure


def attention(players: Rows) -> Figure:
    """The shares of straight and of diagonal elements taken, for those who met the most."""
    shown = sorted(players, key=lambda row: -row["straight_offered"])[:MOST_PLAYERS]
    figure = Figure((WIDTH, 1.3 + 0.4 * len(shown)), layout="constrained")
    axes = figure.subplots()
    places = np.arange(len(shown))
    for shift, lines, label in (
        (-0.2, "straight", "rows and columns"),
        (0.2, "diagonal", "diagonals"),
    ):
        axes.barh(places + shift, [row[f"{lines}_share"] or 0 for row in shown], 0.4, label=label)
    axes.set_yticks(places, [plain(one_line(row["player"])) for row in shown])
    axes.invert_yaxis()
    tidy(axes, "Share of the elements on offer that were taken")
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def progress(games: Rows) -> Figure:
    """Each subject's measures from game to game, under the mean of all."""
    titles = {"maxlvlach": "MAXLVLACH", "nfpmach": "NFPMACH", "latency_ms": "Latency, ms"}
    figure = Figure((WIDTH, 3.6), layout="constrained")
    subjects = sorted({game["player"] for game in games})
    numbers = sorted({game["game"] for game in games})
    for axes, (measure, title) in zip(figure.subplots(1, 3), titles.items(), strict=True):
        for subject in subjects:
            own = [(game["game"], game[measure]) for game in games if game["player"] == subject]
            axes.plot(*zip(*own, strict=True), ".-", alpha=0.6, label=plain(one_line(subject, 20)))
        if len(subjects) > 1:
            means = [np.mean([g[measure] for g in games if g["game"] == n]) for n in numbers]
            axes.plot(numbers, means, color="black", linewidth=2, label="mean")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set_xlabel("game")
        tidy(axes, title)
    handles, labels = axes.get_legend_handles_labels()
    first = 0 if len(subjects) <= MOST_LABELS else -1
    figure.legend(handles[first:], labels[first:], loc="outside lower center", ncols=6)
    return figure


def generations(counts: Rows) -> Figure:
    """One run's use and blocking of each kind of key, champion by champion."""
    kinds = _kinds_in(counts)
    figure = Figure((WIDTH, 1 + 1.5 * len(kinds)), layout="constrained")
    games = {row["generation"]: row["games"] for row in counts}
    reigns = sorted(games)
    panels = figure.subplots(len(kinds), 2, sharex=True, squeeze=False)
    for (own, theirs), kind in zip(panels, kinds, strict=True):
        rows = {row["generation"]: row for row in counts if row["kind"] == kind}
        for axes, column, fate in (
            (own, "used", "used"),
            (own, "missed", "missed"),
            (theirs, "blocked", "blocked"),
            (theirs, "let_through", "missed"),
        ):
            rates = [rows[at][column] / games[at] if at in rows else 0 for at in reigns]
            axes.plot(reigns, rates, ".-", color=FATE_COLOURS[fate], label=words(column))
        for axes, whose in (own, "its own"), (theirs, "the opponents'"):
            axes.set_ylim(bottom=0)
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
            tidy(axes, f"{words(kind).capitalize()}: {whose}")
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside upper left", ncols=2)
    figure.legend(*panels[0, 1].get_legend_handles_labels(), loc="outside upper right", ncols=2)
    figure.supxlabel("the champion's generation", size=10)
    figure.supylabel("keys a game", size=10)
    return figure


def _kinds_in(rows: Rows) -> list[str]:
    present = {row["kind"] for row in rows}
    return [str(kind) for kind in Kind if str(kind) in present]
