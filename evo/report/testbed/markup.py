"""Pieces of a page. Whatever is not `Html` already is escaped on its way in."""

import base64
import io
import warnings
from collections.abc import Iterable, Sequence
from html import escape

from matplotlib.figure import Figure

MAX_ROWS = 60
DPI = 110

POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1d1d1f; background: #fff;
       max-width: 68rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin-top: 2.5rem; border-bottom: 2px solid #e6c288 }
p { max-width: 48rem }
img { max-width: 100%; margin-top: 1rem }
section { overflow-x: auto }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .7rem; border-bottom: 1px solid #ddd; text-align: right }
th:first-child, td:first-child { text-align: left }
figure { display: inline-block; vertical-align: top; width: 9rem; margin: 0 .5rem 1rem 0 }
pre { display: inline-block; margin: 0; padding: .5rem; line-height: 1.15; background: #e6c288 }
figcaption { font-size: 13px }
"""


class Html(str):
    """Markup, as opposed to text."""


def tag(name: str, *parts: object) -> Html:
    inner = "".join(part if isinstance(part, Html) else escape(str(part)) for part in parts)
    return Html(f"<{name}>{inner}</{name}>")


def table(columns: Sequence[str], rows: Sequence[Sequence[object]]) -> Html:
    if not rows:
        return tag("p", "These games hold no case of it.")
    lines = [tag("tr", *(tag("th", column.replace("_", " ")) for column in columns))]
    lines += [
        tag("tr", *(tag("td", "–" if cell is None else cell) for cell in row))
        for row in rows[:MAX_ROWS]
    ]
    more = [tag("p", f"The first {MAX_ROWS} of {len(rows):,} rows.")] * (len(rows) > MAX_ROWS)
    return tag("section", tag("table", *lines), *more)


def picture(figure: Figure, description: str) -> Html:
    png = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(png, format="png", dpi=DPI)
    content = base64.b64encode(png.getvalue()).decode()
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
