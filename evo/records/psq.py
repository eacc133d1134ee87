"""Piskvork's .psq: a header, one move a line counted from 1, then a trailer. One game a file."""

import re

from evo.board.points import Point, coordinates, point_at
from evo.board.rules import Rule, check_size
from evo.errors import NotationError
from evo.records.reading import blaming, checked, fault
from evo.records.record import Record

MAX_LINES = 2000  # a full 26×26 board takes under 700

_HEADER = re.compile(r"piskvorky\s*([0-9]{1,3})\s*x\s*([0-9]{1,3})\b.*", re.IGNORECASE)
_MOVE = re.compile(r"(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})(?:\s*,\s*(?:-?[0-9]+)?)?")
_LIKE_MOVE = re.compile(r"-?[0-9]+\s*[,;]")
_CODE = re.compile(r"-?[0-9]+")
_LEAGUE = re.compile(r"[012]\s*,\s*([a-z].*)", re.IGNORECASE)

Line = tuple[int, str]


def parse_psq(text: str, source: str, rule: Rule | None = None) -> list[Record]:
    rows = text.split("\n", MAX_LINES)
    if len(rows) > MAX_LINES:
        raise fault(source, MAX_LINES, f"a .psq file may have at most {MAX_LINES:,} lines")
    lines = [(number, row.strip()) for number, row in enumerate(rows, 1) if row.strip()]
    if not lines:
        return []
    with blaming(source, lines[0][0]):
        size = _parse_size(lines[0][1])

    body = lines[1:]
    league = _LEAGUE.fullmatch(body[-1][1]) if body else None
    if league:
        body.pop()
    names = _pop_names(body)
    moves = []
    for number, line in body:
        with blaming(source, number):
            moves.append(_parse_move(line, size))

    black, white = names if len(names) == 2 else ("", "")
    rule = rule or (_league_rule(league[1]) if league else None)
    record = Record(tuple(moves), size, rule, black, white)
    return [checked(record, source, [number for number, _ in body])]


def psq_text(record: Record) -> str:
    cursor = record.size // 2 + 1
    lines = [f"Piskvorky {record.size}x{record.size}, {cursor}:{cursor}, 0"]
    lines += [f"{column + 1},{row + 1},0" for column, row in map(coordinates, record.moves)]
    if record.black or record.white:
        lines += [_name_line(record.black), _name_line(record.white)]
    return "".join(f"{line}\r\n" for line in (*lines, "-1"))


def _parse_size(header: str) -> int:
    if not (found := _HEADER.fullmatch(header)):
        raise NotationError(f"{header[:30]!r} is not a header such as 'Piskvorky 20x20, 11:11, 0'")
    width, height = int(found[1]), int(found[2])
    if width != height:
        raise NotationError(f"the board must be square, not {width}×{height}")
    check_size(width)
    return width


def _pop_names(body: list[Line]) -> list[str]:
    """Take off the closing code and the names before it. Without a code there are no names."""
    names: list[str] = []
    if body and _CODE.fullmatch(body[-1][1]):
        body.pop()
        while body and len(names) < 2 and not _LIKE_MOVE.match(body[-1][1]):
            names.insert(0, body.pop()[1])
    return names


def _parse_move(line: str, size: int) -> Point:
    if not (found := _MOVE.fullmatch(line)):
        raise NotationError(f"{line[:30]!r} is not a move such as 8,8,150")
    column, row = int(found[1]), int(found[2])
    if not (1 <= column <= size and 1 <= row <= size):
        raise NotationError(f"{column},{row} is off the {size}×{size} board, counted from 1")
    return point_at(column - 1, row - 1)


def _league_rule(league: str) -> Rule | None:
    """Gomocup names its leagues after their rules: Freestyle1, Standard2, Renju."""
    return next((rule for rule in Rule if league.lower().startswith(rule)), None)


def _name_line(name: str) -> str:
    """The format has no escapes, so keep a name to one line that cannot pass for a move."""
    line = " ".join(name.split()) or "?"
    return f"'{line}'" if _LIKE_MOVE.match(line) else line
