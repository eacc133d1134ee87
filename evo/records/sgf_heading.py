"""What SGF says of a game besides its stones: the size, rule, names, result and comment."""

import re
from contextlib import suppress

from evo.board.rules import RULE_CODES, Outcome, Rule, check_size
from evo.errors import NotationError
from evo.records.reading import Warn, blaming, no_warning
from evo.records.record import Record
from evo.records.rule_names import rule_named
from evo.records.sgf_stones import COLOURS
from evo.records.sgf_syntax import Node, Property

FORMAT = {"FF": "4", "GM": "4", "CA": "UTF-8"}  # Gomoku is game 4
FORFEIT = "FR"  # a property of our own: why the loser forfeited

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


def write_heading(nodes: list[Node], record: Record) -> None:
    """What the nodes say already stays in their own words, such as RU[Soosyrv-8]."""
    stated = {}
    with suppress(NotationError):  # they name a rule that was overridden
        stated = _facts(read_heading(nodes, "", None, record.size, no_warning))
    news = FORMAT | {"SZ": str(record.size)}
    news |= {name: text for name, text in _facts(record).items() if text != stated.get(name)}
    root, *others = nodes
    root.drop(news)
    for node in others if record.sgf else ():
        node.drop(news.keys() - {"C"})
    root.properties[:0] = [Property(name, [text]) for name, text in news.items() if text]


def _facts(record: Record) -> dict[str, str]:
    result = _RESULTS[record.result] if record.result else ""
    if (record.forfeit or record.resigned) and record.result in (Outcome.BLACK, Outcome.WHITE):
        result += "F" if record.forfeit else "R"
    words = record.result_text
    is_foreign = words.lower() not in _NO_RESULTS and _outcome_in(words) is None
    if is_foreign or (words and _outcome_in(words) is record.result):
        result = words
    return {
        "RU": str(RULE_CODES[record.rule]) if record.rule else "",
        "PB": record.black,
        "PW": record.white,
        "RE": result,
        FORFEIT: record.forfeit,
        "C": record.comment,
    }


def read_heading(
    nodes: list[Node], source: str, rule: Rule | None, size: int, warn: Warn
) -> Record:
    """All but the stones. It may stand in any node, and the first that has a value counts."""
    facts = {
        found.name: found
        for node in reversed(nodes)
        for found in node.named(_INFORMATION)
        if found.values[0]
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
        if node.named(COLOURS):
            break
        if comment := node.text("C"):
            return comment
    return ""


def _parse_size(value: str) -> int:
    if not (found := re.fullmatch(r"([0-9]{1,3})(?::\1)?", value.strip())):
        raise NotationError(f"SZ must be the size of a square board, not {value[:12]!r}")
    check_size(int(found[1]))
    return int(found[1])
