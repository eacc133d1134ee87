"""A game as a picture, with its stones numbered in the order played."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from evo.board.diagram import ACCENT, INK, PAPER, WOOD
from evo.board.points import coordinates
from evo.board.rules import Colour
from evo.records.record import Record, Stone
from evo.report.figures import rendered
from evo.report.fonts import drawable
from evo.report.untrusted import one_line
from evo.report.verdict import verdict_text
from evo.system.destinations import PLOT, FileKind
from evo.system.files import write_atomically

PICTURE = FileKind("a picture", (".png", ".svg"), PLOT.mark)
# Names are not formulas, and text stays text in an SVG. The salt makes its ids repeatable.
STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "evo",
}

STONE_RADIUS = 0.46
CELL_INCHES = 0.42
MIN_INCHES = 6.0  # room for the caption
CAPTION_INCHES = 0.7
MARGIN = 1.4  # cells between the outer lines and the picture's edge
POINTS_AN_INCH = 72
DPI = 130


def draw_game(record: Record, path: Path) -> None:
    """Write a PNG or an SVG, as the suffix says."""
    write_picture(record, path, game_figure)


def write_picture(record: Record, path: Path, figure_of: Callable[[Record], Figure]) -> None:
    suffix = path.suffix[1:].lower()
    with rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # an SVG's viewer has its own fonts
        figure = figure_of(record if suffix == "svg" else with_drawable_names(record))
        write_atomically(path, rendered(figure, suffix, dpi=DPI, metadata={"Date": None}))


def with_drawable_names(record: Record) -> Record:
    black, white = (drawable(one_line(name, 24)) for name in (record.black, record.white))
    return replace(record, black=black, white=white)


def game_figure(record: Record, room_below: float = 0, rings_the_end: bool = True) -> Figure:
    """`room_below` is in inches. A red cross marks a forbidden point."""
    board, figure = record.board(), empty_figure(record, room_below)
    axes = figure.axes[0]
    ringed = set(board.winning_line() or board.moves[-1:]) if rings_the_end else set()
    for number, stone in enumerate(board.stones(), 1):
        draw_stone(axes, stone, number, is_ringed=stone[0] in ringed)
    for point in board.forbidden_points() if board.outcome is None else ():
        axes.plot(*coordinates(point), "x", color=ACCENT, ms=_cell_points(axes) * 0.4, mew=2.4)
    draw_caption(
        figure, f"{board.rule.capitalize()}, move {len(board.moves)}: {verdict_text(board)}"
    )
    return figure


def empty_figure(record: Record, room_below: float = 0) -> Figure:
    """The bare board under the players' names."""
    cells = record.size - 1 + 2 * MARGIN
    width = max(cells * CELL_INCHES, MIN_INCHES)
    height = width + CAPTION_INCHES + room_below
    figure = Figure(figsize=(width, height), facecolor=WOOD)
    axes = figure.add_axes((0, room_below / height, 1, width / height))
    axes.set(xlim=(-MARGIN, cells - MARGIN), ylim=(cells - MARGIN, -MARGIN))
    axes.set_axis_off()
    _draw_grid(axes, record.size)
    black, white = (one_line(name, 24) or "?" for name in (record.black, record.white))
    players = f"● {black}    ○ {white}" if record.black or record.white else ""
    figure.text(0.5, 1 - 0.35 / height, players, ha="center", size=12, weight="bold", color=INK)
    return figure


def draw_caption(figure: Figure, text: str) -> Artist:
    return figure.text(0.5, 1 - 0.62 / figure.get_figheight(), text, ha="center", size=11, c=INK)


def draw_stone(axes: Axes, stone: Stone, number: int, is_ringed: bool = False) -> list[Artist]:
    centre = coordinates(stone[0])
    fill, ink = (INK, PAPER) if stone[1] is Colour.BLACK else (PAPER, INK)
    edge, thickness = (ACCENT, 2.4) if is_ringed else (INK, 0.7)
    size = _cell_points(axes) * (0.42 if number < 100 else 0.34)
    return [
        axes.add_artist(Circle(centre, STONE_RADIUS, fc=fill, ec=edge, lw=thickness)),
        axes.text(*centre, str(number), ha="center", va="center_baseline", size=size, color=ink),
    ]


def _draw_grid(axes: Axes, size: int) -> None:
    for draw_lines in (axes.hlines, axes.vlines):
        draw_lines(range(size), 0, size - 1, color=INK, linewidth=0.7, zorder=0)
    for index in range(size):
        for edge in (-0.9, size - 0.1):
            axes.text(index, edge, ascii_lowercase[index], ha="center", va="center", color=INK)
            axes.text(edge, index, str(index + 1), ha="center", va="center", color=INK)


def _cell_points(axes: Axes) -> float:
    left, right = axes.get_xlim()
    return axes.bbox.width / axes.figure.dpi * POINTS_AN_INCH / (right - left)
