"""Drawing names in any script. matplotlib's own font lacks Chinese and Japanese, among others."""

import logging
from contextlib import suppress
from functools import cache

from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.text import Text

REGULAR = 400  # a font's weight
BOXES = "Last Resort"  # how the name begins of the font that has a box for every character

log = logging.getLogger(__name__)


def drawable(text: str) -> str:
    """With code points in place of the characters that no installed font has."""
    _, lacking = _fonts_for(text)
    if lacking:
        _warn_of(text)
    return "".join(f"<{ord(each):04X}>" if each in lacking else each for each in text)


def choose_fonts(figure: Figure) -> None:
    """Let each text of the figure fall back on the fonts that it needs. Few have a bold face."""
    for text in figure.findobj(Text):
        text.set_usetex(False)  # TeX may be missing, and would stumble over % and ×
        if needed := _fonts_for(text.get_text())[0]:
            families = list(dict.fromkeys([*text.get_fontfamily(), *needed]))
            text.set(fontfamily=families, fontweight=REGULAR)


def _fonts_for(text: str) -> tuple[tuple[str, ...], frozenset[str]]:
    """The further families that `text` needs, and the characters that even those lack."""
    return _cover(frozenset(each for each in text if not each.isascii()))


@cache
def _cover(characters: frozenset[str]) -> tuple[tuple[str, ...], frozenset[str]]:
    lacking, families = _lacking(findfont(FontProperties()), characters), []
    regular = (font for font in fontManager.ttflist if font.style == "normal")
    for family in sorted({font.name for font in regular if font.weight == REGULAR}):
        if lacking and not family.startswith(BOXES):
            with suppress(OSError):  # it was removed after matplotlib listed it
                rest = _lacking(findfont(FontProperties(family=[family])), lacking)
                families += [family] * (rest != lacking)
                lacking = rest
    return tuple(families), lacking


def _lacking(font_file: str, characters: frozenset[str]) -> frozenset[str]:
    font = get_font(font_file)
    return frozenset(each for each in characters if not font.get_char_index(ord(each)))


@cache
def _warn_of(text: str) -> None:
    log.warning("Warning: no font here can draw %s, so the plot gives its code points.", text)
