"""The plot of a champion's ancestors among the populations that they lived in."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from evo.report.figures import plain, save_figure, tidy
from evo.report.fonts import choose_fonts
from evo.runs.run import Run
from evo.runs.sampling import evenly

MOST_POPULATIONS = 200
MOST_DOTS = 200  # of one population


def plot_ancestors(run: Run, generation: int | None, out: Path | None) -> Figure:
    line = run.ancestry(generation)
    others = [
        individual
        for ancestor in evenly(line, MOST_POPULATIONS)
        for individual in evenly(run.lineage(ancestor.generation), MOST_DOTS)
    ]
    births = [ancestor for ancestor in line if ancestor.born == ancestor.generation]
    figure = Figure(figsize=(10, 4.5), layout="constrained")
    axes = figure.subplots()
    for label, individuals, style, colour, size in (
        ("the population", others, ".", "0.75", 3),
        ("the line of descent", line, "-", "C0", 0),
        ("an ancestor is born", births, "o", "C0", 4),
        ("the champion, or the nearest to it", line[-1:], "*", "C3", 14),
    ):
        places = [each.generation for each in individuals], [each.fitness for each in individuals]
        axes.plot(*places, style, color=colour, markersize=size, label=label)
    tidy(axes, plain(f"{run.name}: ancestry of the champion of generation {line[-1].generation}"))
    axes.set(xlabel="generation", ylabel="fitness")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    figure.legend(loc="outside lower center", ncols=4, frameon=False)
    choose_fonts(figure)  # a notebook shows it unsaved
    if out is not None:
        save_figure(figure, out)
    return figure
