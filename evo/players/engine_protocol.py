"""What both ends of the Gomocup protocol share: lines, and points as `x,y`."""

import os
import re
from collections.abc import Iterator

from evo.board.points import Point, coordinates, point_at
from evo.errors import NotationError

LONGEST_LINE = 8192  # bytes
UNLIMITED_TIME = 2**31 - 1  # the `time_left` of a game without a clock
STILL_LOADING = "no search: still loading"  # the MESSAGE of `pbrain-evo` before such an answer

_LINE_END = re.compile(rb"\r\n?|\n")
_XY = re.compile(r"\s*(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})\s*")


def read_lines(descriptor: int) -> Iterator[str]:
    """Lines as they arrive; one of `LONGEST_LINE` bytes or more is cut off, and the rest skipped.

    A text file would hold back a line that ends in a lone CR, until it saw what came next.
    """
    unfinished, is_cut = b"", False
    while chunk := os.read(descriptor, LONGEST_LINE):
        *lines, unfinished = _LINE_END.split(unfinished + chunk)
        if is_cut and lines:
            lines, is_cut = lines[1:], False
        if not is_cut and len(unfinished) >= LONGEST_LINE:
            lines, is_cut = [*lines, unfinished], True
        if is_cut:
            unfinished = b""
        yield from map(_decode, lines)
    if unfinished:
        yield _decode(unfinished)


def _decode(line: bytes) -> str:
    return line[:LONGEST_LINE].decode("utf-8-sig", "replace").strip()


def split_command(line: str) -> tuple[str, str]:
    """The first word in capitals, and the rest."""
    word, rest = [*line.split(maxsplit=1), "", ""][:2]
    return word.upper(), rest


def xy_of(point: Point) -> str:
    column, row = coordinates(point)
    return f"{column},{row}"


def parse_xy(text: str, size: int) -> Point:
    found = _XY.fullmatch(text)
    if not found:
        raise NotationError(f"{quoted(text)} is not a point such as 7,7")
    column, row = map(int, found.groups())
    if not (0 <= column < size and 0 <= row < size):
        raise NotationError(f"{column},{row} is off the {size}x{size} board")
    return point_at(column, row)


def parse_number(text: str, name: str) -> int:
    if not re.fullmatch("-?[0-9]{1,20}", text.strip()):
        raise NotationError(f"{name} needs a whole number, not {quoted(text)}")
    return int(text)


def leading_xy(line: str) -> str | None:
    """The point that a line starts with. Piskvork heeds nothing after it."""
    found = _XY.match(line)
    return found[0] if found else None


def every_xy(line: str) -> Iterator[str]:
    """The points that a line starts with."""
    while xy := leading_xy(line):
        yield xy
        line = line.removeprefix(xy)


def quoted(text: str) -> str:
    """The other end's words, short and safe to print."""
    return ascii(text[:120])
