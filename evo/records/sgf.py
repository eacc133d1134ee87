"""SGF: any number of games a file, with their rule, names, result and comment."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from string import ascii_lowercase

from evo.board.points import Point, coordinates, point_at
from evo.board.rules import DEFAULT_SIZE, RULE_CODES, Colour, Outcome, Rule, check_size
from evo.errors import NotationError
from evo.records.reading import blaming, check_room, checked, fault
from evo.records.record import Record
from evo.records.sgf_syntax import Node, Property, main_lines, property_text

GOMOKU = 4  # the game's number in GM
FORFEIT = "FR"  # a property of our own: why the loser forfeited
MOVES_A_LINE = 14
LAST_SIZE_WITH_TT_PASS = 19

_LETTERS = "BW"  # by colour
_RULES = {key: rule for rule, code in RULE_CODES.items() for key in (str(code), str(rule))}
_RESULTS = {Outcome.BLACK: "B+", Outcome.WHITE: "W+", Outcome.DRAW: "0"}
_OUTCOMES = {"b+": Outcome.BLACK, "w+": Outcome.WHITE, "0": Outcome.DRAW, "dr": Outcome.DRAW}


def sgf_text(records: Iterable[Record]) -> str:
    return "".join(map(_game_text, records))


def parse_sgf(
    text: str, source: str, rule: Rule | None = None, size: int = DEFAULT_SIZE
) -> list[Record]:
    """`source` names the text in errors. `rule` overrides RU; `size` stands in for a missing SZ."""
    records: list[Record] = []
    for line, nodes in main_lines(text, source):
        check_room(len(records), source, line)
        records.append(_parse_game(nodes, source, rule, size))
    return records


def _game_text(record: Record) -> str:
    result = record.result and _RESULTS[record.result]
    if record.forfeit and record.result in (Outcome.BLACK, Outcome.WHITE):
        result = f"{result}F"
    root = {
        "FF": 4,
        "GM": GOMOKU,
        "CA": "UTF-8",
        "SZ": record.size,
        "RU": record.rule and RULE_CODES[record.rule],
        "PB": record.black,
        "PW": record.white,
        "RE": result,
        FORFEIT: record.forfeit,
        "C": record.comment,
    }
    lines = ["".join(property_text(*item) for item in root.items() if item[1] not in (None, ""))]
    moves = [
        f";{_LETTERS[ply % 2]}[{ascii_lowercase[column]}{ascii_lowercase[row]}]"
        for ply, (column, row) in enumerate(map(coordinates, record.moves))
    ]
    lines += ["".join(moves[at : at + MOVES_A_LINE]) for at in range(0, len(moves), MOVES_A_LINE)]
    return "(;" + "\n".join(lines) + ")\n"


def _parse_game(nodes: list[Node], source: str, rule: Rule | None, size: int) -> Record:
    root = {found.name: found for found in nodes[0]}
    texts = {name: found.values[0] for name, found in root.items()}
    if "SZ" in root:
        with blaming(source, root["SZ"].line):
            size = _parse_size(texts["SZ"])
    if "RU" in root and rule is None:
        with blaming(source, root["RU"].line):
            rule = _parse_rule(texts["RU"])

    stones = list(_stones(nodes, source))
    while stones and _is_pass(stones[-1].values[0], size):
        stones.pop()
    moves = []
    for ply, stone in enumerate(stones):
        with blaming(source, stone.line):
            moves.append(_parse_move(stone, Colour(ply % 2), size))

    record = Record(
        tuple(moves),
        size,
        rule,
        black=texts.get("PB", ""),
        white=texts.get("PW", ""),
        result=_OUTCOMES.get(texts.get("RE", "").strip().lower()[:2]),
        forfeit=texts.get(FORFEIT, ""),
        comment=texts.get("C") or texts.get("GC", ""),
    )
    return checked(record, source, [stone.line for stone in stones])


def _stones(nodes: list[Node], source: str) -> Iterator[Property]:
    """One B or W property for each stone. Set-up stones are dealt out in turn, Black first."""
    for node in nodes:
        stones: dict[str, list[Property]] = {"AB": [], "AW": [], "moves": []}
        for name, values, line in node:
            if name == "AE":
                raise fault(source, line, "AE takes stones off the board, which a game cannot do")
            if name in ("B", "W", "AB", "AW"):
                kind = name if name in stones else "moves"
                stones[kind] += [Property(name[-1], [value], line) for value in values]
        yield from filter(None, chain.from_iterable(zip_longest(stones["AB"], stones["AW"])))
        yield from stones["moves"]


def _parse_move(stone: Property, mover: Colour, size: int) -> Point:
    value = stone.values[0]
    shown = repr(f"{stone.name}[{value[:12]}]")
    if _is_pass(value, size):
        raise NotationError(f"{shown} is a pass, which is not supported before the end")
    if not re.fullmatch("[a-z]{2}", letters := value.strip().lower()):
        raise NotationError(f"{shown} is not a move such as B[hh]")
    if stone.name != _LETTERS[mover]:
        raise NotationError(f"{shown} is out of turn: {mover} is to move")
    return point_at(*map(ascii_lowercase.index, letters))


def _is_pass(value: str, size: int) -> bool:
    return not value.strip() or (value == "tt" and size <= LAST_SIZE_WITH_TT_PASS)


def _parse_size(value: str) -> int:
    if not (found := re.fullmatch(r"([0-9]{1,3})(?::\1)?", value.strip())):
        raise NotationError(f"SZ must be the size of a square board, not {value[:12]!r}")
    check_size(int(found[1]))
    return int(found[1])


def _parse_rule(value: str) -> Rule | None:
    """Editors made for Go write words such as Japanese here, which say nothing of the game."""
    name = value.strip().lower()
    if name.isdigit() and name not in _RULES:
        known = ", ".join(f"{code} is {rule}" for rule, code in RULE_CODES.items())
        raise NotationError(f"rule {name[:12]} is not supported; {known}")
    return _RULES.get(name)
