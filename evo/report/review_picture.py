"""A review as a picture: the game with its mistakes ringed, over a graph of Black's chances."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from matplotlib.ticker import MaxNLocator, PercentFormatter

from evo.board.diagram import INK, PAPER
from evo.board.points import coordinates
from evo.records.record import Record
from evo.records.rows import Rows
from evo.report.diagram_picture import STONE_RADIUS, game_figure, write_picture
from evo.reviews.notes import ending, summary
from evo.reviews.results import Review, Verdict

GRAPH_INCHES = 3.1
MARKS = {
    Verdict.INACCURACY: ("#d98a00", "o"),
    Verdict.BLUNDER: ("#d62728", "X"),
    Verdict.MISSED_WIN: ("#2f6fde", "D"),
}


def draw_review(review: Review, path: Path, rows: Rows = Rows.DOWN) -> None:
    """Write a PNG or an SVG, as the suffix says."""

    def figure_of(record: Record) -> Figure:
        figure = game_figure(record, room_below=GRAPH_INCHES, rings_the_end=False)
        set_up = len(record.board().moves) - len(record.moves)
        for move in review.mistakes:
            centre = coordinates(rows.point(move.point, record.size))
            colour = MARKS[move.verdict][0]
            figure.axes[0].add_artist(Circle(centre, STONE_RADIUS, fill=False, ec=colour, lw=3))
        inch = 1 / figure.get_figheight()
        graph = figure.add_axes((0.12, 0.75 * inch, 0.84, (GRAPH_INCHES - 1.35) * inch))
        _draw_chances(graph, review, set_up)
        height, words = (GRAPH_INCHES - 0.4) * inch, f"{ending(review)}\n{summary(review, rows)}"
        figure.text(0.5, height, words, ha="center", size=10, color=INK)
        return figure

    write_picture(rows.record(review.record), path, figure_of)


def _draw_chances(axes: Axes, review: Review, set_up: int) -> None:
    """Moves are counted as the stones above are numbered, after any that were set up."""
    chances = [move.black_wins_at_best for move in review.moves[:1]]
    chances += [move.black_wins for move in review.moves]
    numbers = range(set_up, set_up + len(chances))
    axes.fill_between(numbers, chances, color="#55585e", lw=0)
    axes.axhline(0.5, color="#999", lw=0.8, ls=":")
    for verdict, (colour, shape) in MARKS.items():
        if moves := [move for move in review.moves if move.verdict is verdict]:
            places = [set_up + move.number for move in moves], [move.black_wins for move in moves]
            axes.plot(
                *places,
                shape,
                c=colour,
                mec=PAPER,
                ms=9,
                clip_on=False,
                label=verdict.words,
                zorder=3,
            )
    axes.set(xlim=(set_up, set_up + max(len(review.moves), 1)), ylim=(0, 1), yticks=(0, 0.5, 1))
    axes.set(facecolor=PAPER, ylabel="Black's chance")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    if review.mistakes:
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.15), ncols=3, frameon=False)
