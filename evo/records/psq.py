"""Piskvork's files, each of one game with one move a line.

A .psq has a header, counts from 1 and ends in a trailer. A .rec has two names, and counts from 0.
The moves of an opening that the manager has set take no time.
"""

import re
from dataclasses import replace
from itertools import takewhile

from evo.board.points import Point, coordinates, point_at
from evo.board.rules import DEFAULT_SIZE, Outcome, Rule
from evo.errors import NotationError
from evo.records.reading import (
    Line,
    Warn,
    blaming,
    checked,
    fault,
    lines_of_one_game,
    log_warning,
    square_size,
)
from evo.records.record import Record
from evo.records.rule_names import rule_named

REC_SIZE = 20  # the least: like Piskvork, we keep a larger board if one was asked for

_HEADER = re.compile(r"piskvorky\s*([0-9]{1,3})\s*x\s*([0-9]{1,3})\b.*", re.IGNORECASE)
_SECOND_SEAT_STARTS = re.compile(r",\s*1$")  # the end of a header
_MOVE = re.compile(r"(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})(?:\s*,\s*(?:-?[0-9]+)?)?")
_UNTIMED_MOVE = re.compile(r"[^,]+,[^,]+,\s*0")
_LIKE_MOVE = re.compile(r"-?[0-9]+\s*[,;]")
_CODE = re.compile(r"-?[0-9]+")
_GOMOCUP_TRAILER = re.compile(r"(?P<seat>[012])\s*,\s*(?P<league>[a-z][^,]*)", re.IGNORECASE)


def parse_psq(
    text: str, source: str, rule: Rule | None = None, warn: Warn = log_warning
) -> list[Record]:
    if not (lines := lines_of_one_game(text, source)):
        return []
    (header_number, header), *body = lines
    with blaming(source, header_number):
        size = _parse_size(header)

    gomocup = _GOMOCUP_TRAILER.fullmatch(body[-1][1]) if body else None
    if gomocup:
        with blaming(source, body.pop()[0]):
            rule = rule or rule_named(gomocup["league"], source, warn)
    black, white = _pop_names(body)
    record = _parse_moves(body, source, Record((), size, rule, black, white), origin=1)
    untimed = len(list(takewhile(_UNTIMED_MOVE.fullmatch, (line for _, line in body))))
    if untimed < len(body):  # or else the file keeps no times at all
        record = replace(record, opening=untimed)

    if gomocup:
        return [replace(record, result=_gomocup_result(record, int(gomocup["seat"]), untimed))]
    if _SECOND_SEAT_STARTS.search(header):  # Piskvork itself names the seats, and says who began
        return [replace(record, black=white, white=black)]
    return [record]


def parse_rec(
    text: str, source: str, rule: Rule | None = None, size: int = DEFAULT_SIZE
) -> list[Record]:
    if not (lines := lines_of_one_game(text, source)):
        return []
    names = [line for _, line in lines[:2] if not _LIKE_MOVE.match(line)]
    if len(names) < 2:
        raise fault(source, lines[0][0], "the names of Black and White must come first")
    body = lines[2:]
    if body and _CODE.fullmatch(body[-1][1]):
        body.pop()
    if not body:
        return []
    heading = Record((), max(size, REC_SIZE), rule, black=names[0], white=names[1])
    return [_parse_moves(body, source, heading, origin=0)]


def psq_text(record: Record) -> str:
    lines = [f"Piskvorky {record.size}x{record.size}, 0:0, 0"]
    lines += [f"{column + 1},{row + 1},0" for column, row in map(coordinates, record.moves)]
    if record.black or record.white:
        lines += [_name_line(record.black), _name_line(record.white)]
    return "".join(f"{line}\r\n" for line in (*lines, "-1"))


def _parse_size(header: str) -> int:
    if not (found := _HEADER.fullmatch(header)):
        raise NotationError(f"{header[:30]!r} is not a header such as 'Piskvorky 20x20, 11:11, 0'")
    return square_size(int(found[1]), int(found[2]))


def _pop_names(body: list[Line]) -> tuple[str, str]:
    """Take off the closing code and the two names that may stand before it."""
    if body and _CODE.fullmatch(body[-1][1]):
        body.pop()
        names = [line for _, line in body[-2:] if not _LIKE_MOVE.match(line)]
        if len(names) == 2:
            del body[-2:]
            return names[0], names[1]
    return "", ""


def _parse_moves(lines: list[Line], source: str, heading: Record, origin: int) -> Record:
    moves = []
    for number, line in lines:
        with blaming(source, number):
            moves.append(_parse_move(line, heading.size, origin))
    return checked(replace(heading, moves=tuple(moves)), source, [number for number, _ in lines])


def _parse_move(line: str, size: int, origin: int) -> Point:
    if not (found := _MOVE.fullmatch(line)):
        raise NotationError(f"{line[:30]!r} is not a move such as 8,8,150")
    column, row = int(found[1]), int(found[2])
    if not all(0 <= place - origin < size for place in (column, row)):
        raise NotationError(f"{column},{row} is off the {size}×{size} board, counted from {origin}")
    return point_at(column - origin, row - origin)


def _gomocup_result(record: Record, winning_seat: int, opening: int) -> Outcome:
    """Gomocup's first seat moves first after the opening, so it may hold either colour.

    A win on the board shows which. Failing that, the opening is the moves that took no time.
    """
    if not winning_seat:
        return Outcome.DRAW
    outcome = record.board().outcome
    if outcome in (Outcome.BLACK, Outcome.WHITE):
        return outcome
    first_is_black = opening % 2 == 0
    return Outcome.BLACK if (winning_seat == 1) == first_is_black else Outcome.WHITE


def _name_line(name: str) -> str:
    """The format has no escapes, so keep a name to one line that cannot pass for a move."""
    line = " ".join(name.split()) or "?"
    return f"'{line}'" if _LIKE_MOVE.match(line) else line
