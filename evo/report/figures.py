"""What all plots share. They never touch pyplot, so they need no display."""

import io
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evo.report.fonts import choose_fonts, drawable
from evo.system.files import write_atomically

NARROWEST_PNG = 1000  # pixels


def save_figure(figure: Figure, path: Path) -> None:
    dots = max(110, NARROWEST_PNG / figure.get_figwidth())
    write_atomically(path, rendered(figure, path.suffix[1:].lower(), dpi=dots))


def rendered(figure: Figure, file_format: str, **options: Any) -> bytes:
    """As `savefig` would write it, but never through TeX, whatever the user's settings say."""
    choose_fonts(figure)
    picture = io.BytesIO()
    # Publishers refuse a PDF's default fonts, which are of Type 3.
    with rc_context({"text.usetex": False, "pdf.fonttype": 42}):
        figure.savefig(picture, format=file_format, **options)
    return picture.getvalue()


def plain(text: str) -> str:
    """A user's name as a label: not mathematics, and not hidden for its leading underscore."""
    return drawable(text).replace("$", r"\$").replace("_", "\u200b_", text.startswith("_"))


def tidy(axes: Axes, title: str, font: int = 11) -> None:
    axes.set_title(title, loc="left", fontsize=font)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
