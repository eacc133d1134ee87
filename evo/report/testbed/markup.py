"""Pieces of a page. Whatever is not `Html` already is escaped on its way in."""

import base64
import warnings
from collections.abc import Container, Iterable, Sequence
from html import escape
from pathlib import Path

from matplotlib.figure import Figure

from evo.report.figures import rendered

DPI = 110

POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
STYLE = Path(__file__).with_name("report.css").read_text(encoding="utf-8")


class Html(str):
    """Markup, as opposed to text."""


def tag(name: str, *parts: object, **attributes: object) -> Html:
    """An attribute may end in an underscore, as `class_` must."""
    settings = (f' {key.rstrip("_")}="{escape(str(value))}"' for key, value in attributes.items())
    return Html(f"<{name}{''.join(settings)}>{joined(*parts)}</{name}>")


def joined(*parts: object) -> Html:
    return Html("".join(part if isinstance(part, Html) else escape(str(part)) for part in parts))


def table(
    columns: Sequence[str], rows: Sequence[Sequence[object]], text: Container[str] = ()
) -> Html:
    """The first column and those named in `text` are set to the left."""
    if not rows:
        return tag("p", "These games hold no case of it.")
    looks = [{"class_": "text"} if column in text else {} for column in columns]

    def line(name: str, cells: Iterable[object]) -> Html:
        first, *rest = ("–" if cell is None else cell for cell in cells)
        shown = tag("div", first), *rest  # a long name wraps, and pushes no figure out of view
        return tag("tr", *(tag(name, c, **look) for c, look in zip(shown, looks, strict=True)))

    heading = line("th", (column.replace("_", " ") for column in columns))
    return tag("section", tag("table", heading, *(line("td", row) for row in rows)))


def figure_of(content: Html, *caption: object) -> Html:
    return tag("figure", content, tag("figcaption", *caption))


def gallery(figures: Iterable[Html]) -> Html:
    return tag("div", *figures, class_="gallery")


def picture(figure: Figure, description: str) -> Html:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        content = base64.b64encode(rendered(figure, "png", dpi=DPI)).decode()
    return Html(f'<img alt="{escape(description)}" src="data:image/png;base64,{content}">')


def page(title: str, parts: Iterable[Html]) -> str:
    return "\n".join(
        [
            '<!doctype html><html lang="en"><meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            tag("title", title),
            tag("style", Html(STYLE)),
            tag("h1", title),
            *parts,
            "</html>\n",
        ]
    )
