"""A game as an animated GIF, with a frame for each move."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from evo.records.record import Record
from evo.report.diagram_picture import (
    STYLE,
    draw_caption,
    draw_stone,
    empty_figure,
    game_figure,
    with_drawable_names,
)
from evo.report.fonts import choose_fonts
from evo.system.destinations import FileKind
from evo.system.files import replacing

COMMENT = b"A game drawn by evo-gomoku"
ANIMATION = FileKind("an animated game", (".gif",), COMMENT)
WIDTH = 600  # pixels
MOVE_MS, END_MS = 600, 3000


def animate_game(record: Record, path: Path) -> None:
    """It rests on the last position, and then begins again."""
    record = with_drawable_names(record)
    with rc_context(STYLE):
        end = _snapshot(_drawn(game_figure(record))).quantize()
        frames = [each.quantize(palette=end, dither=Image.Dither.NONE) for each in _moves(record)]
    first, *rest = *frames, end
    with replacing(path) as file:
        pace = [MOVE_MS] * len(frames) + [END_MS]
        options = {"duration": pace, "loop": 0, "comment": COMMENT}
        first.save(file, "GIF", save_all=True, append_images=rest, optimize=False, **options)


def _moves(record: Record) -> Iterator[Image.Image]:
    """Each position but the last. A whole board is slow to draw, so only what is new is drawn."""
    board, figure = record.board(), empty_figure(record)
    canvas, axes = _drawn(figure), figure.axes[0]
    set_up = len(board.moves) - len(record.moves)  # a puzzle's own stones come all at once
    for number, stone in enumerate(list(board.stones())[:-1], 1):
        if number >= set_up:
            behind = canvas.copy_from_bbox(figure.bbox)
            caption = draw_caption(figure, f"{board.rule.capitalize()}, move {number}")
            for part in (caption, *draw_stone(axes, stone, number, is_ringed=True)):
                figure.draw_artist(part)
            yield _snapshot(canvas)
            canvas.restore_region(behind)
        for part in draw_stone(axes, stone, number):
            figure.draw_artist(part)


def _drawn(figure: Figure) -> Any:
    """Its canvas."""
    figure.set_dpi(WIDTH / figure.get_figwidth())
    choose_fonts(figure)
    canvas: Any = FigureCanvasAgg(figure)
    canvas.draw()
    return canvas


def _snapshot(canvas: Any) -> Image.Image:
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
