"""PlayOK's .txt: tags as in PGN, then numbered turns. Row 1 is the bottom.

Its tags and its result name the two seats, which Swap2 may have given either colour.
"""

import re
from contextlib import suppress
from dataclasses import replace
from functools import partial

from evo.board.rules import DEFAULT_SIZE, Colour, Outcome, Rule, check_size
from evo.errors import NotationError
from evo.records.bargain import Bargain
from evo.records.reading import POINTS, Warn, blaming, fault, filled_lines, log_warning
from evo.records.record import Record
from evo.records.rows import Rows
from evo.records.sgf_syntax import Node, Property, tree_text
from evo.records.sheets import RESULTS, Sheet, parse_sheets

GOMOKU = 61  # the game's number in GameType
CHOICES = {str(colour): colour for colour in Colour}
STONELESS_TURNS = (*CHOICES, "--")
COUNTER_OFFER = 5  # stones
SGF_NAMES = {"event": "EV", "site": "PC", "date": "DT", "round": "RO"}

# A tag, or the choice of Swap2 after three stones or five. Anybody may number the moves.
_SIGN = re.compile(
    r'^[^\S\n]*+\[\s*+[a-z]++\s*+"'
    r"|\A\s*+1\.\s*+{0}{0}2\.\s*+{0}(?:{0}3\.\s*+{0})?(?:black|white)".format(r"[a-z]\d++\s++"),
    re.MULTILINE | re.IGNORECASE,
)
_GAME_TYPE = re.compile(r"\s*([0-9]{1,4})\s*(?:,\s*([0-9]{1,3})\s*)?(?:,.*)?")


def is_playok(text: str) -> bool:
    return bool(_SIGN.search(text, endpos=10_000))


def parse_playok(
    text: str,
    source: str,
    rule: Rule | None = None,
    size: int = DEFAULT_SIZE,
    warn: Warn = log_warning,
) -> list[Record]:
    read = partial(_parse_game, rule or Rule.STANDARD, size)
    return list(map(Rows.UP.record, parse_sheets(filled_lines(text, source), source, read, warn)))


def _parse_game(rule: Rule, size: int, sheet: Sheet) -> Record:
    if "gametype" in sheet.tags:
        size = _parse_size(*sheet.tags["gametype"], sheet.source) or size
    stones, opening, black_seat, bargain = 0, 0, 0, None
    with suppress(NotationError):  # which reading the moves will meet
        for turn, (_, word) in enumerate(sheet.words()):
            if word in POINTS:
                black_seat = (turn - stones) % 2  # whoever placed the last stone has its colour
                stones += 1
            elif word in CHOICES:
                opening, bargain = stones, Bargain(stones >= COUNTER_OFFER, CHOICES[word])
            elif word not in STONELESS_TURNS:
                break

    seats = sheet.tag("black"), sheet.tag("white")
    result = RESULTS.get(sheet.result) or RESULTS.get(sheet.tag("result"))
    if black_seat and result in (Outcome.BLACK, Outcome.WHITE):
        result = Outcome.WHITE if result is Outcome.BLACK else Outcome.BLACK
    heading = Record((), size, rule, seats[black_seat], seats[1 - black_seat], result)
    comment = bargain.comment(*seats) if bargain and all(seats) else ""
    heading = replace(heading, comment=comment, opening=opening, sgf=_information(sheet))
    return sheet.game(heading, STONELESS_TURNS)


def _information(sheet: Sheet) -> str:
    """The tags that only SGF has a place for."""
    facts = {name: sheet.tag(tag) for tag, name in SGF_NAMES.items()}
    facts["DT"] = facts["DT"].replace(".", "-")
    known = [Property(name, [text]) for name, text in facts.items() if text.strip("?-")]
    return tree_text([Node(known)]) if known else ""


def _parse_size(line: int, game_type: str, source: str) -> int | None:
    found = _GAME_TYPE.fullmatch(game_type)
    if not found or int(found[1]) != GOMOKU:
        raise fault(source, line, f"GameType {game_type[:12]!r} is not Gomoku, as in '61,15'")
    if not found[2]:
        return None
    with blaming(source, line):
        check_size(int(found[2]))
    return int(found[2])
