"""Games as people write them down: `1. h8 i9 2. g7`, perhaps under tags and before a result.

A number stands before each move, or before each pair. The numbers give the order, so a game may
stand in columns.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from evo.board.points import Point
from evo.board.rules import Outcome
from evo.errors import NotationError
from evo.records.reading import (
    POINTS,
    BadMoveError,
    Line,
    Warn,
    check_room,
    checked,
    fault,
    salvaged,
)
from evo.records.record import Record

MAX_PARTS = 2000  # tags, numbers and words in a game
RESULTS = {"1-0": Outcome.BLACK, "0-1": Outcome.WHITE, "*": None}
RESULTS |= dict.fromkeys(("1/2-1/2", "1/2", "½-½"), Outcome.DRAW)

_TOKEN = re.compile(
    r"""\[\s*+(?P<tag>\w++)\s*+"(?P<value>(?:[^"\\]|\\.)*+)"\s*+\]"""
    rf"|(?P<result>{'|'.join(map(re.escape, RESULTS))})(?![^\s,;.])"
    r"|(?P<number>[0-9]{1,4}+)(?![^\s,;.):])\s*+(?P<dots>[.):]*+)"
    r"|(?P<word>[A-Za-z][0-9]++|[^\s,;.]++)"
)


class _Entry(NamedTuple):
    """A number, and the words after it."""

    number: int
    line: int
    words: list[Line]


@dataclass
class Sheet:
    """One game as it is written."""

    source: str
    tags: dict[str, Line] = field(default_factory=dict)
    entries: list[_Entry] = field(default_factory=list)
    result: str = ""
    parts: int = 0

    def tag(self, name: str) -> str:
        return self.tags[name][1] if name in self.tags else ""

    def words(self) -> Iterator[Line]:
        """In the order of their numbers, up to the fault of one that is out of step."""
        entries = sorted(self.entries, key=attrgetter("number"))
        for due, entry in enumerate(entries, 1):
            number, line, words = entry
            if number != due:
                cause = f"{due} is missing" if number > due else f"{number} is out of place"
                raise fault(self.source, line, f"number {cause}")
            width = min(len(entries[0].words), 2) if len(entries) > 1 else len(words)
            yield from words[: width + 1]
            if len(words) > width or (len(words) < max(width, 1) and entry is not entries[-1]):
                cause = f"number {number} has {len(words)} of the moves"
                raise fault(self.source, line, f"{cause}; give every number one, or else two")

    def game(self, heading: Record, stoneless: Iterable[str] = ()) -> Record:
        """`heading` with the moves. Any other word is a fault, unless it is `stoneless`."""
        moves: list[Point] = []
        lines, flaw = [], None
        try:
            for line, word in self.words():
                if word in POINTS:
                    moves.append(POINTS[word])
                    lines.append(line)
                elif word not in stoneless:
                    raise fault(self.source, line, f"{word[:20]!r} is not a point such as h8")
        except NotationError as error:
            flaw = error
        record = checked(replace(heading, moves=tuple(moves)), self.source, lines)
        if flaw:
            raise BadMoveError(flaw, record)
        return record


def parse_sheets(
    lines: Iterable[Line], source: str, read: Callable[[Sheet], Record], warn: Warn
) -> list[Record]:
    return list(salvaged((partial(read, sheet) for sheet in _sheets(lines, source)), warn))


def _sheets(lines: Iterable[Line], source: str) -> Iterator[Sheet]:
    sheet, count, is_ended = Sheet(source), 0, False
    for line, text in lines:
        for token in _TOKEN.finditer(text):
            if _begins_another(sheet, token, is_ended):
                yield sheet
                check_room(count := count + 1, source, line)
                sheet = Sheet(source)
            sheet.parts += 1
            if sheet.parts > MAX_PARTS:
                raise fault(source, line, f"past the limit of {MAX_PARTS:,} words in a game")
            _note(sheet, token, line)
            is_ended = bool(token["result"])
    if sheet.parts:
        yield sheet


def _begins_another(sheet: Sheet, token: re.Match[str], is_ended: bool) -> bool:
    """After a result, a later number still belongs to the game, in a longer column."""
    if token["tag"]:
        return bool(sheet.entries or sheet.result or token["tag"].lower() in sheet.tags)
    if number := _number_in(token, sheet):
        return number == 1 and (is_ended or any(each.number == 1 for each in sheet.entries))
    return is_ended


def _number_in(token: re.Match[str], sheet: Sheet) -> int | None:
    """`2. g7 2... h6` says its number again for White, which counts for nothing."""
    if not token["number"]:
        return None
    is_again = sheet.entries and sheet.entries[-1].number == int(token["number"])
    return None if is_again and len(token["dots"]) > 1 else int(token["number"])


def _note(sheet: Sheet, token: re.Match[str], line: int) -> None:
    if token["tag"]:
        sheet.tags[token["tag"].lower()] = line, re.sub(r"\\(.)", r"\1", token["value"]).strip()
    elif token["result"]:
        sheet.result = token["result"]
    elif (number := _number_in(token, sheet)) is not None:
        sheet.entries.append(_Entry(number, line, []))
    elif token["word"]:
        sheet.entries = sheet.entries or [_Entry(1, line, [])]
        sheet.entries[-1].words.append((line, token["word"].lower()))
