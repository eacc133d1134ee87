"""PlayOK's .txt: tags as in PGN, then numbered turns. Row 1 is the bottom.

Its tags and its result name the two seats, which Swap2 may have given either colour.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from evo.board.points import Point
from evo.board.rules import DEFAULT_SIZE, Colour, Outcome, Rule, check_size
from evo.records.bargain import Bargain
from evo.records.reading import (
    POINTS,
    BadMoveError,
    Line,
    Warn,
    blaming,
    check_room,
    checked,
    fault,
    filled_lines,
    log_warning,
    salvaged,
)
from evo.records.record import Record
from evo.records.rows import Rows

GOMOKU = 61  # the game's number in GameType
MAX_PARTS = 2000  # tags, numbers and turns in a game
CHOICES = {str(colour): colour for colour in Colour}
STONELESS_TURNS = (*CHOICES, "--")
COUNTER_OFFER = 5  # stones
WINNING_SEATS = {"1-0": 0, "0-1": 1}
DRAWS = ("1/2-1/2", "1/2", "½-½")
RESULTS = (*WINNING_SEATS, *DRAWS, "*")

_SIGN = re.compile(r'\A\s*+1\.|^[^\S\n]*+\[\s*+[A-Za-z]++\s*+"', re.MULTILINE)
_TAG = re.compile(r'\[\s*+(?P<tag>\w++)\s*+"(?P<value>(?:[^"\\]|\\.)*+)"\s*+\]')
_TOKEN = re.compile(rf"{_TAG.pattern}|(?P<number>[0-9]++\.++)|[^\s,;]++")
_GAME_TYPE = re.compile(r"\s*([0-9]{1,4})\s*(?:,\s*([0-9]{1,3})\s*)?(?:,.*)?")


@dataclass
class _Sheet:
    """One game as it is written."""

    line: int
    tags: dict[str, Line] = field(default_factory=dict)
    turns: list[Line] = field(default_factory=list)
    result: str = ""
    parts: int = 0

    def tag(self, name: str) -> str:
        return self.tags[name][1] if name in self.tags else ""


def is_playok(text: str) -> bool:
    return bool(_SIGN.search(text, endpos=10_000))


def parse_playok(
    text: str,
    source: str,
    rule: Rule | None = None,
    size: int = DEFAULT_SIZE,
    warn: Warn = log_warning,
) -> list[Record]:
    def games() -> Iterator[Callable[[], Record]]:
        for count, sheet in enumerate(_sheets(text, source)):
            check_room(count, source, sheet.line)
            yield partial(_parse_game, sheet, source, rule or Rule.STANDARD, size)

    return list(map(Rows.UP.record, salvaged(games(), warn)))


def _sheets(text: str, source: str) -> Iterator[_Sheet]:
    sheet = None
    for number, line in filled_lines(text, source):
        for token in _TOKEN.finditer(line):
            tag = token["tag"] and token["tag"].lower()
            if sheet and (sheet.result or (tag and (sheet.turns or tag in sheet.tags))):
                yield sheet
                sheet = None
            sheet = sheet or _Sheet(number)
            sheet.parts += 1
            if sheet.parts > MAX_PARTS:
                raise fault(source, number, f"past the limit of {MAX_PARTS:,} words in a game")
            if tag:
                sheet.tags[tag] = number, re.sub(r"\\(.)", r"\1", token["value"]).strip()
            elif token[0] in RESULTS:
                sheet.result = token[0]
            elif not token["number"]:
                sheet.turns.append((number, token[0].lower()))
    if sheet:
        yield sheet


def _parse_game(sheet: _Sheet, source: str, rule: Rule, size: int) -> Record:
    if "gametype" in sheet.tags:
        size = _parse_size(*sheet.tags["gametype"], source) or size
    moves: list[Point] = []
    lines, black_seat, bargain, flaw = [], 0, None, None
    for turn, (line, word) in enumerate(sheet.turns):
        if word in POINTS:
            black_seat = (turn - len(moves)) % 2  # whoever placed the last stone has its colour
            moves.append(POINTS[word])
            lines.append(line)
        elif word in CHOICES:
            bargain = Bargain(len(moves) >= COUNTER_OFFER, CHOICES[word])
        elif word not in STONELESS_TURNS:
            cause = f"{word[:20]!r} is not a point such as h8, a tag or a result"
            flaw = fault(source, line, cause)
            break

    seats = sheet.tag("black"), sheet.tag("white")
    result = sheet.tag("result") if sheet.result in ("", "*") else sheet.result
    outcome = Outcome.DRAW if result in DRAWS else None
    if result in WINNING_SEATS:
        outcome = Outcome.win_for(Colour(WINNING_SEATS[result] != black_seat))
    record = Record(tuple(moves), size, rule, seats[black_seat], seats[1 - black_seat], outcome)
    if bargain and all(seats):
        record = replace(record, comment=bargain.comment(*seats))
    record = checked(record, source, lines)
    if flaw:
        raise BadMoveError(flaw, record)
    return record


def _parse_size(line: int, game_type: str, source: str) -> int | None:
    found = _GAME_TYPE.fullmatch(game_type)
    if not found or int(found[1]) != GOMOKU:
        raise fault(source, line, f"GameType {game_type[:12]!r} is not Gomoku, as in '61,15'")
    if not found[2]:
        return None
    with blaming(source, line):
        check_size(int(found[2]))
    return int(found[2])
