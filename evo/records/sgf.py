"""SGF: any number of games and puzzles a file, with their rule, names, result and comment."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from evo.board.points import Point
from evo.board.rules import DEFAULT_SIZE, RULE_CODES, Colour, Outcome, Rule, check_size
from evo.errors import NotationError
from evo.records.reading import Warn, blaming, check_room, log_warning, salvaged
from evo.records.record import Puzzle, Record
from evo.records.rule_names import rule_named
from evo.records.sgf_stones import MainLine, letters_of
from evo.records.sgf_syntax import Node, main_lines, property_text

GOMOKU = 4  # the game's number in GM
FORFEIT = "FR"  # a property of our own: why the loser forfeited
MOVES_A_LINE = 14

_LETTERS = "BW"  # by colour
_INFORMATION = frozenset(("SZ", "RU", "PB", "PW", "RE", "GC", FORFEIT))
_RESULTS = {Outcome.BLACK: "B+", Outcome.WHITE: "W+", Outcome.DRAW: "0"}
_OUTCOMES = {
    Outcome.DRAW: re.compile(r"(?:[bw]\s*\+\s*)?(?:draw|jigo)|d$|0$"),
    Outcome.BLACK: re.compile(r"b(?:lack)?\s*(?:\+|$|wins|won)"),
    Outcome.WHITE: re.compile(r"w(?:hite)?\s*(?:\+|$|wins|won)"),
}
_BARE = re.compile("|".join(form.pattern for form in _OUTCOMES.values()))  # with no reason
_NO_RESULTS = ("", "?", "void", "unknown")
_RESIGNED = re.compile(r"(?:b|w|black|white)\s*\+\s*r(?:esign)?$")


def sgf_text(records: Iterable[Record]) -> str:
    return "".join(map(_game_text, records))


def parse_sgf(
    text: str,
    source: str,
    rule: Rule | None = None,
    size: int = DEFAULT_SIZE,
    warn: Warn = log_warning,
) -> list[Record]:
    """`source` names the text in errors. `rule` overrides RU; `size` stands in for a missing SZ."""
    edits = 0

    def read(nodes: list[Node] | NotationError) -> Record:
        nonlocal edits
        if isinstance(nodes, NotationError):
            raise nodes
        game = MainLine(_heading(nodes, source, rule, size, warn), source, edits)
        try:
            return game.read_all(nodes, warn)
        finally:
            edits = game.edits

    def games() -> Iterator[Callable[[], Record]]:
        for count, (line, nodes) in enumerate(main_lines(text, source)):
            check_room(count, source, line)
            yield partial(read, nodes)

    return list(salvaged(games(), warn))


def _game_text(record: Record) -> str:
    moves = [move_text(*move) for move in enumerate(record.moves, first_mover_of(record))]
    lines = ["".join(moves[at : at + MOVES_A_LINE]) for at in range(0, len(moves), MOVES_A_LINE)]
    return "(;" + "\n".join([root_text(record), *lines]) + ")\n"


def first_mover_of(record: Record) -> Colour:
    return record.first_mover if isinstance(record, Puzzle) else Colour.BLACK


def move_text(ply: int, point: Point) -> str:
    """Even plies are Black's."""
    return f";{_LETTERS[ply % 2]}[{letters_of(point)}]"


def root_text(record: Record) -> str:
    result = record.result and _RESULTS[record.result]
    if (record.forfeit or record.resigned) and record.result in (Outcome.BLACK, Outcome.WHITE):
        result = f"{result}{'F' if record.forfeit else 'R'}"
    if record.result_text and _outcome_in(record.result_text) is record.result:
        result = record.result_text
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
    text = "".join(property_text(*item) for item in root.items() if item[1] not in (None, ""))
    return f"{text}\n{_set_up_text(record)}" if isinstance(record, Puzzle) else text


def _set_up_text(puzzle: Puzzle) -> str:
    text = ""
    for colour in Colour:
        if points := [point for point, owner in puzzle.stones if owner is colour]:
            text += f"A{_LETTERS[colour]}" + "".join(f"[{letters_of(point)}]" for point in points)
    return text + property_text("PL", _LETTERS[puzzle.first_mover])


def _heading(nodes: list[Node], source: str, rule: Rule | None, size: int, warn: Warn) -> Record:
    """All but the stones. It may stand in any node, and the first that has a value counts."""
    facts = {
        found.name: found
        for node in reversed(nodes)
        for found in node
        if found.name in _INFORMATION and found.values[0]
    }
    texts = {name: found.values[0] for name, found in facts.items()}
    if "SZ" in facts:
        with blaming(source, facts["SZ"].line):
            size = _parse_size(texts["SZ"])
    if "RU" in facts and rule is None:
        with blaming(source, facts["RU"].line):
            rule = rule_named(texts["RU"], source, warn)
    declared = texts.get("RE", "").strip()
    result, outcome = declared.lower(), _outcome_in(declared)
    if outcome is None and result not in _NO_RESULTS:
        warn(f"{source}, line {facts['RE'].line}: the result {declared[:30]!r} is not understood")
    is_plain = _BARE.fullmatch(result) or _RESIGNED.match(result) or FORFEIT in texts
    return Record(
        (),
        size,
        rule,
        black=texts.get("PB", ""),
        white=texts.get("PW", ""),
        result=outcome,
        forfeit=texts.get(FORFEIT, ""),
        comment=_first_comment(nodes) or texts.get("GC", ""),
        resigned=bool(_RESIGNED.match(result)) and FORFEIT not in texts,
        result_text="" if is_plain else declared,
    )


def _outcome_in(result: str) -> Outcome | None:
    found = (outcome for outcome, form in _OUTCOMES.items() if form.match(result.lower()))
    return next(found, None)


def _first_comment(nodes: list[Node]) -> str:
    """One that comes before the first move is about the game, or states the puzzle."""
    for node in nodes:
        texts = {found.name: found.values[0] for found in node}
        if "B" in texts or "W" in texts:
            break
        if texts.get("C"):
            return texts["C"]
    return ""


def _parse_size(value: str) -> int:
    if not (found := re.fullmatch(r"([0-9]{1,3})(?::\1)?", value.strip())):
        raise NotationError(f"SZ must be the size of a square board, not {value[:12]!r}")
    check_size(int(found[1]))
    return int(found[1])
