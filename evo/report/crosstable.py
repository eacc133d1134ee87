"""The plot of a tournament: ratings beside the cross table, a row for each player."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evo.arena.tournaments import Tournament
from evo.report.figures import plain, save_figure, tidy

LONGEST_NAME = 40
MOST_WITH_FIGURES = 16  # players; a larger cross table shows only colours


def plot_tournament(tournament: Tournament, out: Path) -> Figure:
    count = len(tournament.ratings)
    figure = Figure(figsize=(13, 1.5 + 0.4 * count), layout="constrained")
    ratings, table = figure.subplots(1, 2, sharey=True)
    _draw_ratings(ratings, tournament)
    _draw_table(table, tournament)
    labels = [
        plain(f"{_shortened(rating.name)}  ({number})")
        for number, rating in enumerate(tournament.listing, 1)
    ]
    ratings.set_yticks(range(count), labels)
    save_figure(figure, out)
    return figure


def _shortened(name: str) -> str:
    """The end of a path says most."""
    return name if len(name) <= LONGEST_NAME else f"…{name[1 - LONGEST_NAME :]}"


def _draw_ratings(axes: Axes, tournament: Tournament) -> None:
    rows = range(len(tournament.ratings))
    elo, low, high = np.array([(each.elo, *each.elo_interval) for each in tournament.listing]).T
    axes.axvline(0, color="grey", linewidth=0.8)
    axes.hlines(rows, low, high, linewidth=2, alpha=0.5)
    axes.plot(elo, rows, "o")
    tidy(axes, plain(f"Elo above {_shortened(tournament.ratings[0].name)}, 95% interval"))


def _draw_table(axes: Axes, tournament: Tournament) -> None:
    names = [rating.name for rating in tournament.listing]
    scores = np.array([[tournament.score(row, column) for column in names] for row in names], float)
    axes.imshow(scores, cmap="RdBu", vmin=-0.3, vmax=1.3, aspect="auto")  # pale enough for text
    shown = range(0, len(names), len(names) // MOST_WITH_FIGURES + 1)
    axes.set_xticks(shown, [f"({column + 1})" for column in shown])
    if len(names) <= MOST_WITH_FIGURES:
        for row, column in np.argwhere(~np.isnan(scores)):
            axes.text(column, row, f"{scores[row, column]:.2f}", ha="center", va="center", size=9)
    tidy(axes, "A row's score against each column")
    axes.grid(visible=False)
