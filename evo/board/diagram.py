"""A board as text, and as a small picture for a notebook."""

from collections.abc import Mapping, Sequence
from string import ascii_lowercase
from typing import NamedTuple

from evo.board.points import Point, coordinates, point_at
from evo.board.rules import Colour

STONES = {Colour.BLACK: "X", Colour.WHITE: "O"}
EMPTY = "."
FORBIDDEN = "#"

WOOD, INK, PAPER, ACCENT = "#e6c288", "#1d1d1f", "#fafafa", "#d62728"
CELL_PIXELS = 26


class Diagram(NamedTuple):
    size: int
    stones: Sequence[tuple[Point, Colour]]  # in the order of play
    forbidden: Sequence[Point]
    five: Sequence[Point]


def board_text(
    board: Diagram, marks: Mapping[Point, str] | None = None, show_last: bool = True
) -> str:
    """X is Black, O is White, # is forbidden to Black, and the last move is in brackets.

    `marks` puts one character of the caller's on any points, such as a hint.
    """
    cells = dict.fromkeys(board.forbidden, FORBIDDEN)
    cells |= {point: STONES[colour] for point, colour in board.stones}
    cells |= marks or {}
    last = board.stones[-1][0] if board.stones and show_last else None

    letters = "   " + " ".join(ascii_lowercase[: board.size])
    lines = [letters]
    for row in range(board.size):
        points = [point_at(column, row) for column in range(board.size)]
        gaps = [" "] * (board.size + 1)
        if last in points:
            column = points.index(last)
            gaps[column : column + 2] = "[]"
        middle = "".join(
            gap + cells.get(point, EMPTY) for gap, point in zip(gaps, points, strict=False)
        )
        lines.append(f"{row + 1:2}{middle}{gaps[-1]}{row + 1}")
    return "\n".join([*lines, letters])


def board_svg(board: Diagram) -> str:
    """Stones are numbered. Red rings the five or the last move, and crosses forbidden points."""
    last, side = board.size - 1, (board.size + 1) * CELL_PIXELS
    parts = [f'<rect x="-1.3" y="-1.3" width="{last + 2}" height="{last + 2}" fill="{WOOD}"/>']
    for line in range(board.size):
        parts += [
            f'<path d="M0 {line}H{last}M{line} 0V{last}" stroke="{INK}" stroke-width="0.03"/>',
            _label(line, -0.85, ascii_lowercase[line], INK),
            _label(-0.85, line, line + 1, INK),
        ]
    ringed = board.five or [point for point, _ in board.stones[-1:]]
    for number, (point, colour) in enumerate(board.stones, 1):
        x, y = coordinates(point)
        fill, ink = (INK, PAPER) if colour is Colour.BLACK else (PAPER, INK)
        edge, width = (ACCENT, 0.1) if point in ringed else (INK, 0.03)
        paint = f'fill="{fill}" stroke="{edge}" stroke-width="{width}"'
        parts += [f'<circle cx="{x}" cy="{y}" r="0.45" {paint}/>', _label(x, y, number, ink)]
    for point in board.forbidden:
        x, y = coordinates(point)
        cross = f"M{x} {y}m-.2 -.2l.4 .4m0 -.4l-.4 .4"
        parts.append(f'<path d="{cross}" stroke="{ACCENT}" stroke-width="0.1"/>')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}" '
        f'viewBox="-1.3 -1.3 {last + 2} {last + 2}" font-family="sans-serif" font-size="11" '
        f'text-anchor="middle">{"".join(parts)}</svg>'
    )


def _label(x: float, y: float, text: object, ink: str) -> str:
    # Scaled down from a usual size, since browsers may enforce a smallest font.
    place = f"translate({x} {y}) scale(0.04)"
    return f'<text transform="{place}" y="4" fill="{ink}">{text}</text>'
