"""Piskvork's .psq: a header, one move a line counted from 1, then a trailer. One game a file."""

import re
from dataclasses import replace
from itertools import takewhile

from evo.board.points import Point, coordinates, point_at
from evo.board.rules import Outcome, Rule, check_size
from evo.errors import NotationError
from evo.records.reading import blaming, checked, fault
from evo.records.record import Record

MAX_LINES = 2000  # a full 26×26 board takes under 700

_HEADER = re.compile(r"piskvorky\s*([0-9]{1,3})\s*x\s*([0-9]{1,3})\b.*", re.IGNORECASE)
_SECOND_SEAT_STARTS = re.compile(r",\s*1$")  # the end of a header
_MOVE = re.compile(r"(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})(?:\s*,\s*(?:-?[0-9]+)?)?")
_UNTIMED_MOVE = re.compile(r"[^,]+,[^,]+,\s*0")
_LIKE_MOVE = re.compile(r"-?[0-9]+\s*[,;]")
_CODE = re.compile(r"-?[0-9]+")
_GOMOCUP_TRAILER = re.compile(r"(?P<seat>[012])\s*,\s*(?P<league>[a-z][^,]*)", re.IGNORECASE)

Line = tuple[int, str]


def parse_psq(text: str, source: str, rule: Rule | None = None) -> list[Record]:
    rows = text.split("\n", MAX_LINES)
    if len(rows) > MAX_LINES:
        raise fault(source, MAX_LINES, f"a .psq file may have at most {MAX_LINES:,} lines")
    lines = [(number, row.strip()) for number, row in enumerate(rows, 1) if row.strip()]
    if not lines:
        return []
    (header_number, header), *body = lines
    with blaming(source, header_number):
        size = _parse_size(header)

    gomocup = _GOMOCUP_TRAILER.fullmatch(body[-1][1]) if body else None
    if gomocup:
        body.pop()
        rule = rule or _league_rule(gomocup["league"])
    first, second = _pop_names(body)
    moves = []
    for number, line in body:
        with blaming(source, number):
            moves.append(_parse_move(line, size))
    record = checked(Record(tuple(moves), size, rule), source, [number for number, _ in body])

    if gomocup:
        return [_seated_by_gomocup(record, first, second, int(gomocup["seat"]), body)]
    black, white = (second, first) if _SECOND_SEAT_STARTS.search(header) else (first, second)
    return [replace(record, black=black, white=white)]


def psq_text(record: Record) -> str:
    lines = [f"Piskvorky {record.size}x{record.size}, 0:0, 0"]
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


def _pop_names(body: list[Line]) -> tuple[str, str]:
    """Take off the closing code and the two names that may stand before it."""
    if body and _CODE.fullmatch(body[-1][1]):
        body.pop()
        names = [line for _, line in body[-2:] if not _LIKE_MOVE.match(line)]
        if len(names) == 2:
            del body[-2:]
            return names[0], names[1]
    return "", ""


def _parse_move(line: str, size: int) -> Point:
    if not (found := _MOVE.fullmatch(line)):
        raise NotationError(f"{line[:30]!r} is not a move such as 8,8,150")
    column, row = int(found[1]), int(found[2])
    if not (1 <= column <= size and 1 <= row <= size):
        raise NotationError(f"{column},{row} is off the {size}×{size} board, counted from 1")
    return point_at(column - 1, row - 1)


def _league_rule(league: str) -> Rule | None:
    """Gomocup names its leagues after their rules: Freestyle1, Standard1, Renju."""
    return next((rule for rule in Rule if league.lower().startswith(rule)), None)


def _seated_by_gomocup(
    record: Record, first: str, second: str, winning_seat: int, moves: list[Line]
) -> Record:
    """Gomocup's first seat moves first after the opening, so it may hold either colour.

    A win on the board shows which. Failing that, the opening is the moves that took no time.
    """
    outcome = record.board().outcome
    if winning_seat and outcome in (Outcome.BLACK, Outcome.WHITE):
        first_is_black = (winning_seat == 1) == (outcome is Outcome.BLACK)
    else:
        opening = list(takewhile(_UNTIMED_MOVE.fullmatch, (line for _, line in moves)))
        first_is_black = len(opening) % 2 == 0
    black, white = (first, second) if first_is_black else (second, first)
    winner = Outcome.BLACK if (winning_seat == 1) == first_is_black else Outcome.WHITE
    return replace(
        record, black=black, white=white, result=winner if winning_seat else Outcome.DRAW
    )


def _name_line(name: str) -> str:
    """The format has no escapes, so keep a name to one line that cannot pass for a move."""
    line = " ".join(name.split()) or "?"
    return f"'{line}'" if _LIKE_MOVE.match(line) else line
